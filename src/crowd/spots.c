// Lays out a spot for each member of a flock, round its goal.
//
// The spots spread from the goal in order of walking distance. Each new one is a step in one of six directions from an
// earlier one, sliding along walls. In the open that gives a hexagonal pattern; in a corner or a passage it fits itself
// to the ground, and no spot is ever behind a wall.
#include "crowd/flock.h"

#include "base/sort.h"

enum {
    DIRECTIONS = 6
};

typedef struct layout {
    const bw_mesh *mesh;
    const bw_traversal *rules;
    const bw_allocator *allocator;
    bwi_pin goal;
    double spacing, floor_height;
    bwi_spot_scratch *scratch;
} layout;

static uint32_t *bucket_near(const layout *l, bw_vec3 position, int columns, int rows) {
    int64_t column = (int64_t)floor((position.x - l->goal.position.x) / l->spacing) + columns;
    int64_t row = (int64_t)floor((position.z - l->goal.position.z) / l->spacing) + rows;
    return &l->scratch->buckets.items[bwi_mix((uint64_t)column << 32 ^ (uint32_t)row) % l->scratch->buckets.count];
}

static bool is_free(const layout *l, bw_vec3 position) {
    for (int square = 0; square < 9; square++) {
        uint32_t index = *bucket_near(l, position, square % 3 - 1, square / 3 - 1);
        for (; index != BW_NONE; index = l->scratch->candidates.items[index].next) {
            bw_vec3 taken = l->scratch->candidates.items[index].pin.position;
            if (bwi_plan_distance(taken, position) < 0.95 * l->spacing &&
                fabs(taken.y - position.y) <= l->floor_height) {
                return false;
            }
        }
    }
    return true;
}

static bwi_pin step_from(const layout *l, const bwi_pin *from, bwi_vec offset) {
    bw_vec3 at = from->position;
    if (!l->mesh) return (bwi_pin){.position = {at.x + offset.x, at.y, at.z + offset.z}};
    return bwi_pin_on_surface(
        l->mesh, bwi_slide_under(l->mesh, from->place, bwi_point_near(l->mesh, at, offset), l->rules, BWI_ANY_COST));
}

static bool add_candidate(layout *l, bwi_pin pin, double way) {
    uint64_t key = bwi_key(bwi_float_rank((float)way), l->scratch->candidates.count);
    return BWI_PUSH(l->allocator, &l->scratch->candidates, (bwi_candidate){pin, way, BW_NONE}) &&
           bwi_heap_push(l->allocator, &l->scratch->queue, key);
}

static bool add_neighbours(layout *l, bwi_candidate from) {
    static const bwi_vec directions[DIRECTIONS] = {{1, 0},  {0.5F, 0.8660254F},   {-0.5F, 0.8660254F},
                                                   {-1, 0}, {-0.5F, -0.8660254F}, {0.5F, -0.8660254F}};
    for (int i = 0; i < DIRECTIONS; i++) {
        bwi_pin to = step_from(l, &from.pin, bwi_vec_times(directions[i], (float)l->spacing));
        double length = bwi_plan_distance(from.pin.position, to.position);
        if (length < 0.95 * l->spacing && length > 0.1 * l->spacing) { // a wall has turned it: go on that way
            bwi_vec onward = bwi_vec_between(from.pin.position, to.position);
            to = step_from(l, &to, bwi_vec_times(onward, (float)(1.05 * l->spacing / length - 1)));
        }
        if (!is_free(l, to.position)) continue;
        bool is_in_sight = bwi_can_walk(l->mesh, l->rules, BWI_ANY_COST, l->goal.place, to.place);
        double way = is_in_sight ? bwi_plan_distance(l->goal.position, to.position) : from.way + l->spacing;
        if (!add_candidate(l, to, way)) return false;
    }
    return true;
}

// Lists the accepted candidates as keys that sort the furthest along `way_in` first. Fewer may fit than are wanted.
static bool spread(layout *l, bwi_flock *flock, bwi_vec way_in, uint64_t *keys, uint32_t *count) {
    if (!add_candidate(l, l->goal, 0)) return false;
    while (l->scratch->queue.count && *count < flock->members.count) {
        uint32_t index = (uint32_t)bwi_heap_pop(&l->scratch->queue);
        bwi_candidate *next = &l->scratch->candidates.items[index];
        if (!is_free(l, next->pin.position)) continue;
        uint32_t *bucket = bucket_near(l, next->pin.position, 0, 0);
        next->next = *bucket;
        *bucket = index;
        float along = bwi_vec_dot(bwi_vec_between(l->goal.position, next->pin.position), way_in);
        keys[(*count)++] = bwi_key(bwi_float_rank(-along), index);
        flock->spread = next->way;
        if (!add_neighbours(l, *next)) return false;
    }
    return true;
}

bool bwi_lay_out_spots(bw_crowd *crowd, bwi_flock *flock, const bwi_agent *leader, bwi_vec way_in) {
    uint32_t wanted = flock->members.count, count = 0;
    layout l = {leader->ground, leader->rules,   &crowd->def.allocator,
                flock->goal,    .spacing = 1e-6, .scratch = &crowd->spot_scratch};
    for (uint32_t i = 0; i < wanted; i++) {
        const bwi_agent *member = bwi_member(crowd, flock, i);
        l.spacing = BWI_MAX(l.spacing, 2 * bwi_size_of(member) * flock->def.spacing);
        l.floor_height = BWI_MAX(l.floor_height, 2 * bwi_traits_of(member)->half_height);
    }
    bwi_indices *buckets = &l.scratch->buckets;
    if (!BWI_RESERVE(l.allocator, buckets, 2 * (size_t)wanted) || !BWI_RESERVE(l.allocator, &flock->spots, wanted)) {
        return false;
    }
    for (buckets->count = 0; buckets->count < 2 * wanted;) buckets->items[buckets->count++] = BW_NONE;
    l.scratch->candidates.count = l.scratch->queue.count = 0;
    bool has_ground = bwi_stand_at(crowd->mesh, l.mesh, &l.goal);
    if (has_ground && !spread(&l, flock, way_in, crowd->keys, &count)) return false;
    bwi_sort(crowd->keys, crowd->keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        flock->spots.items[i] = l.scratch->candidates.items[(uint32_t)crowd->keys[i]].pin;
    }
    flock->spots.count = count;
    return true;
}
