#include "path/search.h"

#include "base/sort.h"

// In a heap key, this bit tells a root from a window.
#define IS_ROOT 0x80000000U

// Keys are floats. Shrinking them by more than their rounding keeps them lower bounds.
#define KEY_SHRINK (1 - 1e-7)

// A path must be shorter by this many steps to rule out another, so that rounding never has two rule out each other.
#define CLEARLY 1e-3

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
    void *blocks[] = {search->lengths,     search->reached.items, search->zone_targets,  search->targets.items,
                      search->links.items, search->roots.items,   search->windows.items, search->heap.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(&search->allocator, blocks[i]);
}

void bwi_search_clear(bwi_search *search) {
    for (uint32_t i = 0; i < search->reached.count; i++) search->lengths[search->reached.items[i]] = INFINITY;
    for (uint32_t i = 0; i < search->links.count; i++) search->zone_targets[search->links.items[i].zone] = BW_NONE;
    search->reached.count = search->targets.count = search->links.count = 0;
    search->roots.count = search->windows.count = search->heap.count = search->targets_left = 0;
    search->free_window = search->pending.entry = BW_NONE;
    search->limit = INFINITY;
    search->stops_at_first = search->is_aimed = false;
    search->failed = !fit_tables(search);
}

void bwi_search_add_target(bwi_search *search, bwi_place place, uint32_t label) {
    uint32_t target = search->targets.count;
    search->failed |= !BWI_PUSH(&search->allocator, &search->targets, (bwi_target){place.at, INFINITY, BW_NONE, label});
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
    bwi_bound_goal(search->mesh, search->uses_landmarks ? search->mesh->aids->landmarks : NULL, goal, &search->bound);
}

// One root at work, on one zone or on the zones round it.
typedef struct step {
    bwi_search *search;
    bwi_point root;
    double length;
    uint32_t root_number;
    uint32_t child_count;
    const bwi_edge *first_edge; // the first child waits here, in case it stays the only one
    bwi_cone first_cone;
} step;

static void enqueue(bwi_search *search, double estimate, uint32_t item) {
    uint64_t key = bwi_key(bwi_float_rank((float)(estimate * KEY_SHRINK)), item);
    search->failed |= !bwi_heap_push(&search->allocator, &search->heap, key);
}

static BWI_NOINLINE void reach_targets(const step *s, uint32_t link, const bwi_cone *cone) {
    bwi_search *search = s->search;
    for (; link != BW_NONE; link = search->links.items[link].next) {
        bwi_target *target = &search->targets.items[search->links.items[link].target];
        if (cone && !bwi_cone_holds(*cone, bwi_minus(target->at, s->root))) continue;
        double length = s->length + bwi_distance(s->root, target->at);
        if (length >= target->length) continue;
        bool is_last = target->root == BW_NONE && --search->targets_left == 0;
        target->length = length;
        target->root = s->root_number;
        if (search->stops_at_first) {
            search->limit = BWI_MIN(search->limit, length);
        } else if (is_last) {
            for (uint32_t t = 0; t < search->targets.count; t++)
                length = BWI_MAX(length, search->targets.items[t].length);
            search->limit = BWI_MIN(search->limit, length);
        }
    }
}

BWI_INLINE void see_zone(void *context, uint32_t zone) {
    const step *s = context;
    if (s->search->zone_targets[zone] != BW_NONE) reach_targets(s, s->search->zone_targets[zone], NULL);
}

static BWI_NOINLINE void open_corner(const step *s, uint32_t vertex, bwi_point at, double length) {
    bwi_search *search = s->search;
    double rest = 0;
    if (search->is_aimed) {
        double straight = bwi_distance(at, search->goal);
        rest = search->bound.rows ? bwi_bound_from(&search->bound, vertex) : 0;
        rest = BWI_MAX(rest, straight);
    }
    if (length + rest >= search->limit) return;
    if (search->roots.count < IS_ROOT &&
        BWI_PUSH(&search->allocator, &search->roots, (bwi_root){at, length, s->root_number, vertex})) {
        enqueue(search, length + rest, (search->roots.count - 1) | IS_ROOT);
    } else {
        search->failed = true;
    }
}

BWI_INLINE bool leads_on(const bwi_search *search, const bwi_edge *edge) {
    return search->is_aimed ? search->goal_order - edge->leads_first < edge->leads_count : edge->twin != BW_NONE;
}

BWI_INLINE void see_vertex(void *context, const bwi_edge *arriving, const bwi_edge *leaving, bwi_point offset) {
    const step *s = context;
    bwi_search *search = s->search;
    // A corner's shadow lies beyond one of the two edges. On a jagged wall most of those lead only into pockets.
    bool leads_left = leads_on(search, arriving), leads_right = leads_on(search, leaving);
    if (search->is_aimed & !leads_left & !leads_right) return;

    uint32_t vertex = leaving->vertex;
    double length = s->length + sqrt((double)bwi_dot(offset, offset)), known = search->lengths[vertex];
    if (length >= known) return;
    search->lengths[vertex] = length;
    search->reached.items[search->reached.count] = vertex;
    search->reached.count += known == INFINITY;
    const bwi_vertex *corner = &search->mesh->vertices[vertex];
    int bend = bwi_bend_at(corner, offset);
    bool has_shadow = ((bend > 0) & leads_left) | ((bend < 0) & leads_right);
    if (((corner->kind == BWI_CORNER) & has_shadow) | (corner->kind == BWI_POLE))
        open_corner(s, vertex, corner->at, length);
}

// The part of an edge that a cone sees, measured in floating point. That is good enough for bounds.
typedef struct interval {
    double ax, az, dx, dz;    // the edge's start, from the root, and the way to its end
    double width;             // the edge's length
    double right, left;       // how far along it the interval's ends are, from 0 to 1
    double to_right, to_left; // and how far from the root
} interval;

BWI_INLINE interval measure(bwi_point a, bwi_point b, bwi_cone cone) {
    bwi_point d = bwi_minus(b, a);
    interval w = {.ax = a.x, .az = a.z, .dx = d.x, .dz = d.z};
    w.width = bwi_length(w.dx, w.dz);
    w.right = (double)bwi_cross(a, cone.right) / (double)bwi_cross(cone.right, d);
    w.left = (double)bwi_cross(a, cone.left) / (double)bwi_cross(cone.left, d);
    w.to_right = bwi_length(w.ax + w.right * w.dx, w.az + w.right * w.dz);
    w.to_left = bwi_length(w.ax + w.left * w.dx, w.az + w.left * w.dz);
    return w;
}

BWI_INLINE double shortest_to(const interval *w) {
    double foot = -(w->ax * w->dx + w->az * w->dz) / (w->width * w->width);
    return foot <= w->right ? w->to_right : foot >= w->left ? w->to_left : (w->ax * w->dz - w->az * w->dx) / w->width;
}

// The shortest way from the root through the interval to `goal`, if there were no walls.
BWI_INLINE double shortest_through(const interval *w, bwi_point goal) {
    double x = goal.x - w->ax, z = goal.z - w->az, scale = 1 / w->width;
    double along = (x * w->dx + z * w->dz) * scale, beyond = fabs(x * w->dz - z * w->dx) * scale;
    double root_along = -(w->ax * w->dx + w->az * w->dz) * scale, before = (w->ax * w->dz - w->az * w->dx) * scale;
    double crossing = (root_along * beyond + along * before) / (before + beyond);
    crossing = BWI_MAX(crossing, w->right * w->width);
    crossing = BWI_MIN(crossing, w->left * w->width);
    return bwi_length(crossing - root_along, before) + bwi_length(crossing - along, beyond);
}

static BWI_NOINLINE void open_window(const step *s, const bwi_edge *edge, bwi_cone cone) {
    bwi_search *search = s->search;
    const bwi_edge *next = &search->mesh->edges[edge->next];
    interval w = measure(bwi_minus(edge->from, s->root), bwi_minus(next->from, s->root), cone);

    // Going by one end of the edge costs this much more, to any point of the interval, than going straight there.
    double by_start = s->length + w.to_left - w.left * w.width,
           by_end = s->length + w.to_right - (1 - w.right) * w.width;
    if (search->lengths[edge->vertex] + CLEARLY < by_start || search->lengths[next->vertex] + CLEARLY < by_end) return;

    double estimate = s->length;
    estimate += search->is_aimed ? shortest_through(&w, bwi_minus(search->goal, s->root)) : shortest_to(&w);
    if (search->is_aimed && search->bound.rows) {
        by_start += bwi_bound_from(&search->bound, edge->vertex);
        by_end += bwi_bound_from(&search->bound, next->vertex);
        estimate = BWI_MAX(estimate, BWI_MAX(by_start, by_end));
    }
    if (estimate >= search->limit) return;

    BWI_PREFETCH(&search->mesh->edges[edge->twin]);
    BWI_PREFETCH(&search->mesh->edges[edge->twin + 1]);
    bwi_window window = {cone, edge->twin, s->root_number};
    uint32_t slot = search->free_window;
    if (slot != BW_NONE) {
        search->free_window = search->windows.items[slot].entry;
        search->windows.items[slot] = window;
    } else if ((slot = search->windows.count) >= IS_ROOT || !BWI_PUSH(&search->allocator, &search->windows, window)) {
        search->failed = true;
        return;
    }
    enqueue(search, estimate, slot);
}

BWI_INLINE void see_edge(void *context, const bwi_edge *edge, bwi_cone cone) {
    step *s = context;
    if (!leads_on(s->search, edge)) return;
    if (s->child_count++ > 0) {
        open_window(s, edge, cone);
    } else {
        s->first_edge = edge;
        s->first_cone = cone;
    }
}

static const bwi_sight sight = {see_vertex, see_edge, see_zone};

static step begin_step(bwi_search *search, uint32_t root) {
    const bwi_root *from = &search->roots.items[root];
    return (step){.search = search, .root = from->at, .length = from->length, .root_number = root};
}

static void look_all_round(step *s, bwi_place place) {
    bwi_look_from(s->search->mesh, place, sight, s);
    if (s->child_count) open_window(s, s->first_edge, s->first_cone);
}

void bwi_search_start(bwi_search *search, bwi_place start) {
    search->failed |= !BWI_PUSH(&search->allocator, &search->roots, (bwi_root){start.at, 0, BW_NONE, BW_NONE});
    if (search->failed) return;
    step s = begin_step(search, search->roots.count - 1);
    look_all_round(&s, start);
}

static void turn_corner(bwi_search *search, uint32_t root) {
    const bw_mesh *mesh = search->mesh;
    step s = begin_step(search, root);
    const bwi_vertex *corner = &mesh->vertices[search->roots.items[root].vertex];
    if (corner->kind == BWI_POLE) {
        look_all_round(&s, (bwi_place){corner->at, mesh->edges[corner->edge].zone});
        return;
    }
    bwi_point direction = bwi_minus(s.root, search->roots.items[search->roots.items[root].parent].at);
    bwi_look_past(mesh, corner, direction, bwi_bend_at(corner, direction), sight, &s);
    if (s.child_count) open_window(&s, s.first_edge, s.first_cone);
}

// Carries the pending window through zones for as long as it has only one child, and there is work left.
static void follow_window(bwi_search *search, uint32_t *work) {
    const bwi_edge *edges = search->mesh->edges;
    bwi_window window = search->pending;
    step s = begin_step(search, window.root);
    do {
        uint32_t link = search->zone_targets[edges[window.entry].zone];
        if (BWI_UNLIKELY(link != BW_NONE)) reach_targets(&s, link, &window.cone);
        s.child_count = 0;
        bwi_spread(edges, s.root, window.cone, window.entry, sight, &s);
        window.cone = s.first_cone;
        window.entry = s.child_count == 1 ? s.first_edge->twin : BW_NONE;
    } while (--*work > 0 && window.entry != BW_NONE);
    search->pending = window;
    if (s.child_count > 1) open_window(&s, s.first_edge, s.first_cone);
}

// Whether a shorter path to the root's corner has turned up since.
static bool is_outdone(const bwi_search *search, uint32_t root) {
    const bwi_root *r = &search->roots.items[root];
    return r->vertex != BW_NONE && search->lengths[r->vertex] < r->length;
}

static bool has_ended(const bwi_search *search) {
    if (search->failed) return true;
    if (search->pending.entry != BW_NONE) return false;
    return search->heap.count == 0 ||
           search->heap.items[0] >> 32 >= bwi_float_rank((float)(search->limit * KEY_SHRINK));
}

static void prefetch_next(const bwi_search *search) {
    uint32_t item = (uint32_t)search->heap.items[0];
    if (search->heap.count == 0) return;
    if (item & IS_ROOT) {
        BWI_PREFETCH(&search->roots.items[item & ~IS_ROOT]);
    } else {
        BWI_PREFETCH(&search->windows.items[item]);
    }
}

bool bwi_search_advance(bwi_search *search, uint32_t *work) {
    while (!has_ended(search)) {
        if (*work == 0) return false;
        if (search->pending.entry == BW_NONE) {
            uint32_t item = (uint32_t)bwi_heap_pop(&search->heap);
            prefetch_next(search);
            if (item & IS_ROOT) {
                if (!is_outdone(search, item & ~IS_ROOT)) turn_corner(search, item & ~IS_ROOT);
                --*work;
                continue;
            }
            bwi_window *window = &search->windows.items[item];
            if (!is_outdone(search, window->root)) search->pending = *window;
            window->entry = search->free_window;
            search->free_window = item;
        }
        if (search->pending.entry != BW_NONE) follow_window(search, work);
    }
    return true;
}

bool bwi_search_trace(const bwi_search *search, uint32_t target, bwi_indices *corners) {
    const bwi_root *roots = search->roots.items;
    uint32_t last = search->targets.items[target].root, count = 0;
    for (uint32_t r = last; roots[r].parent != BW_NONE; r = roots[r].parent) count++;
    if (!BWI_RESERVE(&search->allocator, corners, count)) return false;
    corners->count = count;
    for (uint32_t r = last; count > 0; r = roots[r].parent) corners->items[--count] = roots[r].vertex;
    return true;
}
