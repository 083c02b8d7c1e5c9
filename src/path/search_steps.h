// The steps of the exact search. They are compiled twice, with IS_RULED false and true, so that a plain search pays
// nothing for rules, areas and hooks.
#ifndef BWI_SEARCH_STEPS_H
#define BWI_SEARCH_STEPS_H

#include "path/fence.h"
#include "path/interval.h"

// In a heap key, this bit tells a root from a window.
#define IS_ROOT 0x80000000U

// A path must be shorter by this many steps to rule out another, so that rounding never has two rule out each other.
#define CLEARLY 1e-3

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
    search->failed |= !bwi_heap_push(&search->allocator, &search->heap, bwi_key(bwi_bound_rank(estimate), item));
}

BWI_INLINE uint32_t number_of(const bwi_search *search, const bwi_edge *edge) {
    return (uint32_t)(edge - search->mesh->edges);
}

// Of the best path so far to the vertex that the edge leaves, on the side of that edge's zone.
BWI_INLINE double length_at(const bwi_search *search, const bwi_edge *edge) {
    if (IS_RULED && bwi_is_known_post(search, edge->vertex)) return search->side_lengths.items[number_of(search, edge)];
    return search->lengths[edge->vertex];
}

BWI_INLINE bool has_bounds(const bwi_search *search) {
    return (search->is_aimed && search->bound.rows) || (IS_RULED && search->hooks.rest);
}

BWI_INLINE double bound_from(const bwi_search *search, uint32_t vertex) {
    if (IS_RULED && search->hooks.rest) return search->hooks.rest(search->hooks.user, vertex) / search->unit_cost;
    return bwi_bound_from(&search->bound, vertex);
}

static BWI_NOINLINE void reach_targets(const step *s, uint32_t link, const bwi_cone *cone) {
    bwi_search *search = s->search;
    for (; link != BW_NONE; link = search->links.items[link].next) {
        uint32_t target = search->links.items[link].target;
        bwi_point at = search->targets.items[target].at;
        if (cone && !bwi_cone_holds(*cone, bwi_minus(at, s->root))) continue;
        bwi_search_offer(search, target, s->length + bwi_distance(s->root, at), s->root_number);
    }
}

BWI_INLINE uint32_t first_link(bwi_search *search, uint32_t zone) {
    return IS_RULED ? bwi_search_touch(search, zone) : search->zone_targets[zone];
}

BWI_INLINE void see_zone(void *context, uint32_t zone) {
    const step *s = context;
    uint32_t link = first_link(s->search, zone);
    if (link != BW_NONE) reach_targets(s, link, NULL);
}

BWI_INLINE bool add_root(bwi_search *search, bwi_root root, uint32_t side) {
    if (IS_RULED) search->sides.count = search->roots.count;
    search->failed = search->failed || search->roots.count >= IS_ROOT ||
                     !BWI_PUSH(&search->allocator, &search->roots, root) ||
                     (IS_RULED && !BWI_PUSH(&search->allocator, &search->sides, side));
    return !search->failed;
}

static BWI_NOINLINE void open_corner(const step *s, const bwi_edge *leaving, double length) {
    bwi_search *search = s->search;
    double rest = has_bounds(search) ? bound_from(search, leaving->vertex) : 0;
    double straight = search->is_aimed ? bwi_distance(leaving->from, search->goal) : 0;
    double estimate = length + BWI_MAX(rest, straight);
    if (!bwi_is_within_limit(search, estimate)) return;
    if (add_root(search, (bwi_root){leaving->from, length, s->root_number, leaving->vertex},
                 number_of(search, leaving)))
        enqueue(search, estimate, (search->roots.count - 1) | IS_ROOT);
}

BWI_INLINE bool leads_on(bwi_search *search, const bwi_edge *edge) {
    bool leads = search->is_aimed ? search->goal_order - edge->leads_first < edge->leads_count : edge->twin != BW_NONE;
    if (!IS_RULED || !leads || !search->adds_walls || !bwi_is_post(search, edge->vertex)) return leads;
    return !search->is_closed.items[number_of(search, edge)];
}

// Returns false for a vertex that the rules and the area leave as it is.
BWI_INLINE bool see_ruled_vertex(const step *s, const bwi_edge *leaving, bwi_point offset, double length) {
    bwi_search *search = s->search;
    if (search->area && !bwi_area_holds(search->area, leaving->from)) {
        length += search->is_aimed ? bwi_distance(leaving->from, search->goal) : 0;
        search->least_beyond_area = BWI_MIN(search->least_beyond_area, length);
        return true;
    }
    if (!search->adds_walls || !bwi_is_post(search, leaving->vertex)) return false;
    if (bwi_reach_post(search, number_of(search, leaving), offset, length)) open_corner(s, leaving, length);
    return true;
}

BWI_INLINE void see_vertex(void *context, const bwi_edge *arriving, const bwi_edge *leaving, bwi_point offset) {
    const step *s = context;
    bwi_search *search = s->search;
    // A corner's shadow lies beyond one of the two edges. On a jagged wall most of those lead only into pockets.
    bool leads_left = leads_on(search, arriving), leads_right = leads_on(search, leaving);
    if (search->is_aimed & !leads_left & !leads_right) return;

    uint32_t vertex = leaving->vertex;
    double length = s->length + sqrt((double)bwi_dot(offset, offset)), known = search->lengths[vertex];
    if (length >= known || (IS_RULED && see_ruled_vertex(s, leaving, offset, length))) return;
    search->lengths[vertex] = length;
    search->reached.items[search->reached.count] = vertex;
    search->reached.count += known == INFINITY;
    const bwi_vertex *corner = &search->mesh->vertices[vertex];
    int bend = bwi_bend_at(corner, offset);
    bool has_shadow = ((bend > 0) & leads_left) | ((bend < 0) & leads_right);
    if (((corner->kind == BWI_CORNER) & has_shadow) | (corner->kind == BWI_POLE)) open_corner(s, leaving, length);
}

BWI_INLINE double straight_estimate(const step *s, const bwi_interval *w) {
    const bwi_search *search = s->search;
    return s->length +
           (search->is_aimed ? bwi_shortest_through(w, bwi_minus(search->goal, s->root)) : bwi_shortest_to(w));
}

static BWI_NOINLINE void open_window(const step *s, const bwi_edge *edge, bwi_cone cone) {
    bwi_search *search = s->search;
    const bwi_edge *next = &search->mesh->edges[edge->next];
    bwi_interval w = bwi_measure(bwi_minus(edge->from, s->root), bwi_minus(next->from, s->root), cone);

    // Going by one end of the edge costs this much more, to any point of the interval, than going straight there.
    double by_start = s->length + w.to_left - w.left * w.width,
           by_end = s->length + w.to_right - (1 - w.right) * w.width;
    if (length_at(search, edge) + CLEARLY < by_start || length_at(search, next) + CLEARLY < by_end) return;

    double estimate = straight_estimate(s, &w);
    if (has_bounds(search)) {
        by_start += bound_from(search, edge->vertex);
        by_end += bound_from(search, next->vertex);
        estimate = BWI_MAX(estimate, BWI_MAX(by_start, by_end));
    }
    if (!bwi_is_within_limit(search, estimate)) return;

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

static bool leaves_area(const step *s, const bwi_edge *edge, bwi_cone cone) {
    bwi_search *search = s->search;
    bwi_point end = search->mesh->edges[edge->next].from;
    if (bwi_area_meets(search->area, edge->from, end)) return false;
    bwi_interval w = bwi_measure(bwi_minus(edge->from, s->root), bwi_minus(end, s->root), cone);
    double estimate = straight_estimate(s, &w);
    search->least_beyond_area = BWI_MIN(search->least_beyond_area, estimate);
    return true;
}

BWI_INLINE void see_edge(void *context, const bwi_edge *edge, bwi_cone cone) {
    step *s = context;
    if (!leads_on(s->search, edge) || (IS_RULED && s->search->area && leaves_area(s, edge, cone))) return;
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
    const bw_mesh *mesh = s->search->mesh;
    for (bwi_around a = bwi_around_first(mesh, place); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (IS_RULED && bwi_zone_cost(mesh, s->search->rules, a.zone) == INFINITY) continue;
        bwi_look_round(mesh, place.at, a.zone, (bwi_point){0, 0}, 0, sight, s);
    }
    if (s->child_count) open_window(s, s->first_edge, s->first_cone);
}

static void start_from(bwi_search *search, bwi_place place, double length, uint32_t number) {
    if (!add_root(search, (bwi_root){place.at, length, BW_NONE, BW_NONE}, number)) return;
    step s = begin_step(search, search->roots.count - 1);
    look_all_round(&s, place);
}

static void turn_corner(bwi_search *search, uint32_t root) {
    const bw_mesh *mesh = search->mesh;
    step s = begin_step(search, root);
    uint32_t vertex = search->roots.items[root].vertex;
    const bwi_vertex *corner = &mesh->vertices[vertex];
    bwi_point direction = bwi_minus(s.root, search->roots.items[search->roots.items[root].parent].at);
    if (IS_RULED && bwi_is_known_post(search, vertex)) {
        bwi_look_past_post(search, search->sides.items[root], direction, sight, &s);
    } else if (corner->kind == BWI_POLE) {
        look_all_round(&s, (bwi_place){corner->at, mesh->edges[corner->edge].zone});
        return;
    } else {
        bwi_look_past(mesh, corner, direction, bwi_bend_at(corner, direction), sight, &s);
    }
    if (s.child_count) open_window(&s, s.first_edge, s.first_cone);
}

// Carries the pending window through zones for as long as it has only one child, and there is work left.
static void follow_window(bwi_search *search, uint32_t *work) {
    const bwi_edge *edges = search->mesh->edges;
    bwi_window window = search->pending;
    step s = begin_step(search, window.root);
    do {
        uint32_t link = first_link(search, edges[window.entry].zone);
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
    if (r->vertex == BW_NONE) return false;
    if (IS_RULED) return length_at(search, &search->mesh->edges[search->sides.items[root]]) < r->length;
    return search->lengths[r->vertex] < r->length;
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

// Takes what is next off the heap, unless a window is pending, and follows it. There must be work left.
BWI_INLINE void take_step(bwi_search *search, uint32_t *work) {
    if (search->pending.entry == BW_NONE) {
        uint32_t item = (uint32_t)bwi_heap_pop(&search->heap);
        prefetch_next(search);
        if (item & IS_ROOT) {
            if (!is_outdone(search, item & ~IS_ROOT)) turn_corner(search, item & ~IS_ROOT);
            --*work;
            return;
        }
        bwi_window *window = &search->windows.items[item];
        if (!is_outdone(search, window->root)) search->pending = *window;
        window->entry = search->free_window;
        search->free_window = item;
    }
    if (search->pending.entry != BW_NONE) follow_window(search, work);
}

#endif
