#include "path/surface.h"

#include "base/sort.h"
#include "geom/space.h"
#include "mesh/rules.h"

// A stretch shorter than this fraction of its leg is rounding.
#define NEGLIGIBLE 1e-12

typedef struct layer {
    const bw_mesh *mesh;
    const bw_allocator *allocator;
    const bw_path_def *wanted;
    const bw_traversal *rules;
    bwi_surface *surface;
    const bwi_mark *from, *to; // the ends of the present leg
    double enter, leave;       // the part of it that is in the present zone
    uint32_t work;             // that the zone has taken
    bool failed;
} layer;

// Narrows the stretch to the left of the line from `a` to `b`.
static void clip(const layer *l, bwi_point a, bwi_point b, bwi_stretch *stretch) {
    int64_t from = bwi_side(a, b, l->from->place.at), to = bwi_side(a, b, l->to->place.at);
    if (from >= 0 && to >= 0) return;
    double crossing = from < 0 && to < 0 ? 2 : (double)from / (double)(from - to);
    if (from < 0) {
        stretch->enter = BWI_MAX(stretch->enter, crossing);
    } else {
        stretch->leave = BWI_MIN(stretch->leave, crossing);
    }
}

static void keep_if_crossed(layer *l, bwi_stretch stretch) {
    l->work++;
    if (stretch.leave > stretch.enter) l->failed |= !BWI_PUSH(l->allocator, &l->surface->stretches, stretch);
}

static void clip_exported(layer *l, uint32_t polygon) {
    const bw_polygons *polygons = &l->mesh->polygons;
    bwi_stretch stretch = {l->enter, l->leave, polygon, 0};
    uint32_t first = polygons->starts[polygon], end = polygons->starts[polygon + 1];
    for (uint32_t c = first, previous = end - 1; c < end; previous = c++) {
        clip(l, bwi_exported_corner(l->mesh, c), bwi_exported_corner(l->mesh, previous), &stretch);
    }
    keep_if_crossed(l, stretch);
}

static void clip_triangle(layer *l, const bwi_tile *tile, uint32_t polygon, uint32_t i) {
    bwi_triangle triangle = bwi_surface_triangle(tile, polygon, i);
    bwi_point p[3];
    for (int k = 0; k < 3; k++) p[k] = tile->vertices[triangle.vertices[k]].at;
    if (bwi_side(p[0], p[1], p[2]) <= 0) return;
    bwi_stretch stretch = {l->enter, l->leave, polygon, i};
    for (int k = 0; k < 3; k++) clip(l, p[k], p[(k + 1) % 3], &stretch);
    keep_if_crossed(l, stretch);
}

// Puts `keys` in the order in which the leg meets the stretches. Of two that share an edge along it, one is dropped.
static uint32_t order_stretches(layer *l) {
    bwi_surface *surface = l->surface;
    const bwi_stretch *stretches = surface->stretches.items;
    uint32_t count = surface->stretches.count, kept = 0;
    surface->stretches.count = 0;
    l->failed |= !BWI_RESERVE(l->allocator, &surface->keys, 2 * (size_t)count);
    if (l->failed || count == 0) return 0;
    uint64_t *keys = surface->keys.items;
    for (uint32_t i = 0; i < count; i++) keys[i] = bwi_key((uint32_t)(stretches[i].enter * UINT32_MAX), i);
    bwi_sort(keys, keys + count, count);
    double covered = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bwi_stretch *stretch = &stretches[(uint32_t)keys[i]];
        if (stretch->leave <= BWI_MAX(covered, stretch->enter) + NEGLIGIBLE) continue;
        covered = stretch->leave;
        keys[kept++] = (uint32_t)keys[i];
    }
    return kept;
}

static void add_to_corridor(layer *l, uint32_t polygon) {
    bwi_indices *corridor = &l->surface->corridor;
    if (corridor->count && corridor->items[corridor->count - 1] == polygon) return;
    l->failed |= !BWI_PUSH(l->allocator, corridor, polygon);
}

static void list_polygons(layer *l, const bwi_zone *zone) {
    for (uint32_t m = 0; m < zone->member_count; m++) {
        const bwi_polygon_link *link = &l->mesh->tiles[zone->tile].links[l->mesh->members[zone->first_member + m]];
        for (uint32_t i = 0; i < link->export_count; i++) clip_exported(l, link->first_export + i);
    }
    for (uint32_t i = 0, count = order_stretches(l); i < count; i++) {
        add_to_corridor(l, l->surface->stretches.items[l->surface->keys.items[i]].polygon);
    }
}

// Whether the line from `a` to `c` passes near enough to `b`, and to all that was left out before it.
static bool can_leave_out(const layer *l, bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    bwi_surface *s = l->surface;
    double tolerance = BWI_MAX(l->wanted->surface_tolerance, 2 * l->mesh->settings.lattice.step);
    double to_b = bwi_plan_distance(a, b), to_c = bwi_plan_distance(a, c);
    if (to_b == 0 || to_c == 0) return fabs(b.y - a.y) <= tolerance;
    s->lowest_slope = BWI_MAX(s->lowest_slope, (b.y - tolerance - a.y) / to_b);
    s->steepest_slope = BWI_MIN(s->steepest_slope, (b.y + tolerance - a.y) / to_b);
    double slope = (c.y - a.y) / to_c;
    return slope >= s->lowest_slope && slope <= s->steepest_slope;
}

// Adds a point of the present leg, in place of the one before if that is not needed.
static void add_point(layer *l, bw_vec3 point) {
    bwi_surface *s = l->surface;
    uint32_t count = s->points.count;
    if (count > s->fixed_count && can_leave_out(l, s->points.items[count - 2], s->points.items[count - 1], point)) {
        s->points.count--;
    } else {
        s->lowest_slope = -INFINITY;
        s->steepest_slope = INFINITY;
    }
    l->failed |= !BWI_PUSH(l->allocator, &s->points, point);
}

// Adds the ends of a stretch. The first is only needed after a step: otherwise it is where the last stretch ended.
static void add_stretch(layer *l, double enter, double enter_y, double leave, double leave_y) {
    const bwi_points3 *points = &l->surface->points;
    bw_vec3 first = bwi_between(l->from->position, l->to->position, enter);
    bw_vec3 last = bwi_between(l->from->position, l->to->position, leave);
    double step = l->mesh->settings.agent_max_climb / 8 + 16 * l->mesh->settings.lattice.step;
    if (fabs(enter_y - points->items[points->count - 1].y) > step) add_point(l, (bw_vec3){first.x, enter_y, first.z});
    if (leave < 1) add_point(l, (bw_vec3){last.x, leave_y, last.z});
}

static double height_along(const layer *l, const bwi_tile *tile, const bwi_stretch *stretch, double fraction) {
    bwi_point a = l->from->place.at, along = bwi_minus(l->to->place.at, a);
    return bwi_triangle_height(tile, bwi_surface_triangle(tile, stretch->polygon, stretch->triangle),
                               a.x + along.x * fraction, a.z + along.z * fraction);
}

static void list_slopes(layer *l, const bwi_zone *zone) {
    if (zone->low_y == zone->high_y) {
        add_stretch(l, l->enter, zone->low_y, l->leave, zone->low_y);
        return;
    }
    const bwi_tile *tile = l->mesh->tiles[zone->tile].data;
    for (uint32_t m = 0; m < zone->member_count; m++) {
        uint32_t polygon = l->mesh->members[zone->first_member + m];
        for (uint32_t i = 0, count = bwi_surface_count(tile, polygon); i < count; i++)
            clip_triangle(l, tile, polygon, i);
    }
    for (uint32_t i = 0, count = order_stretches(l); i < count; i++) {
        const bwi_stretch *s = &l->surface->stretches.items[l->surface->keys.items[i]];
        add_stretch(l, s->enter, height_along(l, tile, s, s->enter), s->leave, height_along(l, tile, s, s->leave));
    }
}

static bool has_tag_already(const bwi_surface *s, uint32_t tag) {
    return s->tags.count && s->tags.items[s->tags.count - 1].tag == tag;
}

static void add_tag(layer *l, uint32_t tag, double fraction, double y) {
    bwi_surface *s = l->surface;
    if (has_tag_already(s, tag)) return;
    bw_vec3 at = bwi_between(l->from->position, l->to->position, fraction);
    double distance = s->distance + bwi_plan_distance(l->from->position, at);
    l->failed |=
        !BWI_PUSH(l->allocator, &s->tags, (bw_path_tag){tag, l->from->segment, distance, {at.x, y, at.z}, {0}});
}

// A stretch along an edge belongs to the cheaper side; of equals, to the tag that the path has already, or the lower.
static uint32_t tag_between(const layer *l, uint32_t own, uint32_t other) {
    double own_cost = bwi_tag_cost(l->rules, own), other_cost = bwi_tag_cost(l->rules, other);
    if (own_cost != other_cost) return own_cost < other_cost ? own : other;
    const bwi_surface *s = l->surface;
    uint32_t last = s->tags.count ? s->tags.items[s->tags.count - 1].tag : BW_NONE;
    return last == other || last == own ? last : BWI_MIN(other, own);
}

// The tag of the leg from `enter` on, and in `*leave` where that may next change.
static uint32_t tag_from(const layer *l, const bwi_zone *zone, double enter, double *leave) {
    const bw_mesh *mesh = l->mesh;
    bwi_point a = l->from->place.at, b = l->to->place.at, along = bwi_minus(b, a);
    *leave = l->leave;
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        const bwi_edge *edge = &mesh->edges[e];
        if (bwi_side(a, b, edge->from) || bwi_side(a, b, bwi_edge_end(mesh, e)) || bwi_same(a, b)) continue;
        double first = (double)bwi_dot(bwi_minus(edge->from, a), along) / (double)bwi_dot(along, along);
        double second = (double)bwi_dot(bwi_minus(bwi_edge_end(mesh, e), a), along) / (double)bwi_dot(along, along);
        if (BWI_MIN(first, second) > enter || BWI_MAX(first, second) <= enter) continue;
        *leave = BWI_MIN(l->leave, BWI_MAX(first, second));
        if (edge->twin != BW_NONE) return tag_between(l, zone->tag, mesh->zones[mesh->edges[edge->twin].zone].tag);
    }
    return zone->tag;
}

static void list_tags(layer *l, uint32_t zone) {
    bwi_surface *s = l->surface;
    double leave = l->enter;
    while (leave < l->leave) {
        double enter = leave;
        uint32_t tag = tag_from(l, &l->mesh->zones[zone], enter, &leave);
        double length = (leave - enter) * bwi_plan_distance(l->from->position, l->to->position);
        double cost = bwi_tag_cost(l->rules, tag);
        if (cost < INFINITY) s->cost += length * cost;
        // A bend on a border is rounded to the lattice, which may leave a sliver on its wrong side.
        if (length <= 4 * l->mesh->settings.lattice.step || has_tag_already(s, tag)) continue;
        bw_vec3 at = bwi_between(l->from->position, l->to->position, enter);
        add_tag(l, tag, enter, enter == 0 ? at.y : bwi_height(l->mesh, bwi_place_in_zone(l->mesh, zone, at), NULL));
    }
}

static bool arrives(const bw_mesh *mesh, bwi_walk walk, uint32_t zone, uint32_t *end_zone, uint32_t *work) {
    while (bwi_walk_on(mesh, &walk)) bwi_spend(work, 1);
    *end_zone = walk.zone;
    return walk.wall == BW_NONE && bwi_walk_arrives(mesh, walk, zone);
}

bool bwi_find_walk(const bw_mesh *mesh, bwi_walk *walk, uint32_t zone, uint32_t *end_zone, uint32_t *work) {
    if (arrives(mesh, *walk, zone, end_zone, work)) return true;
    bwi_place from = {walk->from, walk->zone};
    for (bwi_around a = bwi_around_first(mesh, from); a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        if (walk->rules && mesh->zones[a.zone].tag != mesh->zones[from.zone].tag) continue; // a step unchecked
        walk->zone = a.zone;
        for (int side = 0; side < 2; side++) {
            walk->keeps_left = side;
            if (arrives(mesh, *walk, zone, end_zone, work)) return true;
        }
    }
    return false;
}

// From the tip of a wall without thickness, a leg along that wall may run on either side. It takes the cheaper.
static bwi_place start_of_leg(const layer *l) {
    const bw_mesh *mesh = l->mesh;
    bwi_place from = l->from->place;
    if (!l->rules) return from;
    bwi_point direction = bwi_minus(l->to->place.at, from.at);
    double least = INFINITY;
    for (bwi_around a = bwi_around_first(mesh, from); a.is_on_vertex && a.zone != BW_NONE; bwi_around_next(mesh, &a)) {
        double cost = bwi_zone_cost(mesh, l->rules, a.zone);
        if (cost >= least || !bwi_opens_towards(mesh, a.edge, direction)) continue;
        least = cost;
        from.zone = a.zone;
    }
    return from;
}

// Returns whether the leg goes on.
static bool lay_zone(layer *l) {
    bwi_walk *walk = &l->surface->walk;
    uint32_t zone = walk->zone;
    l->enter = walk->fraction;
    bool goes_on = bwi_walk_on(l->mesh, walk);
    l->leave = walk->fraction;
    if (l->leave <= l->enter) return goes_on;
    if (l->wanted->want_corridor) list_polygons(l, &l->mesh->zones[zone]);
    if (l->wanted->want_surface) list_slopes(l, &l->mesh->zones[zone]);
    if (l->wanted->want_tags || l->rules) list_tags(l, zone);
    return goes_on;
}

static void lay_on(layer *l, uint32_t *work) {
    bwi_surface *s = l->surface;
    if (!s->is_walking) {
        if (s->leg == 0) add_point(l, l->from->position);
        s->fixed_count = s->points.count;
        if (l->from->link) add_tag(l, l->from->link->tag, 0, l->from->position.y);
        s->is_walking = !l->from->link && l->from->place.zone != BW_NONE;
        if (s->is_walking) {
            s->walk = bwi_walk_begin(start_of_leg(l), l->to->place.at);
            bwi_find_walk(l->mesh, &s->walk, l->to->place.zone, &(uint32_t){0}, work);
        }
    }
    s->is_walking = s->is_walking && !l->failed && lay_zone(l);
    if (s->is_walking || l->failed) return;
    add_point(l, l->to->position);
    s->distance += bwi_plan_distance(l->from->position, l->to->position);
    s->leg++;
}

// A path without length still stands on something.
static void lay_standing(layer *l) {
    const bwi_surface *s = l->surface;
    l->from = l->to = &s->marks.items[0];
    if (l->from->place.zone == BW_NONE) return;
    const bwi_zone *zone = &l->mesh->zones[l->from->place.zone];
    l->enter = 0;
    l->leave = 1;
    if (l->wanted->want_corridor && s->corridor.count == 0) list_polygons(l, zone);
    if (s->tags.count == 0) add_tag(l, zone->tag, 0, l->from->position.y);
}

void bwi_begin_laying(bwi_surface *s) {
    s->points.count = s->corridor.count = s->tags.count = s->stretches.count = s->leg = s->fixed_count = 0;
    s->cost = s->distance = 0;
    s->is_walking = false;
}

bwi_laying_status bwi_advance_laying(bwi_laying laying, bwi_surface *s, uint32_t *work) {
    layer l = {.mesh = laying.mesh,
               .allocator = laying.allocator,
               .wanted = laying.wanted,
               .rules = laying.rules,
               .surface = s};
    while (s->leg + 1 < s->marks.count && !l.failed) {
        if (*work == 0) return BWI_STILL_LAYING;
        l.from = &s->marks.items[s->leg];
        l.to = l.from + 1;
        l.work = 1;
        lay_on(&l, work);
        bwi_spend(work, l.work);
    }
    if (!l.failed) lay_standing(&l);
    if (l.failed) return BWI_LAYING_NO_MEMORY;
    if (s->tags.count) s->tags.items[0] = (bw_path_tag){s->tags.items[0].tag, 0, 0, s->marks.items[0].position, {0}};
    return BWI_LAID;
}

void bwi_surface_release(bwi_surface *s, const bw_allocator *allocator) {
    void *blocks[] = {s->marks.items, s->points.items,    s->corridor.items,
                      s->tags.items,  s->stretches.items, s->keys.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
}
