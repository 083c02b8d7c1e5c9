// Straightening walls. Each move cuts a sliver off the ground and adds none, so the distance to walls never shrinks.
//
// First the ends of seams move onto the lines of their walls. Next nooks are cut off, which leaves a slanting wall with
// a few corners that jut out a little. Then pairs of corners become one, where the edges on either side would meet.
#include "bake/outline.h"

enum {
    BUCKET_SHIFT = 11,   // 8 cells
    CELL_DIAGONAL = 363, // in steps, rounded up
};

// What a move may do, in steps.
typedef struct limits {
    double error;
    int32_t gap;        // that it must leave between the new wall and other corners
    double most_area;   // of a nook
    double most_detour; // round a new corner
} limits;

typedef struct simplifier {
    bwi_corner *corners;
    // The corners that can get in a cut's way, listed by the bucket that they lie in.
    bwi_box buckets;
    uint32_t *firsts, *nexts;
    uint32_t *kept, kept_count; // the corners that are left
    limits limits;
} simplifier;

static bool is_near_segment(bwi_point p, bwi_point a, bwi_point b, double distance) {
    return bwi_squared_distance_to_segment(p, a, b) <= distance * distance;
}

static bool is_in_triangle(bwi_point p, bwi_point a, bwi_point b, bwi_point c) {
    return bwi_side(a, b, p) >= 0 && bwi_side(b, c, p) >= 0 && bwi_side(c, a, p) >= 0;
}

static int64_t turn_at(const simplifier *s, uint32_t corner) {
    const bwi_corner *c = &s->corners[corner];
    return bwi_side(s->corners[c->previous].at, c->at, s->corners[c->next].at);
}

static void remove_corner(simplifier *s, uint32_t corner) {
    bwi_corner *c = &s->corners[corner];
    s->corners[c->previous].next = c->next;
    s->corners[c->next].previous = c->previous;
    c->next = BW_NONE;
}

static uint32_t bucket_index(const simplifier *s, int32_t x, int32_t z) {
    return (uint32_t)((z - s->buckets.low.z) * (s->buckets.high.x - s->buckets.low.x + 1) + x - s->buckets.low.x);
}

static bwi_point bucket_of(bwi_point p) {
    return (bwi_point){p.x >> BUCKET_SHIFT, p.z >> BUCKET_SHIFT};
}

// If any corner lies in a nook then one that juts out does, and no cut makes a new one of those.
static bool fill_buckets(bwi_arena *arena, simplifier *s) {
    s->buckets = bwi_empty_box();
    for (uint32_t i = 0; i < s->kept_count; i++) bwi_box_add(&s->buckets, bucket_of(s->corners[s->kept[i]].at));
    s->firsts = BWI_TAKE_NONES(arena, bucket_index(s, s->buckets.high.x, s->buckets.high.z) + 1);
    if (arena->failed) return false;
    for (uint32_t k = 0; k < s->kept_count; k++) {
        uint32_t i = s->kept[k];
        if (turn_at(s, i) > 0) continue;
        bwi_point bucket = bucket_of(s->corners[i].at);
        uint32_t *first = &s->firsts[bucket_index(s, bucket.x, bucket.z)];
        s->nexts[i] = *first;
        *first = i;
    }
    return true;
}

static bwi_box box_round(const bwi_point *points, uint32_t count, int32_t margin) {
    bwi_box box = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) bwi_box_add(&box, points[i]);
    return (bwi_box){{box.low.x - margin, box.low.z - margin}, {box.high.x + margin, box.high.z + margin}};
}

// Whether a new wall from `a` to `b` would crowd a point on its ground.
static bool is_crowded(const simplifier *s, bwi_point p, bwi_point a, bwi_point b) {
    bwi_point along = bwi_minus(b, a);
    bool is_beside = bwi_dot(along, bwi_minus(p, a)) > 0 && bwi_dot(along, bwi_minus(p, b)) < 0;
    return is_beside && bwi_side(a, b, p) >= 0 && is_near_segment(p, a, b, s->limits.gap);
}

static bool is_nook_empty(const simplifier *s, bwi_point a, bwi_point b, bwi_point c) {
    bwi_box box = box_round((const bwi_point[]){a, b, c}, 3, s->limits.gap);
    box = (bwi_box){bucket_of(box.low), bucket_of(box.high)};
    box.low = (bwi_point){BWI_MAX(box.low.x, s->buckets.low.x), BWI_MAX(box.low.z, s->buckets.low.z)};
    box.high = (bwi_point){BWI_MIN(box.high.x, s->buckets.high.x), BWI_MIN(box.high.z, s->buckets.high.z)};
    for (int32_t z = box.low.z; z <= box.high.z; z++) {
        for (int32_t x = box.low.x; x <= box.high.x; x++) {
            for (uint32_t i = s->firsts[bucket_index(s, x, z)]; i != BW_NONE; i = s->nexts[i]) {
                bwi_point p = s->corners[i].at;
                if (s->corners[i].next == BW_NONE || bwi_same(p, a) || bwi_same(p, b) || bwi_same(p, c)) continue;
                if (is_in_triangle(p, a, b, c) || is_crowded(s, p, a, c)) return false;
            }
        }
    }
    return true;
}

static bool can_cut_off(const simplifier *s, uint32_t corner) {
    double error = s->limits.error;
    const bwi_corner *b = &s->corners[corner], *a = &s->corners[b->previous], *c = &s->corners[b->next];
    if (a->fence != BWI_FENCE_WALL || b->fence != BWI_FENCE_WALL) return false;
    int64_t turn = turn_at(s, corner);
    if (turn <= 0) return turn == 0;
    if ((double)turn > 2 * s->limits.most_area) return false;
    if (c->next == b->previous || !is_near_segment(b->at, a->at, c->at, error)) return false;
    for (uint32_t i = a->traced_next; i != b->next; i = s->corners[i].traced_next) {
        if (!is_near_segment(s->corners[i].traced_at, a->at, c->at, error)) return false;
    }
    return is_nook_empty(s, a->at, b->at, c->at);
}

// Drops from `kept` the corners that have been removed, and returns whether there were any.
static bool forget_removed(simplifier *s) {
    uint32_t count = s->kept_count;
    s->kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (s->corners[s->kept[i]].next != BW_NONE) s->kept[s->kept_count++] = s->kept[i];
    }
    return s->kept_count < count;
}

static void cut_off_nooks(simplifier *s) {
    do {
        for (uint32_t i = 0; i < s->kept_count; i++) {
            if (can_cut_off(s, s->kept[i])) remove_corner(s, s->kept[i]);
        }
    } while (forget_removed(s));
}

// A point on the ground near where the lines ab and cd meet, if they do so within `error` of bc.
static bool find_meeting(const bwi_point chain[4], double error, bwi_point *meeting) {
    bwi_point a = chain[0], b = chain[1], c = chain[2], d = chain[3], in = bwi_minus(b, a), out = bwi_minus(d, c);
    int64_t bend = bwi_cross(in, out);
    if (bend == 0) return false;
    double along_in = (double)bwi_cross(bwi_minus(c, a), out) / (double)bend;
    double along_out = (double)bwi_cross(bwi_minus(c, a), in) / (double)bend;
    double x = a.x + along_in * in.x, z = a.z + along_in * in.z;
    bool is_on_lattice = x >= 0 && z >= 0 && x + z < BWI_LATTICE_REACH;
    if (along_in <= 0 || along_out >= 1 || !is_on_lattice) return false;

    bwi_point low = {(int32_t)(x / BWI_CORNER_GRID) * BWI_CORNER_GRID,
                     (int32_t)(z / BWI_CORNER_GRID) * BWI_CORNER_GRID};
    for (int32_t i = 0; i < 4; i++) {
        *meeting = (bwi_point){low.x + i % 2 * BWI_CORNER_GRID, low.z + i / 2 * BWI_CORNER_GRID};
        if (bwi_side(a, b, *meeting) < 0 || bwi_side(c, d, *meeting) < 0 || bwi_side(b, c, *meeting) <= 0) continue;
        bool goes_on = bwi_dot(in, bwi_minus(*meeting, a)) > 0 && bwi_dot(out, bwi_minus(d, *meeting)) > 0;
        if (goes_on && is_near_segment(*meeting, b, c, error)) return true;
    }
    return false;
}

static bool segments_cross(bwi_point a, bwi_point b, bwi_point c, bwi_point d) {
    return (double)bwi_side(a, b, c) * (double)bwi_side(a, b, d) < 0 &&
           (double)bwi_side(c, d, a) * (double)bwi_side(c, d, b) < 0;
}

// Whether both points are beyond one side of the box. It takes one branch, as none of the four is easy to predict.
static bool is_beside_box(bwi_box box, bwi_point p, bwi_point q) {
    return (((p.x - box.low.x) & (q.x - box.low.x)) | ((p.z - box.low.z) & (q.z - box.low.z)) |
            ((box.high.x - p.x) & (box.high.x - q.x)) | ((box.high.z - p.z) & (box.high.z - q.z))) < 0;
}

// Whether the rest of the outline keeps clear of the new edges, and of the ground that they give up.
static bool is_way_clear(const simplifier *s, uint32_t corner, const bwi_point chain[4], bwi_point meeting) {
    bwi_point a = chain[0], d = chain[3];
    bwi_box box = box_round((const bwi_point[]){a, chain[1], chain[2], d, meeting}, 5, s->limits.gap);
    for (uint32_t i = 0; i < s->kept_count; i++) {
        const bwi_corner *other = &s->corners[s->kept[i]];
        if (other->next == BW_NONE) continue;
        bwi_point p = other->at, q = s->corners[other->next].at;
        if (is_beside_box(box, p, q) || s->kept[i] == corner || other->previous == corner || other->next == corner) {
            continue;
        }
        if (segments_cross(a, meeting, p, q) || segments_cross(meeting, d, p, q)) return false;
        // Rounding may have put the meeting just behind an edge that ends at `a` or starts at `d`.
        double gap = bwi_side(p, q, meeting) >= 0 ? s->limits.gap : 2 * BWI_CORNER_GRID;
        if (is_near_segment(meeting, p, q, gap)) return false;
        if (bwi_same(p, a) || bwi_same(p, d)) continue;
        if (is_crowded(s, p, a, meeting) || is_crowded(s, p, meeting, d)) return false;
        if (is_in_triangle(p, chain[1], chain[2], meeting)) return false;
    }
    return true;
}

// How much longer the way along the wall becomes.
static double detour(const bwi_point chain[4], bwi_point meeting) {
    double before =
        bwi_distance(chain[0], chain[1]) + bwi_distance(chain[1], chain[2]) + bwi_distance(chain[2], chain[3]);
    return bwi_distance(chain[0], meeting) + bwi_distance(meeting, chain[3]) - before;
}

static void try_to_join(simplifier *s, uint32_t corner) {
    double error = s->limits.error;
    bwi_corner *b = &s->corners[corner];
    const bwi_corner *a = &s->corners[b->previous], *c = &s->corners[b->next], *d = &s->corners[c->next];
    if (a->fence != BWI_FENCE_WALL || b->fence != BWI_FENCE_WALL || c->fence != BWI_FENCE_WALL || a == d) return;
    const bwi_point chain[] = {a->at, b->at, c->at, d->at};
    bwi_point meeting;
    if (!find_meeting(chain, error, &meeting) || detour(chain, meeting) > s->limits.most_detour) return;
    for (uint32_t i = a->traced_next; i != c->next; i = s->corners[i].traced_next) {
        bwi_point p = s->corners[i].traced_at;
        // Those that an earlier cut has left beyond either end are no concern of this one.
        bool is_between = bwi_dot(bwi_minus(p, a->at), bwi_minus(b->at, a->at)) > 0 &&
                          bwi_dot(bwi_minus(p, d->at), bwi_minus(c->at, d->at)) > 0;
        if (is_between && !is_near_segment(p, a->at, meeting, error) && !is_near_segment(p, meeting, d->at, error))
            return;
    }
    if (!is_way_clear(s, corner, chain, meeting)) return;
    b->at = meeting;
    remove_corner(s, b->next);
}

static void join_corners(simplifier *s) {
    do {
        for (uint32_t i = 0; i < s->kept_count; i++) {
            if (s->corners[s->kept[i]].next != BW_NONE) try_to_join(s, s->kept[i]);
        }
    } while (forget_removed(s));
}

// A wall that meets a border at a sharp angle leaves a strip one cell wide along it, whose end moves back as a whole.
static bool shorten_strip(const bwi_corner *end, bwi_corner *beside, const bwi_corner *beyond, bwi_point crossing) {
    bwi_point across = bwi_minus(beside->at, end->at), shift = bwi_minus(crossing, end->at);
    bwi_point along = bwi_minus(beyond->at, beside->at);
    bool is_strip = bwi_dot(across, across) == (int64_t)BWI_CELL_STEPS * BWI_CELL_STEPS && !bwi_dot(across, shift) &&
                    !bwi_cross(along, shift) && bwi_dot(along, shift) > bwi_dot(shift, shift);
    if (is_strip) beside->at = beside->traced_at = (bwi_point){crossing.x + across.x, crossing.z + across.z};
    return is_strip;
}

static void move_seam_end(const simplifier *s, const bwi_layers *layer, bwi_corner *end) {
    bwi_corner *before = &s->corners[end->previous], *after = &s->corners[end->next];
    if (before->fence == end->fence) return;
    bool starts_wall = end->fence == BWI_FENCE_WALL;
    bwi_point crossing = bwi_find_crossing(layer, end->at, (starts_wall ? before : after)->traced_at);
    if (bwi_same(crossing, end->at)) return;

    bwi_corner *beside = starts_wall ? after : before;
    const bwi_corner *beyond = &s->corners[starts_wall ? after->next : before->previous];
    bool wall_goes_on = (starts_wall ? beside : beyond)->fence == BWI_FENCE_WALL;
    bwi_point a = starts_wall ? crossing : before->at, c = starts_wall ? after->at : crossing;
    if (bwi_side(a, end->at, c) == 0 || (wall_goes_on && shorten_strip(end, beside, beyond, crossing)) ||
        (is_near_segment(end->at, a, c, 2 * s->limits.error) && is_nook_empty(s, a, end->at, c))) {
        end->at = crossing;
    }
}

bool bwi_simplify_outline(bwi_arena *arena, const bwi_layers *layer, bwi_outline *outline) {
    double error = layer->field->rules->wall_error;
    simplifier s = {.corners = outline->corners, .kept_count = outline->count};
    s.nexts = BWI_TAKE(arena, uint32_t, outline->count);
    s.kept = BWI_TAKE(arena, uint32_t, outline->count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < outline->count; i++) s.kept[i] = i;

    const double cell = BWI_CELL_STEPS;
    const limits rounds[] = {
        // The steps of a slanting wall are under a cell deep. They go first, so that no true corner is cut instead.
        {BWI_MIN(error, cell), BWI_CELL_STEPS / 2, INFINITY, 0},
        // A whole flight of them lies in a band as wide as a cell's diagonal.
        {BWI_CLAMP(CELL_DIAGONAL, error, 2 * error), BWI_CELL_STEPS / 2, INFINITY, error},
        // A wall may be off by the error either way. The second half is spent only on small nooks and in wide places.
        {2 * error, 2 * BWI_CELL_STEPS, 6 * cell * error, 1.25 * error},
    };
    for (size_t round = 0; round < BWI_COUNT_OF(rounds); round++) {
        s.limits = rounds[round];
        if (!fill_buckets(arena, &s)) return false;
        // With less error than a cell the steps of a slanting wall stay, and it has no line.
        if (round == 0 && outline->has_seam && error >= cell) {
            for (uint32_t i = 0; i < outline->count; i++) move_seam_end(&s, layer, &s.corners[i]);
        }
        cut_off_nooks(&s);
        if (round > 0) join_corners(&s);
    }
    return true;
}
