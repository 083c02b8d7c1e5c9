// Contacts: keeps agents from sinking into each other where avoidance and their inertia fall short.
//
// Two neighbours may close the gap between them no faster than within BWI_CONTACT_TIME. Each sweep takes the excess
// off, half from each, reading one buffer of velocities and writing the other (Jacobi's method). Only the seats that
// changed, and those they press on, are due in the next sweep.
#include "crowd/field.h"

#include "base/tasks.h"

#include <string.h>

enum {
    MOST_SWEEPS = 16,
    SWEEP_BLOCK = 4 * BWI_BLOCK,
};

_Static_assert(sizeof(atomic_uchar) == 1, "marks are read and written eight at a time");

// An excess under this share of the top speed is let pass.
#define TOLERANCE 0.01F

typedef struct sweep {
    const bwi_field *field;
    const bwi_vec *before;
    bwi_vec *after;
    atomic_uchar *due, *due_next;
    float rate; // the inverse of the time in which a gap may close
    atomic_bool goes_on;
} sweep;

static void make_due(sweep *s, uint32_t seat) {
    atomic_store_explicit(&s->due_next[seat], 1, memory_order_relaxed);
}

// Slides along the walls that would be reached in this step, and slows down if they form a corner.
static bwi_vec keep_to_walls(const bwi_field *field, uint32_t seat, bwi_vec velocity) {
    const bwi_intent *intent = bwi_intent_at(field, seat);
    const bwi_half_plane *lines = field->walls[field->slots[seat]].lines;
    float steps = intent->wall_time / field->dt, share = 1;
    for (uint32_t i = 0; i < intent->outlook.wall_count; i++) {
        float excess = lines[i].offset * steps - bwi_vec_dot(lines[i].normal, velocity);
        if (excess > 0) velocity = bwi_vec_along(velocity, lines[i].normal, excess);
    }
    for (uint32_t i = 0; i + 1 < intent->outlook.wall_count; i++) {
        float away = bwi_vec_dot(lines[i].normal, velocity), least = lines[i].offset * steps;
        if (away < least - 1e-5F * intent->request.speed) share = BWI_MIN(share, least / away);
    }
    return bwi_vec_times(velocity, share);
}

// The change that a seat's contacts ask of its velocity.
static bwi_vec push_of_contacts(sweep *s, uint32_t seat, float tolerance) {
    const bwi_field *field = s->field;
    const bwi_body *body = &field->bodies[seat];
    uint32_t count = field->near[seat / BWI_TILE].touch_counts[seat % BWI_TILE];
    bwi_vec push = {0, 0};
    float shares = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t other_seat = bwi_near_seat(field, seat, rank);
        const bwi_body *other = &field->bodies[other_seat];
        bwi_vec offset = bwi_body_offset(field, body, other);
        float distance = bwi_vec_length(offset), gap = distance - body->radius - other->radius;
        float closing = bwi_vec_dot(bwi_vec_minus(s->before[seat], s->before[other_seat]), offset);
        float excess = closing - gap * s->rate * distance; // times the distance, like `closing`
        if (excess <= tolerance * distance) continue;
        float share = other->flags & BWI_FIXED ? 1 : 0.5F;
        push = bwi_vec_along(push, offset, -share * excess / (distance * distance));
        shares += share;
        make_due(s, other_seat);
    }
    // Many pushes at once would overshoot.
    return shares > 1 ? bwi_vec_times(push, 1 / shares) : push;
}

// Returns whether the velocity has changed.
static bool correct_seat(sweep *s, uint32_t seat) {
    float speed = s->field->pleas[seat].top_speed;
    bwi_vec before = s->before[seat], velocity = before;
    bwi_vec push = push_of_contacts(s, seat, TOLERANCE * speed);
    if (!bwi_vec_is_zero(push)) velocity = bwi_vec_limited(bwi_vec_plus(velocity, push), speed);
    if (s->field->bodies[seat].flags & BWI_WALLED) velocity = keep_to_walls(s->field, seat, velocity);
    s->after[seat] = velocity;
    return velocity.x != before.x || velocity.z != before.z;
}

// Lists the seats that are due: first each run of eight that has any, and then those. It needs no branches, which would
// often be mispredicted.
static uint32_t list_due(const atomic_uchar *due, uint32_t begin, uint32_t end, uint32_t seats[SWEEP_BLOCK]) {
    uint32_t runs[SWEEP_BLOCK / 8], run_count = 0, count = 0;
    for (uint32_t seat = begin; seat < end; seat += 8) {
        uint64_t eight;
        memcpy(&eight, due + seat, sizeof eight);
        runs[run_count] = seat;
        run_count += eight != 0;
    }
    for (uint32_t i = 0; i < run_count; i++) {
        uint8_t eight[8];
        memcpy(eight, due + runs[i], sizeof eight);
        for (uint32_t k = 0; k < 8; k++) {
            seats[count] = runs[i] + k;
            count += eight[k];
        }
    }
    return count;
}

static bool sweep_block(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    sweep *s = context;
    bool goes_on = false;
    uint32_t seats[SWEEP_BLOCK], count = list_due(s->due, begin, end, seats);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t seat = seats[i];
        atomic_store_explicit(&s->due[seat], 0, memory_order_relaxed);
        if (s->field->bodies[seat].flags & BWI_FIXED || !correct_seat(s, seat)) continue;
        make_due(s, seat);
        goes_on = true;
    }
    if (goes_on) atomic_store(&s->goes_on, true);
    return true;
}

static bool mark_block(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bwi_field *field = context;
    memcpy(field->spare_velocities + begin, field->velocities + begin, (end - begin) * sizeof(bwi_vec));
    uint8_t due[SWEEP_BLOCK] = {0};
    for (uint32_t seat = begin; seat < end; seat++) {
        uint32_t count = field->near[seat / BWI_TILE].touch_counts[seat % BWI_TILE];
        due[seat - begin] = (count | (field->bodies[seat].flags & BWI_WALLED)) != 0;
    }
    size_t size = (end - begin + 7) / 8 * 8; // the arrays end with a whole cache line
    memcpy(field->due[0] + begin, due, size);
    memset(field->due[1] + begin, 0, size);
    return true;
}

void bwi_resolve_contacts(bwi_field *field, const bw_tasks *tasks) {
    bwi_parallel_for(tasks, field->seat_count, SWEEP_BLOCK, mark_block, field);
    float rate = 1 / BWI_MAX(field->dt, BWI_CONTACT_TIME);
    // The result is in the first buffer after an even number of sweeps, and in both after one that has changed nothing.
    bwi_vec *buffers[] = {field->velocities, field->spare_velocities};
    for (int i = 0; i < MOST_SWEEPS; i++) {
        bwi_vec *before = buffers[i % 2], *after = buffers[1 - i % 2];
        sweep s = {field, before, after, field->due[i % 2], field->due[1 - i % 2], rate, false};
        bwi_parallel_for(tasks, field->seat_count, SWEEP_BLOCK, sweep_block, &s);
        if (!atomic_load(&s.goes_on)) break;
    }
}
