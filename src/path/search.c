// Setting up a search, and reading its answers.
#include "path/search.h"

// The tables must be clear. They are made anew when cuts have added more to the mesh than they have room for.
static bool fit_tables(bwi_search *search) {
    const bw_mesh *mesh = search->mesh;
    if (search->lengths && mesh->vertex_count <= search->vertex_room && mesh->zone_count <= search->zone_room) {
        return true;
    }
    uint32_t vertex_room = bwi_with_room(mesh->vertex_count), zone_room = bwi_with_room(mesh->zone_count);
    bwi_release(&search->allocator, search->lengths);
    bwi_release(&search->allocator, search->zone_targets);
    search->vertex_room = search->zone_room = 0;
    search->lengths = BWI_NEW(&search->allocator, double, vertex_room);
    search->zone_targets = BWI_NEW(&search->allocator, uint32_t, zone_room);
    if (!search->lengths || !search->zone_targets) return false;
    if (!BWI_RESERVE(&search->allocator, &search->reached, vertex_room + 1)) return false;
    for (uint32_t v = 0; v < vertex_room; v++) search->lengths[v] = INFINITY;
    for (uint32_t z = 0; z < zone_room; z++) search->zone_targets[z] = BW_NONE;
    search->vertex_room = vertex_room;
    search->zone_room = zone_room;
    return true;
}

bool bwi_search_init(bwi_search *search, const bw_mesh *mesh, const bw_allocator *allocator) {
    *search = (bwi_search){.mesh = mesh, .allocator = *allocator};
    return fit_tables(search);
}

void bwi_search_release(bwi_search *search) {
    void *blocks[] = {search->lengths,        search->reached.items,      search->zone_targets,
                      search->targets.items,  search->links.items,        search->roots.items,
                      search->windows.items,  search->heap.items,         search->starts.items,
                      search->arrivals.items, search->vertex_marks.items, search->zone_marks.items,
                      search->sides.items,    search->side_lengths.items, search->is_closed.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(&search->allocator, blocks[i]);
}

void bwi_search_clear(bwi_search *search) {
    for (uint32_t i = 0; i < search->reached.count; i++) search->lengths[search->reached.items[i]] = INFINITY;
    for (uint32_t i = 0; i < search->links.count; i++) search->zone_targets[search->links.items[i].zone] = BW_NONE;
    search->reached.count = search->targets.count = search->links.count = 0;
    search->roots.count = search->windows.count = search->heap.count = search->targets_left = 0;
    search->starts.count = search->arrivals.count = 0;
    search->free_window = search->pending.entry = BW_NONE;
    search->limit = search->least_beyond_area = INFINITY;
    search->stops_at_first = search->is_aimed = search->is_ruled = search->lists_arrivals = search->has_met_limit =
        false;
    search->rules = NULL;
    search->area = NULL;
    search->failed = !fit_tables(search);
}

static bool fit_marks(const bw_allocator *allocator, bwi_indices *marks, uint32_t count) {
    if (!BWI_RESERVE(allocator, marks, count)) return false;
    while (marks->count < count) marks->items[marks->count++] = 0;
    return true;
}

void bwi_search_rule(bwi_search *search, const bw_traversal *rules, bool adds_walls, const bwi_area *area,
                     const bwi_search_hooks *hooks) {
    const bw_allocator *allocator = &search->allocator;
    search->is_ruled = true;
    search->adds_walls = adds_walls;
    search->rules = rules;
    search->area = area;
    search->hooks = hooks ? *hooks : (bwi_search_hooks){0};
    search->unit_cost = 1;
    if (search->mark > UINT32_MAX - 6) search->mark = search->vertex_marks.count = search->zone_marks.count = 0;
    if (search->marked_revision != search->mesh->revision) search->vertex_marks.count = 0;
    search->marked_revision = search->mesh->revision;
    search->mark += 2;
    if (search->hooks.touch) search->failed |= !fit_marks(allocator, &search->zone_marks, search->zone_room);
    if (!adds_walls) return;
    search->failed |= !fit_marks(allocator, &search->vertex_marks, search->vertex_room) ||
                      !BWI_RESERVE(allocator, &search->side_lengths, search->mesh->edge_count) ||
                      !BWI_RESERVE(allocator, &search->is_closed, search->mesh->edge_count);
}

void bwi_search_add_target(bwi_search *search, bwi_place place, uint32_t label) {
    uint32_t target = search->targets.count;
    search->failed |=
        !BWI_PUSH(&search->allocator, &search->targets, (bwi_target){place.at, INFINITY, 0, INFINITY, BW_NONE, label});
    search->targets_left++;
    bwi_around around = bwi_around_first(search->mesh, place);
    for (; around.zone != BW_NONE && !search->failed; bwi_around_next(search->mesh, &around)) {
        bwi_target_link link = {target, around.zone, search->zone_targets[around.zone]};
        search->failed = !BWI_PUSH(&search->allocator, &search->links, link);
        if (!search->failed) search->zone_targets[around.zone] = search->links.count - 1;
    }
}

void bwi_search_aim(bwi_search *search, bwi_place goal) {
    bwi_search_add_target(search, goal, 0);
    search->is_aimed = search->stops_at_first = true;
    search->goal = goal.at;
    search->goal_order = search->mesh->zones[goal.zone].order;
    const bwi_landmarks *landmarks = search->uses_landmarks ? atomic_load(&search->mesh->aids->landmarks) : NULL;
    bwi_bound_goal(search->mesh, landmarks, goal, &search->bound);
}

void bwi_search_offer(bwi_search *search, uint32_t number, double length, uint32_t root) {
    bwi_target *target = &search->targets.items[number];
    if (length >= target->length) return;
    if (search->area && !bwi_area_holds(search->area, target->at)) {
        search->least_beyond_area = BWI_MIN(search->least_beyond_area, length);
        return;
    }
    bool is_last = target->root == BW_NONE && --search->targets_left == 0;
    target->length = length;
    target->root = root;
    if (search->lists_arrivals) {
        uint64_t key = bwi_key(bwi_arrival_rank(search, target), number);
        search->failed |= !bwi_heap_push(&search->allocator, &search->arrivals, key);
    } else if (search->stops_at_first) {
        search->limit = BWI_MIN(search->limit, length);
    } else if (is_last) {
        for (uint32_t t = 0; t < search->targets.count; t++) length = BWI_MAX(length, search->targets.items[t].length);
        search->limit = BWI_MIN(search->limit, length);
    }
}

uint32_t bwi_search_add_start(bwi_search *search, bwi_start start) {
    search->failed = search->failed || !BWI_PUSH(&search->allocator, &search->starts, start);
    return search->failed ? BW_NONE : search->starts.count - 1;
}

uint32_t bwi_search_start_of(const bwi_search *search, uint32_t target) {
    uint32_t root = search->targets.items[target].root;
    while (search->roots.items[root].parent != BW_NONE) root = search->roots.items[root].parent;
    return search->sides.items[root];
}

bool bwi_search_trace(const bwi_search *search, uint32_t target, bwi_waypoints *waypoints) {
    const bwi_root *roots = search->roots.items;
    uint32_t last = search->targets.items[target].root, count = 0;
    for (uint32_t r = last; roots[r].parent != BW_NONE; r = roots[r].parent) count++;
    if (!BWI_RESERVE(&search->allocator, waypoints, count)) return false;
    waypoints->count = count;
    for (uint32_t r = last; count > 0; r = roots[r].parent) {
        uint32_t zone = search->is_ruled ? search->mesh->edges[search->sides.items[r]].zone : BW_NONE;
        waypoints->items[--count] = (bwi_waypoint){roots[r].at, zone, roots[r].vertex, BW_NONE};
    }
    return true;
}
