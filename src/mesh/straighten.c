// Straightening walls across seams.
//
// No tile sees all of a wall, and a slanting line has no lattice point on most borders. So the wall comes in pieces
// that meet at slight angles, and a path along it would bend at each joint that juts out. Here the whole *stretch* is
// moved onto the line through the joints that jut furthest. Rounding always turns towards the ground, which leaves only
// nooks; and each edge stays on the ground's side of where it was, so the distance to walls never shrinks.
#include "mesh/nudge.h"

#include <stdlib.h>

enum {
    CELLS_PER_TILE = 128,
    LOOK_AHEAD = 6,       // vertices that a kink may have
    MOST_VERTICES = 1024, // of a stretch, since finding one takes their square
    MOST_ATTEMPTS = 6,
    SLOPE_ROUNDS = 16,
    LINE_STEPS = 1 << 24, // the length of a direction
};

// In cells.
#define MOST_JUT 0.375  // of a stretch beyond its chord
#define MOST_KINK 1.25  // the depth of a nook in it; baking cuts off as much within a tile
#define LEAST_GAP 0.25  // between the line and an inner vertex
#define MOST_SLIDE 0.75 // along the wall, to find a better lattice point
// A last piece that turns by more than one in this many is another wall.
#define LEAST_RUN 8
// The steps of ground that are worth giving up to slide by one step less.
#define SLIDE_COST (1.0 / 16)

typedef struct member {
    bwi_point old;
    double along, aside; // from the stretch's chord; the ground lies towards more `aside`
    double leeway;
    bool juts;
} member;

typedef struct straightener {
    bwi_nudger nudger;
    double cell; // in steps
    // A closed ring of walls. Places in it may be up to one turn beyond either end.
    uint32_t *ring;
    int32_t count;
    // The stretch at hand. Its members count from 0, and there is one more at either end.
    int32_t first, last;
    member *members;
} straightener;

static uint32_t wall_at(const straightener *s, int32_t place) {
    return s->ring[place < 0 ? place + s->count : place < s->count ? place : place - s->count];
}

static bwi_point point_at(const straightener *s, int32_t place) {
    return bwi_soup_spot(s->nudger.soup, wall_at(s, place)).at;
}

static int64_t turn_at(const straightener *s, int32_t place) {
    return bwi_side(point_at(s, place - 1), point_at(s, place), point_at(s, place + 1));
}

// ---- Finding a stretch

static bool is_straight(const straightener *s, int32_t first, int32_t last) {
    bwi_point a = point_at(s, first), b = point_at(s, last), chord = bwi_minus(b, a);
    double unit = s->cell * bwi_distance(a, b);
    for (int32_t i = first + 1; i < last; i++) {
        bwi_point p = point_at(s, i);
        if (bwi_dot(chord, bwi_minus(p, a)) <= 0 || bwi_dot(chord, bwi_minus(b, p)) <= 0) return false;
        double aside = (double)bwi_side(a, b, p);
        if (aside > MOST_JUT * unit || aside < -MOST_KINK * unit) return false;
    }
    return true;
}

static bool has_room(const straightener *s, int32_t end, int32_t way, int32_t bound) {
    int32_t length = way > 0 ? end - s->first : s->last - end;
    return (bound - end) * way >= 0 && length < BWI_MIN(s->count - 1, MOST_VERTICES);
}

// The furthest of the wall's next corners up to which all is straight, or else the stretch's own end.
static int32_t reach_out(const straightener *s, int32_t way, int32_t bound) {
    int32_t end = way > 0 ? s->last : s->first;
    for (int32_t next = end + way, tried = 0; tried < LOOK_AHEAD && has_room(s, next, way, bound); next += way) {
        if (turn_at(s, next) == 0 && next != bound) continue;
        tried++;
        if (is_straight(s, way > 0 ? s->first : next, way > 0 ? next : s->last)) end = next;
    }
    return end;
}

// The far end of a wall's last piece may lie a whole step of the traced outline behind the wall's line.
static void take_last_piece(straightener *s, int32_t way, int32_t bound) {
    int32_t *end = way > 0 ? &s->last : &s->first, next = *end + way;
    if (turn_at(s, *end) >= 0 || !bwi_is_joint(&s->nudger, wall_at(s, *end))) return;
    while (has_room(s, next + way, way, bound) && turn_at(s, next) == 0) next += way;
    if (!has_room(s, next, way, bound)) return;
    bwi_point joint = point_at(s, *end), line = bwi_minus(joint, point_at(s, way > 0 ? s->first : s->last));
    bwi_point piece = bwi_minus(point_at(s, next), joint);
    double aside = fabs((double)bwi_cross(line, piece)), length = sqrt((double)bwi_dot(line, line));
    if (aside <= MOST_KINK * s->cell * length && LEAST_RUN * aside < (double)bwi_dot(line, piece)) *end = next;
}

static void find_stretch(straightener *s, int32_t joint, int32_t low, int32_t high) {
    s->first = s->last = joint;
    // The longer gain goes first. A short piece of the next wall would tilt the chord, and so end the stretch early.
    for (;;) {
        int32_t first = reach_out(s, -1, low), last = reach_out(s, 1, high);
        if (first == s->first && last == s->last) break;
        if (bwi_distance(point_at(s, first), point_at(s, s->first)) >
            bwi_distance(point_at(s, last), point_at(s, s->last))) {
            s->first = first;
        } else {
            s->last = last;
        }
    }
    take_last_piece(s, -1, low);
    take_last_piece(s, 1, high);
}

// Returns whether any vertex between the ends juts out.
static bool list_members(straightener *s) {
    bool any_juts = false;
    for (int32_t i = s->first + 1; i < s->last; i++) any_juts |= turn_at(s, i) < 0;
    if (!any_juts) return false;
    bwi_point start = point_at(s, s->first), chord = bwi_minus(point_at(s, s->last), start);
    double length = sqrt((double)bwi_dot(chord, chord));
    s->members[-1].old = point_at(s, s->first - 1);
    s->members[s->last - s->first + 1].old = point_at(s, s->last + 1);
    for (int32_t i = s->first; i <= s->last; i++) {
        bwi_point offset = bwi_minus(point_at(s, i), start);
        s->members[i - s->first] =
            (member){point_at(s, i), (double)bwi_dot(chord, offset) / length, (double)bwi_cross(chord, offset) / length,
                     bwi_leeway(&s->nudger, wall_at(s, i)), i > s->first && i < s->last && turn_at(s, i) < 0};
    }
    return length > 0;
}

// ---- Choosing its line

// The jutting member that a line of this slope to the chord rests on.
static int32_t find_anchor(const straightener *s, double slope) {
    int32_t anchor = 0;
    double highest = -INFINITY;
    for (int32_t i = 1; i < s->last - s->first; i++) {
        double height = s->members[i].aside - slope * s->members[i].along;
        if (!s->members[i].juts || height <= highest) continue;
        highest = height;
        anchor = i;
    }
    return anchor;
}

static double ground_behind(const straightener *s, double slope) {
    const member *anchor = &s->members[find_anchor(s, slope)];
    double area = 0, last_depth = 0;
    for (const member *m = s->members; m <= s->members + (s->last - s->first); m++) {
        double depth = BWI_MAX(anchor->aside + slope * (m->along - anchor->along) - m->aside, 0);
        if (m > s->members) area += (last_depth + depth) * fabs(m->along - m[-1].along);
        last_depth = depth;
    }
    return area;
}

// The area that is given up is a convex function of the slope.
static double choose_slope(const straightener *s) {
    double high = 2 * MOST_KINK * s->cell / s->members[s->last - s->first].along, low = -high;
    for (uint32_t round = 0; round < SLOPE_ROUNDS; round++) {
        double third = (high - low) / 3;
        if (ground_behind(s, low + third) < ground_behind(s, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return (low + high) / 2;
}

// ---- Moving it

// From the anchor to one end of the stretch.
typedef struct front {
    int32_t way;
    bwi_point at, heading;
} front;

// Positive on the ground's side of the front's line.
static int64_t lead_of(front f, bwi_point p) {
    return f.way * bwi_cross(f.heading, bwi_minus(p, f.at));
}

// Of a column or row of the lattice, whichever crosses the line more squarely, the first point that is not behind it.
static bwi_point first_point_before(front f, bool is_column, int32_t place) {
    bwi_point p = {place, place};
    int32_t *free = is_column ? &p.z : &p.x;
    *free = is_column ? f.at.z + bwi_round((double)(place - f.at.x) * f.heading.z / f.heading.x)
                      : f.at.x + bwi_round((double)(place - f.at.z) * f.heading.x / f.heading.z);
    if (lead_of(f, p) < 0) *free += (is_column ? f.heading.x > 0 : f.heading.z < 0) ? f.way : -f.way;
    return p;
}

// It may leave the member there, whatever the answer.
static bool try_point(straightener *s, int32_t i, bwi_point p) {
    const member *m = &s->members[i];
    if (bwi_side(m[-1].old, m->old, p) < 0 || bwi_side(m->old, m[1].old, p) < 0) return false;
    if (!bwi_same(p, m->old) && bwi_distance(p, m->old) > m->leeway) return false;
    bwi_put_vertex(&s->nudger, wall_at(s, s->first + i), p, false);
    return bwi_vertex_fits(&s->nudger, wall_at(s, s->first + i));
}

// Any turn at the front costs ground all the way to the end, so it pays to slide to a point that is well in line.
static bool place_member(straightener *s, int32_t i, front f, bwi_point *best) {
    const member *m = &s->members[i];
    *best = m->old;
    if (lead_of(f, m->old) >= 0 && bwi_dot(f.heading, bwi_minus(m->old, f.at)) > 0 && try_point(s, i, m->old)) {
        return true;
    }
    double share = (double)bwi_dot(f.heading, bwi_minus(m->old, f.at)) / (double)bwi_dot(f.heading, f.heading);
    bool is_column = abs(f.heading.x) > abs(f.heading.z);
    int32_t foot = is_column ? f.at.x + bwi_round(share * f.heading.x) : f.at.z + bwi_round(share * f.heading.z);
    double rest = bwi_distance(f.at, s->members[f.way > 0 ? s->last - s->first : 0].old), least_cost = INFINITY;
    for (int32_t k = 0; k < 2 * MOST_SLIDE * s->cell && SLIDE_COST * k / 2 < least_cost; k++) {
        bwi_point p = first_point_before(f, is_column, foot + (k % 2 ? -(k + 1) / 2 : k / 2));
        int64_t ahead = bwi_dot(f.heading, bwi_minus(p, f.at));
        if (ahead <= 0) continue;
        double cost = (double)lead_of(f, p) / (double)ahead * rest + SLIDE_COST * k / 2;
        if (cost >= least_cost || !try_point(s, i, p)) continue;
        least_cost = cost;
        *best = p;
    }
    bwi_put_vertex(&s->nudger, wall_at(s, s->first + i), *best, false);
    return least_cost < INFINITY;
}

// Returns false, and takes the leeway from that member, if one has no place.
static bool advance(straightener *s, int32_t anchor, front f) {
    for (int32_t i = anchor + f.way; i >= 0 && i <= s->last - s->first; i += f.way) {
        if (s->members[i].leeway <= 0) continue;
        bwi_point p;
        if (!place_member(s, i, f, &p)) {
            s->members[i].leeway = 0;
            return false;
        }
        f = (front){f.way, p, bwi_minus(p, f.at)};
    }
    return true;
}

// The corner of a tile may lie between a nook and the line.
static void push_clear(straightener *s, uint32_t corner, front line) {
    bwi_nudger *n = &s->nudger;
    bwi_point old = bwi_soup_spot(n->soup, corner).at;
    double length = sqrt((double)bwi_dot(line.heading, line.heading));
    double push = LEAST_GAP * s->cell - (double)lead_of(line, old) / length;
    if (push <= 1 || !bwi_is_inner(n, corner) || push + 1 > bwi_leeway(n, corner)) return;
    bwi_point at = {old.x - bwi_round(push * line.heading.z / length),
                    old.z + bwi_round(push * line.heading.x / length)};
    bwi_put_vertex(n, corner, at, false);
    if (bwi_vertex_fits(n, corner)) {
        bwi_land_vertex(n, corner);
    } else {
        bwi_put_vertex(n, corner, old, false);
    }
}

static void clear_line(straightener *s, front line) {
    for (int32_t i = s->first + 1; i < s->last; i++) {
        uint32_t wall = wall_at(s, i);
        for (uint32_t c = wall; (c = bwi_next_in_fan(&s->nudger, wall, c)) != BW_NONE;) {
            push_clear(s, s->nudger.soup->next[c], line);
        }
    }
}

// A member that cannot move is left behind the line, as a nook, and the others try again.
static void straighten_stretch(straightener *s) {
    double slope = choose_slope(s);
    int32_t anchor = find_anchor(s, slope), end = s->last - s->first;
    bwi_point chord = bwi_minus(s->members[end].old, s->members[0].old), at = s->members[anchor].old;
    double scale = LINE_STEPS / s->members[end].along / (1 + fabs(slope));
    bwi_point heading = {bwi_round(scale * (chord.x - slope * chord.z)),
                         bwi_round(scale * (chord.z + slope * chord.x))};
    s->members[anchor].leeway = 0;
    clear_line(s, (front){1, at, heading});
    bool is_done = false;
    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS && !is_done; attempt++) {
        for (int32_t i = 0; i <= end; i++) {
            bwi_put_vertex(&s->nudger, wall_at(s, s->first + i), s->members[i].old, s->members[i].leeway > 0);
        }
        is_done = advance(s, anchor, (front){1, at, heading}) &&
                  advance(s, anchor, (front){-1, at, {-heading.x, -heading.z}});
    }
    for (int32_t i = 0; i <= end; i++) {
        if (!is_done) bwi_put_vertex(&s->nudger, wall_at(s, s->first + i), s->members[i].old, false);
        if (!bwi_same(point_at(s, s->first + i), s->members[i].old)) {
            bwi_land_vertex(&s->nudger, wall_at(s, s->first + i));
        }
    }
}

// Stretches share only their ends. Moving one of those inwards makes no corner in the other.
static void straighten_ring(straightener *s) {
    int32_t low = 2 - s->count, high = 2 * s->count - 3;
    for (int32_t joint = 0; joint < BWI_MIN(s->count, high); joint++) {
        if (joint <= low || !bwi_is_joint(&s->nudger, wall_at(s, joint))) continue;
        find_stretch(s, joint, low, high);
        if (s->first == joint || s->last == joint) continue;
        if (list_members(s)) straighten_stretch(s);
        low = s->last;
        high = BWI_MIN(high, s->first + s->count);
    }
}

bool bwi_straighten_walls(bwi_assembly *assembly) {
    const bwi_soup *soup = &assembly->soup;
    uint32_t tile_size = assembly->mesh->settings.tile_size, corner_count = bwi_soup_corner_count(soup);
    if (!tile_size) return true;
    bwi_arena_mark mark = bwi_arena_here(assembly->scratch);
    straightener s = {.cell = (double)tile_size / CELLS_PER_TILE};
    s.ring = BWI_TAKE(assembly->scratch, uint32_t, corner_count);
    member *members = BWI_TAKE(assembly->scratch, member, MOST_VERTICES + 2);
    bool *is_listed = BWI_TAKE_ZEROED(assembly->scratch, bool, corner_count);
    if (!bwi_start_nudging(assembly, &s.nudger)) return false;
    s.members = members + 1;
    for (uint32_t first = 0; first < corner_count; first++) {
        if (soup->across[first] != BWI_WALL || is_listed[first]) continue;
        s.count = 0;
        for (uint32_t wall = first; !is_listed[wall]; wall = bwi_next_wall(soup, wall)) {
            is_listed[wall] = true;
            s.ring[s.count++] = wall;
        }
        straighten_ring(&s);
    }
    bool done = bwi_finish_nudging(&s.nudger);
    bwi_arena_rewind(assembly->scratch, mark);
    return done;
}
