#include "path/surface.h"

#include "base/sort.h"
#include "geom/space.h"
#include "mesh/walk.h"

// A stretch shorter than this fraction of its leg is rounding.
#define NEGLIGIBLE 1e-12

typedef struct layer {
    const bw_mesh *mesh;
    const bw_allocator *allocator;
    const bw_path_def *wanted;
    bwi_surface *surface;
    bwi_location from, to; // the ends of the present leg
    double enter, leave;   // the part of it that is in the present zone
    uint32_t fixed_count;  // of the points; those after may be merged into a straight stretch
    bool failed;
} layer;

// Narrows the stretch to the left of the line from `a` to `b`.
static void clip(const layer *l, bwi_point a, bwi_point b, bwi_stretch *stretch) {
    int64_t from = bwi_side(a, b, l->from.place.at), to = bwi_side(a, b, l->to.place.at);
    if (from >= 0 && to >= 0) return;
    double crossing = from < 0 && to < 0 ? 2 : (double)from / (double)(from - to);
    if (from < 0) {
        stretch->enter = BWI_MAX(stretch->enter, crossing);
    } else {
        stretch->leave = BWI_MIN(stretch->leave, crossing);
    }
}

static void keep_if_crossed(layer *l, bwi_stretch stretch) {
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

// Adds a point of the present leg. The one before goes if the slope does not change there.
static void add_point(layer *l, bw_vec3 point) {
    bwi_points3 *points = &l->surface->points;
    if (points->count > l->fixed_count) {
        bw_vec3 a = points->items[points->count - 2], b = points->items[points->count - 1];
        double whole = bwi_plan_distance(a, point);
        double sag = (b.y - a.y) * whole - (point.y - a.y) * bwi_plan_distance(a, b);
        if (fabs(sag) <= 2 * l->mesh->settings.lattice.step * whole) points->count--;
    }
    l->failed |= !BWI_PUSH(l->allocator, points, point);
}

// Adds the ends of a stretch. The first is only needed after a step: otherwise it is where the last stretch ended.
static void add_stretch(layer *l, double enter, double enter_y, double leave, double leave_y) {
    const bwi_points3 *points = &l->surface->points;
    bw_vec3 first = bwi_between(l->from.position, l->to.position, enter);
    bw_vec3 last = bwi_between(l->from.position, l->to.position, leave);
    double step = l->mesh->settings.agent_max_climb / 8 + 16 * l->mesh->settings.lattice.step;
    if (fabs(enter_y - points->items[points->count - 1].y) > step) add_point(l, (bw_vec3){first.x, enter_y, first.z});
    if (leave < 1) add_point(l, (bw_vec3){last.x, leave_y, last.z});
}

static double height_along(const layer *l, const bwi_tile *tile, const bwi_stretch *stretch, double fraction) {
    bwi_point a = l->from.place.at, along = bwi_minus(l->to.place.at, a);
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

// From a pole, or past one, a straight line can lead to several floors. This finds the walk that leads to the right
// one.
static bwi_walk find_walk(const layer *l) {
    bwi_walk walk = bwi_walk_begin(l->from.place, l->to.place.at);
    if (bwi_walk_arrives(l->mesh, walk, l->to.place.zone)) return walk;
    for (bwi_around a = bwi_around_first(l->mesh, l->from.place); a.zone != BW_NONE; bwi_around_next(l->mesh, &a)) {
        walk.zone = a.zone;
        for (int side = 0; side < 2; side++) {
            walk.keeps_left = side;
            if (bwi_walk_arrives(l->mesh, walk, l->to.place.zone)) return walk;
        }
    }
    return walk;
}

static void lay_leg(layer *l) {
    l->fixed_count = l->surface->points.count;
    bwi_walk walk = find_walk(l);
    for (bool goes_on = true; goes_on && !l->failed;) {
        const bwi_zone *zone = &l->mesh->zones[walk.zone];
        l->enter = walk.fraction;
        goes_on = bwi_walk_on(l->mesh, &walk);
        l->leave = walk.fraction;
        if (l->leave <= l->enter) continue;
        if (l->wanted->want_corridor) list_polygons(l, zone);
        if (l->wanted->want_surface) list_slopes(l, zone);
    }
    if (!l->failed) add_point(l, l->to.position);
}

bool bwi_lay_route(const bw_mesh *mesh, const bw_allocator *allocator, const bwi_location ends[2], bwi_route route,
                   const bw_path_def *wanted, bwi_surface *surface) {
    layer l = {.mesh = mesh, .allocator = allocator, .wanted = wanted, .surface = surface, .to = ends[0]};
    surface->points.count = surface->corridor.count = surface->stretches.count = 0;
    add_point(&l, ends[0].position);
    for (uint32_t i = 0; i <= route.waypoint_count && !l.failed; i++) {
        l.from = l.to;
        l.to = ends[1];
        if (i < route.waypoint_count) {
            l.to.place = bwi_waypoint_place(mesh, route.waypoints[i]);
            l.to.position = bwi_waypoint_position(mesh, route.waypoints[i]);
        }
        lay_leg(&l);
    }
    if (wanted->want_corridor && surface->corridor.count == 0) { // the path has no length
        l.from = l.to = ends[0];
        l.enter = 0;
        l.leave = 1;
        list_polygons(&l, &mesh->zones[ends[0].place.zone]);
    }
    return !l.failed;
}

void bwi_surface_release(bwi_surface *surface, const bw_allocator *allocator) {
    bwi_release(allocator, surface->points.items);
    bwi_release(allocator, surface->corridor.items);
    bwi_release(allocator, surface->stretches.items);
    bwi_release(allocator, surface->keys.items);
}
