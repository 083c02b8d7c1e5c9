// Linear programs in the plane, one in each lane: the best velocity within a top speed that keeps to a list of lines.
//
// They are solved incrementally (Seidel, 1991). While the best velocity so far keeps to the next line, it stays the
// best. Otherwise the new best lies on that line, within the stretch that the earlier lines leave of it.
#ifndef BWI_WIDE_PROGRAM_H
#define BWI_WIDE_PROGRAM_H

#include "base/wide.h"

// The velocities v with normal . v >= offset.
typedef struct wide_line {
    wide_vec normal;
    wide offset;
} wide_line;

// A line with this offset allows everything. Lanes with fewer lines than others are filled up with it.
#define NO_LIMIT (-1e18F)

// Lines count as parallel when the sine between them is under this.
#define PARALLEL 1e-5F

typedef struct program {
    const wide_line *lines;
    uint32_t first, end;
    wide speed;
} program;

// How far `velocity` is on the wrong side of the line.
BWI_INLINE wide violation(const wide_line *line, wide_vec velocity) {
    return wide_sub(line->offset, wide_dot(line->normal, velocity));
}

// Finds the best point of one line, and returns the lanes in which there is none. `aim` is the velocity to come nearest
// to, or a direction to go furthest in.
BWI_INLINE wide_int best_on_line(const program *p, uint32_t index, wide_vec aim, bool is_direction, wide_vec *best) {
    const wide_line *line = &p->lines[index];
    wide_vec foot = wide_times(line->normal, line->offset), along = wide_left(line->normal);
    wide half_chord_squared = wide_sub(wide_square(p->speed), wide_square(line->offset));
    wide_int is_empty = wide_less(half_chord_squared, wide_zero());
    wide high = wide_sqrt(wide_max(half_chord_squared, wide_zero())), low = wide_negate(high);

    for (uint32_t i = p->first; i < index; i++) {
        wide slope = wide_dot(p->lines[i].normal, along), lack = violation(&p->lines[i], foot);
        wide_int rises = wide_less(wide_all(PARALLEL), slope), falls = wide_less(slope, wide_all(-PARALLEL));
        wide_int crosses = wide_int_or(rises, falls);
        wide crossing = wide_div(lack, wide_select(crosses, slope, wide_all(1)));
        low = wide_max(low, wide_select(rises, crossing, wide_all(NO_LIMIT)));
        high = wide_min(high, wide_select(falls, crossing, wide_all(-NO_LIMIT)));
        is_empty = wide_int_or(is_empty, wide_int_but(wide_less(wide_zero(), lack), crosses));
    }

    wide wanted = wide_dot(aim, along);
    wide at = is_direction ? wide_select(wide_less(wide_zero(), wanted), high, low) : wide_clamp(wanted, low, high);
    *best = wide_plus(foot, wide_times(along, at));
    return wide_int_or(is_empty, wide_less(high, low));
}

// Solves the program in the lanes of `going`. Gives the number of the line at which each failed, or `end`; `velocity`
// is then the best for the lines before that.
BWI_INLINE wide_int solve(const program *p, wide_vec aim, bool is_direction, wide_int going, wide_vec *velocity) {
    wide_int failed_at = wide_int_all(p->end);
    *velocity = is_direction ? wide_times(aim, p->speed) : wide_limited(aim, p->speed);
    for (uint32_t i = p->first; i < p->end; i++) {
        wide_int moves = wide_int_and(going, wide_less(wide_zero(), violation(&p->lines[i], *velocity)));
        if (!wide_any(moves)) continue;
        wide_vec best;
        wide_int fails = wide_int_and(moves, best_on_line(p, i, aim, is_direction, &best));
        *velocity = wide_vec_select(wide_int_but(moves, fails), best, *velocity);
        failed_at = wide_int_select(fails, wide_int_all(i), failed_at);
        going = wide_int_but(going, fails);
    }
    return failed_at;
}

// The velocities that violate `other` no more than `line`.
BWI_INLINE wide_line bisector(const wide_line *line, const wide_line *other) {
    wide_vec normal = wide_minus(other->normal, line->normal);
    wide length = wide_sqrt(wide_dot(normal, normal));
    wide_int is_same_way = wide_less(length, wide_all(PARALLEL));
    wide scale = wide_div(wide_all(1), wide_max(length, wide_all(PARALLEL)));
    wide offset = wide_max(wide_mul(wide_sub(other->offset, line->offset), scale), wide_all(NO_LIMIT));
    return (wide_line){wide_times(normal, scale), wide_select(is_same_way, wide_all(NO_LIMIT), offset)};
}

// For programs that `solve` has failed on: keeps to the lines before `first_soft`, and makes the worst violation of the
// others least. That is the same incremental method with the violation as a third dimension. `spare` is scratch.
static wide_vec solve_least_bad(const program *p, uint32_t first_soft, wide_int failed_at, wide_vec velocity,
                                wide_line *spare) {
    for (uint32_t i = p->first; i < first_soft; i++) spare[i] = p->lines[i];
    wide worst = wide_zero();
    for (uint32_t i = first_soft; i < p->end; i++) {
        const wide_line *line = &p->lines[i];
        wide_int is_worse = wide_less(worst, violation(line, velocity));
        is_worse = wide_int_but(is_worse, wide_int_less(wide_int_all(i), failed_at));
        if (!wide_any(is_worse)) continue;

        for (uint32_t j = first_soft; j < i; j++) spare[j] = bisector(line, &p->lines[j]);
        program on_line = {spare, p->first, i, p->speed};
        wide_vec best;
        // Only rounding can make this fail, and then the velocity so far is as good.
        wide_int solved = wide_int_equal(solve(&on_line, line->normal, true, is_worse, &best), wide_int_all(i));
        velocity = wide_vec_select(wide_int_and(is_worse, solved), best, velocity);
        worst = wide_select(is_worse, violation(line, velocity), worst);
    }
    return velocity;
}

#endif
