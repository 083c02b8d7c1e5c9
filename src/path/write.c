// Writing a trip out as the query's path.
#include "path/query.h"

#include "geom/space.h"

// A pole counts: seen from above, a path may go straight past one that it really winds right round.
static inline bool bends_at(const bw_mesh *mesh, bwi_point before, const bwi_waypoint *w, bwi_point after) {
    if (bwi_side(before, w->at, after) != 0) return true;
    bool is_pole = w->vertex != BW_NONE && mesh->vertices[w->vertex].kind == BWI_POLE;
    int64_t onward = bwi_dot(bwi_minus(w->at, before), bwi_minus(after, w->at));
    return onward < 0 || (onward > 0 && is_pole);
}

// Both arrays have room. The leg's first point is there already.
static void write_leg(bw_query *query, const bwi_leg *leg, bool wants_marks) {
    const bw_mesh *mesh = query->mesh;
    bwi_pathing *p = &query->pathing;
    bwi_mark *marks = p->surface.marks.items;
    bwi_point before = leg->from.place.at;
    for (uint32_t i = 0; i < leg->route.waypoint_count; i++) {
        const bwi_waypoint *w = &leg->route.waypoints[i];
        bw_vec3 position = bwi_waypoint_position(mesh, *w);
        if (bends_at(mesh, before, w, i + 1 < leg->route.waypoint_count ? w[1].at : leg->to.place.at)) {
            p->points.items[p->points.count++] = position;
            before = w->at;
        }
        if (!wants_marks) continue;
        marks[p->surface.marks.count++] = (bwi_mark){bwi_waypoint_place(mesh, *w), position, p->points.count - 1, NULL};
    }
    p->points.items[p->points.count++] = leg->to.position;
    if (!wants_marks) return;
    marks[p->surface.marks.count++] = (bwi_mark){leg->to.place, leg->to.position, p->points.count - 1, NULL};
}

static bool write_link(bw_query *query, const bwi_leg *leg, bool wants_marks) {
    bwi_pathing *p = &query->pathing;
    const bw_link *link = &query->mesh->graph->links[leg->link];
    if (wants_marks) p->surface.marks.items[p->surface.marks.count - 1].link = link;
    bw_path_link crossed = {link->id, p->points.count - 1, link->tag, link->data, leg->is_reversed, {0}};
    return BWI_PUSH(&query->def.allocator, &p->links, crossed);
}

// A stop at the very end of a link is joined to it by a leg that would only repeat a point.
static bool is_empty(const bwi_leg *leg) {
    return leg->link == BW_NONE && leg->route.waypoint_count == 0 && bwi_same(leg->from.place.at, leg->to.place.at);
}

static bool write_legs(bw_query *query, const bwi_trip *trip) {
    bwi_pathing *p = &query->pathing;
    bool wants_marks = bwi_wants_laying(&p->def);
    size_t most = 1;
    for (uint32_t i = 0; i < trip->leg_count; i++) most += (size_t)trip->legs[i].route.waypoint_count + 1;
    p->points.count = p->links.count = p->surface.marks.count = 0;
    if (!BWI_RESERVE(&query->def.allocator, &p->points, most)) return false;
    if (wants_marks && !BWI_RESERVE(&query->def.allocator, &p->surface.marks, most)) return false;
    const bwi_stop *start = &trip->legs[0].from;
    p->points.items[p->points.count++] = start->position;
    if (wants_marks)
        p->surface.marks.items[p->surface.marks.count++] = (bwi_mark){start->place, start->position, 0, NULL};
    for (const bwi_leg *leg = trip->legs; leg < trip->legs + trip->leg_count; leg++) {
        if (trip->leg_count > 1 && is_empty(leg)) continue;
        if (leg->link != BW_NONE && !write_link(query, leg, wants_marks)) return false;
        write_leg(query, leg, wants_marks);
    }
    return true;
}

static const bw_path *publish(bwi_pathing *p, bw_path_status status, bool is_to_be_laid) {
    bw_path *path = &p->path;
    p->outcome = status;
    p->stage = BWI_LAYING;
    path->status = is_to_be_laid ? BW_PATH_IN_PROGRESS : status;
    if (is_to_be_laid) bwi_begin_laying(&p->surface);
    if (!p->def.want_points) return path;
    path->points = p->points.items;
    path->point_count = p->points.count;
    path->links = p->links.count ? p->links.items : NULL;
    path->link_count = p->links.count;
    return path;
}

static double length_of(const bwi_points3 *points) {
    double length = 0;
    for (uint32_t i = 1; i < points->count; i++) length += bwi_plan_distance(points->items[i - 1], points->items[i]);
    return length;
}

const bw_path *bwi_write_trip(bw_query *query, const bwi_trip *trip, bw_path_status status) {
    bwi_pathing *p = &query->pathing;
    double step = query->mesh->settings.lattice.step;
    p->trip = *trip;
    bwi_end_path(query, status);
    bool is_to_be_laid = bwi_wants_laying(&p->def);
    if ((p->def.want_points || is_to_be_laid) && !write_legs(query, trip)) return bwi_path_out_of_memory(query);
    p->path.length = p->def.want_points ? length_of(&p->points) : trip->length * step;
    p->path.cost = trip->cost == trip->length ? p->path.length : trip->cost * step;
    p->path.is_exact = trip->is_exact;
    p->path.was_bounded = trip->was_bounded;
    p->is_costed_by_laying = false;
    return publish(p, status, is_to_be_laid);
}

const bw_path *bwi_write_route(bw_query *query, const bwi_location ends[2], const bwi_indices *corners, double steps) {
    const bw_mesh *mesh = query->mesh;
    bwi_pathing *p = &query->pathing;
    bw_path *path = &p->path;
    path->status = BW_PATH_COMPLETE;
    path->is_exact = true;
    path->cost = path->length = steps * mesh->settings.lattice.step;
    if (!p->def.want_points) return path;

    p->points.count = 0;
    if (!BWI_RESERVE(&query->def.allocator, &p->points, (size_t)corners->count + 2))
        return bwi_path_out_of_memory(query);
    bw_vec3 *point = p->points.items;
    *point = ends[0].position;
    bwi_point before = ends[0].place.at;
    double length = 0;
    for (uint32_t i = 0, count = corners->count; i < count; i++) {
        uint32_t vertex = corners->items[i];
        bwi_point at = mesh->vertices[vertex].at;
        bwi_point after = i + 1 < count ? mesh->vertices[corners->items[i + 1]].at : ends[1].place.at;
        if (!bends_at(mesh, before, &(bwi_waypoint){at, BW_NONE, vertex, BW_NONE}, after)) continue;
        before = at;
        *++point = bwi_vertex_position(mesh, vertex);
        length += bwi_plan_distance(point[-1], *point);
    }
    *++point = ends[1].position;
    path->cost = path->length = length + bwi_plan_distance(point[-1], *point);
    path->points = p->points.items;
    path->point_count = (uint32_t)(point + 1 - p->points.items);
    return path;
}

const bw_path *bwi_write_marks(bw_query *query) {
    bwi_pathing *p = &query->pathing;
    bwi_end_path(query, BW_PATH_COMPLETE);
    p->links.count = 0;
    p->path.cost = p->path.length = length_of(&p->points);
    p->is_costed_by_laying = p->options.rules;
    return publish(p, BW_PATH_COMPLETE, bwi_wants_laying(&p->def) || p->is_costed_by_laying);
}

void bwi_lay_path(bw_query *query, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    const bwi_surface *s = &p->surface;
    bwi_laying laying = {query->mesh, &query->def.allocator, &p->def, p->options.rules};
    bwi_laying_status status = bwi_advance_laying(laying, &p->surface, work);
    if (status == BWI_LAYING_NO_MEMORY) bwi_path_out_of_memory(query);
    if (status != BWI_LAID) return;
    bw_path *path = &p->path;
    path->status = p->outcome;
    if (p->is_costed_by_laying) path->cost = s->cost;
    if (p->def.want_corridor) {
        path->corridor = s->corridor.items;
        path->corridor_count = s->corridor.count;
    }
    if (p->def.want_tags) {
        path->tags = s->tags.items;
        path->tag_count = s->tags.count;
    }
    if (!p->def.want_surface) return;
    const bw_vec3 *points = path->surface_points = s->points.items;
    path->surface_point_count = s->points.count;
    for (uint32_t i = 1; i < s->points.count; i++)
        path->length_3d += sqrt(bwi_squared_distance3(points[i - 1], points[i]));
}
