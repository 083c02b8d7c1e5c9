#include "crowd/corners.h"

#include "crowd/ground.h"
#include "geom/space.h"

enum {
    SPARE_CORNERS = 3, // so that finding the way back seldom has to allocate
};

bool bwi_reserve_corners(const bw_allocator *allocator, bwi_journey *journey, size_t count) {
    if (journey->corners.items && count <= journey->corners.capacity) return true;
    return BWI_RESERVE(allocator, &journey->corners, count + SPARE_CORNERS) && journey->corners.items;
}

// The corner of the mesh's border that is at a place, or NULL.
static const bwi_vertex *wall_corner_at(const bw_mesh *mesh, bwi_place place) {
    if (place.zone == BW_NONE) return NULL;
    const bwi_zone *zone = &mesh->zones[place.zone];
    for (const bwi_edge *edge = mesh->edges + zone->first_edge, *end = edge + zone->edge_count; edge < end; edge++) {
        const bwi_vertex *vertex = &mesh->vertices[edge->vertex];
        if (bwi_same(edge->from, place.at)) return vertex->kind >= BWI_CORNER ? vertex : NULL;
    }
    return NULL;
}

bwi_corner bwi_corner_at(const bw_mesh *ground, bwi_pin pin) {
    return (bwi_corner){.pin = pin, .kind = wall_corner_at(ground, pin.place) ? BWI_AT_WALL : BWI_IN_THE_OPEN};
}

bwi_corner bwi_corner_at_vertex(const bw_mesh *ground, uint32_t vertex, const bw_link *link, bool is_reversed) {
    const bwi_graph_node *node = &ground->graph->nodes[vertex];
    bw_vec3 position = node->shown.position;
    bwi_pin pin =
        node->shown.is_stitched ? bwi_pin_at(ground, node->place, position) : bwi_pin_in_air(ground, position);
    return (bwi_corner){pin, link ? link->id : (bw_link_id){0}, BWI_AT_VERTEX, .is_reversed = is_reversed,
                        .is_aloft = !node->shown.is_stitched};
}

size_t bwi_count_trip_corners(const bwi_trip *trip) {
    size_t count = 0;
    for (const bwi_leg *leg = trip->legs; leg < trip->legs + trip->leg_count; leg++) {
        count += leg->link == BW_NONE ? leg->route.waypoint_count : 2;
    }
    return count;
}

// Which zone an inner vertex names depends on the edits that went before.
static bwi_place in_first_zone(const bw_mesh *mesh, bwi_place place) {
    for (bwi_around side = bwi_around_first(mesh, place); side.zone != BW_NONE; bwi_around_next(mesh, &side)) {
        if (bwi_zone_rank(mesh, side.zone) < bwi_zone_rank(mesh, place.zone)) place.zone = side.zone;
    }
    return place;
}

static bwi_corner corner_of_waypoint(const bw_mesh *mesh, const bwi_leg *leg, uint32_t index) {
    const bwi_waypoint *waypoint = &leg->route.waypoints[index];
    bwi_place place = bwi_waypoint_place(mesh, *waypoint);
    if (waypoint->vertex == BW_NONE)
        return (bwi_corner){.pin = bwi_pin_on_surface(mesh, place), .kind = BWI_IN_THE_OPEN};
    if (mesh->vertices[waypoint->vertex].kind == BWI_INNER) place = in_first_zone(mesh, place);
    bwi_pin pin = bwi_pin_at(mesh, place, bwi_vertex_position(mesh, waypoint->vertex));
    if (mesh->vertices[waypoint->vertex].kind >= BWI_CORNER) return (bwi_corner){.pin = pin, .kind = BWI_AT_WALL};
    bwi_point before = index ? waypoint[-1].at : leg->from.place.at;
    bwi_point after = index + 1 < leg->route.waypoint_count ? waypoint[1].at : leg->to.place.at;
    return (bwi_corner){.pin = pin, .kind = BWI_AT_BORDER, .turns_left = bwi_side(before, place.at, after) > 0};
}

void bwi_prepend_trip(const bw_mesh *ground, const bwi_trip *trip, bwi_journey *journey) {
    bwi_corners *path = &journey->corners;
    for (uint32_t i = trip->leg_count; i-- > 0;) {
        const bwi_leg *leg = &trip->legs[i];
        if (leg->link == BW_NONE) {
            for (uint32_t j = leg->route.waypoint_count; j-- > 0;)
                path->items[path->count++] = corner_of_waypoint(ground, leg, j);
            continue;
        }
        bool is_last_link = i + 1 == trip->leg_count || leg[1].link == BW_NONE;
        if (is_last_link) path->items[path->count++] = bwi_corner_at_vertex(ground, leg->to.vertex, NULL, false);
        const bw_link *link = &ground->graph->links[leg->link];
        path->items[path->count++] = bwi_corner_at_vertex(ground, leg->from.vertex, link, leg->is_reversed);
        journey->has_links = true;
    }
}

bool bwi_may_be_rerouted(const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    if (agent->footing != BWI_ON_GROUND || !bwi_is_travelling(agent) || journey->is_cut || journey->is_given)
        return false;
    for (uint32_t i = 0; i < journey->corners.count; i++) {
        if (journey->corners.items[i].kind == BWI_AT_VERTEX || journey->corners.items[i].is_check_point) return false;
    }
    return true;
}

// ---- Heading for the next

static bwi_vec direction_of(bwi_point offset) {
    return bwi_vec_unit((bwi_vec){(float)offset.x, (float)offset.z});
}

// Points into the solid wedge between a corner's two walls. Each is turned inwards first, or at a corner that is all
// but straight their sum would be only rounding.
static bwi_vec into_wedge(const bwi_vertex *vertex) {
    return bwi_vec_plus(bwi_vec_turned(direction_of(vertex->ahead), 1, -1),
                        bwi_vec_turned(direction_of(vertex->behind), 1, 1));
}

// How much of the way from a corner to `offset` is free. The corner's own zone may be on the wrong side of a border.
static double free_share(const bwi_agent *agent, const bwi_corner *corner, bwi_vec offset) {
    const bw_mesh *mesh = agent->ground;
    const bwi_bend *bend = &agent->journey.bend;
    double dearest = BWI_MAX(bend->dearest, bend->next_dearest) * (1 + 1e-6);
    bwi_place from = corner->pin.place;
    if (agent->rules) {
        bwi_around side = bwi_around_first(mesh, from);
        while (side.zone != BW_NONE && bwi_zone_cost(mesh, agent->rules, side.zone) > dearest)
            bwi_around_next(mesh, &side);
        if (side.zone != BW_NONE) from.zone = side.zone;
    }
    bwi_walk walk = bwi_walk_under(from, bwi_point_near(mesh, corner->pin.position, offset), agent->rules, dearest);
    while (bwi_walk_on(mesh, &walk)) continue;
    return walk.fraction;
}

// Its size, or less where there is not twice that much room straight out from each of the corner's walls.
static float berth_at(const bwi_agent *agent, const bwi_corner *corner, bwi_vec ahead, bwi_vec behind) {
    // The probes lean a little along their walls, so that they do not graze the corner opposite.
    float wanted = bwi_size_of(agent);
    double first = free_share(agent, corner, bwi_vec_turned(ahead, 0.1F * wanted, 2 * wanted));
    double second = free_share(agent, corner, bwi_vec_turned(behind, 0.1F * wanted, -2 * wanted));
    double share = BWI_MIN(first, second);
    return wanted * (float)BWI_MAX(share * share, 0.02);
}

// The side on which one who goes this way has what the corner goes round. It is 0 for a point that has to be reached.
static float side_of(const bwi_corner *corner, const bwi_vertex *wall, bwi_vec way) {
    if (corner->is_check_point || corner->kind > BWI_AT_BORDER || corner->pin.place.zone == BW_NONE) return 0;
    if (corner->kind == BWI_AT_BORDER) return corner->turns_left ? 1 : -1;
    if (!wall) return 0;
    return bwi_vec_cross(way, into_wedge(wall)) >= 0 ? 1 : -1;
}

static void approach_corner(bwi_agent *agent, const bwi_corner *corner) {
    bwi_journey *journey = &agent->journey;
    bwi_bend *bend = &journey->bend;
    bend->at = corner->pin.position;
    bend->onward = bwi_vec_between(bend->at, bwi_point_of(journey, journey->corners.count - 1)->position);
    bwi_vec in = bwi_vec_unit(bwi_vec_between(agent->position, bend->at)), out = bwi_vec_unit(bend->onward);
    const bwi_vertex *wall = wall_corner_at(agent->ground, corner->pin.place);
    bend->side = side_of(corner, wall, bwi_vec_plus(in, out));
    if (journey->corners.count > 1)
        bend->next_side = side_of(corner - 1, wall_corner_at(agent->ground, corner[-1].pin.place), out);
    if (bend->side == 0) return;
    if (corner->kind == BWI_AT_WALL) {
        bend->berth = berth_at(agent, corner, direction_of(wall->ahead), direction_of(wall->behind));
        return;
    }
    // The legs of the path stand in for walls.
    bwi_vec back = bwi_vec_times(in, -1);
    bend->berth = corner->turns_left ? berth_at(agent, corner, back, out) : berth_at(agent, corner, out, back);
}

static float dearest_on(const bwi_agent *agent, bwi_place from, const bwi_pin *to) {
    double dearest = from.zone == BW_NONE ? 0 : bwi_dearest_on_leg(agent, from, to->place);
    return (float)BWI_MIN(dearest, BWI_ANY_COST);
}

static void weigh_ground(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    const bwi_corner *corner = bwi_next_corner(journey);
    uint32_t count = journey->corners.count;
    if (agent->footing == BWI_ON_GROUND)
        journey->bend.dearest = dearest_on(agent, agent->place, bwi_point_of(journey, count));
    if (!corner || corner->link.generation) return;
    journey->bend.next_dearest = dearest_on(agent, corner->pin.place, bwi_point_of(journey, count - 1));
}

double bwi_bound_path(bwi_journey *journey) {
    double steps = 0;
    bwi_point after = journey->end.place.at;
    journey->bounds = (bwi_box){after, after};
    bwi_box_add(&journey->bounds, journey->goal.place.at);
    for (uint32_t i = 0; i < journey->corners.count; i++) {
        bwi_point at = journey->corners.items[i].pin.place.at;
        steps += bwi_distance(after, at);
        bwi_box_add(&journey->bounds, at);
        after = at;
    }
    return steps;
}

float bwi_dearest_on_path(const bwi_agent *agent) {
    const bwi_journey *journey = &agent->journey;
    float dearest = journey->bend.dearest;
    for (uint32_t i = 0; agent->rules && i < journey->corners.count; i++) {
        const bwi_corner *corner = &journey->corners.items[i];
        if (corner->link.generation) continue;
        float on_leg = dearest_on(agent, corner->pin.place, bwi_point_of(journey, i));
        dearest = BWI_MAX(dearest, on_leg);
    }
    return dearest;
}

// A cheapest path may pass dear ground at a mere point. One who has no room to go round that has to cut across it.
static void allow_grazed_ground(bwi_agent *agent, const bwi_corner *corner) {
    bwi_bend *bend = &agent->journey.bend;
    bwi_around side = bwi_around_first(agent->ground, corner->pin.place);
    for (; side.zone != BW_NONE; bwi_around_next(agent->ground, &side)) {
        double cost = bwi_zone_cost(agent->ground, agent->rules, side.zone);
        if (cost != BW_FORBIDDEN) bend->next_dearest = BWI_MAX(bend->next_dearest, (float)cost);
    }
}

void bwi_take_bearings(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    journey->bend = (bwi_bend){.at = journey->end.position};
    if (agent->rules && journey->has_path) weigh_ground(agent);
    if (journey->corners.count) approach_corner(agent, bwi_next_corner(journey));
    if (bwi_is_squeezed(agent)) allow_grazed_ground(agent, bwi_next_corner(journey));
    if (agent->ground) journey->bend.beyond = (float)(bwi_bound_path(journey) * agent->ground->settings.lattice.step);
    bwi_measure_remaining(agent);
}

void bwi_end_path_here(bwi_agent *agent) {
    agent->journey.end = bwi_pin_of(agent);
    if (agent->footing != BWI_ON_GROUND) agent->journey.end.place.zone = BW_NONE;
    agent->journey.corners.count = 0;
    agent->journey.is_cut = false;
    bwi_take_bearings(agent);
}

// ---- Checking

static bool is_at_vertex(const bwi_pin *pin, const bw_vertex *vertex) {
    return vertex->is_stitched == (pin->place.zone != BW_NONE) &&
           bwi_squared_distance3(pin->position, vertex->position) == 0;
}

bool bwi_is_leg_open(const bwi_agent *agent, const bwi_corner *from, const bwi_pin *to) {
    if (!from->link.generation) {
        bool ends_aloft = from->is_aloft && bwi_squared_distance3(from->pin.position, to->position) == 0;
        return ends_aloft || bwi_dearest_on_leg(agent, from->pin.place, to->place) != BW_FORBIDDEN;
    }
    const bw_link *link = bwi_graph_link_of(agent->ground->graph, from->link);
    if (!link || (link->is_one_way && from->is_reversed)) return false;
    if (agent->rules && bwi_tag_cost(agent->rules, link->tag) == BW_FORBIDDEN) return false;
    return is_at_vertex(&from->pin, from->is_reversed ? link->to : link->from) &&
           is_at_vertex(to, from->is_reversed ? link->from : link->to);
}

// Ends the path on the leg that leaves `from` for the point of this index: a stride short of what blocks it.
static void cut(bwi_agent *agent, bwi_corner from, uint32_t index) {
    const bw_mesh *mesh = agent->ground;
    bwi_journey *journey = &agent->journey;
    bwi_pin end = from.pin;
    if (!from.link.generation && end.place.zone != BW_NONE) {
        const bwi_pin *to = bwi_point_of(journey, index);
        bwi_walk walk = bwi_walk_under(end.place, to->place.at, agent->rules, BWI_ANY_COST);
        while (bwi_walk_on(mesh, &walk)) continue;
        bwi_vec way = bwi_vec_between(end.position, to->position);
        way = bwi_vec_limited(way, BWI_MAX(bwi_vec_length(way) * (float)walk.fraction - bwi_size_of(agent), 0.0F));
        end = bwi_pin_on_surface(mesh, bwi_slide_under(mesh, end.place, bwi_point_near(mesh, end.position, way),
                                                       agent->rules, BWI_ANY_COST));
    }
    bwi_corners *path = &journey->corners;
    path->count -= index;
    for (uint32_t i = 0; i < path->count; i++) path->items[i] = path->items[i + index];
    if (path->count) path->items[0].link = (bw_link_id){0};
    journey->end = end;
    journey->is_cut = true;
    journey->is_there = agent->is_resting = false;
    journey->need = BWI_NEEDS_PATH;
    agent->chores |= BWI_REPORT_CUT;
    bwi_note_for_events(agent, BWI_RECHECK_EVENTS);
    bwi_take_bearings(agent);
}

void bwi_cut_first_leg(bwi_agent *agent) {
    cut(agent, (bwi_corner){.pin = bwi_pin_of(agent)}, agent->journey.corners.count);
}

bwi_path_verdict bwi_check_path(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bwi_corner *corners = journey->corners.items;
    uint32_t count = journey->corners.count;
    bwi_path_verdict verdict = BWI_PATH_HOLDS;
    bwi_put_on(agent->ground, &journey->end);
    for (uint32_t i = 0; i < count; i++) {
        bwi_put_on(agent->ground, &corners[i].pin);
        if (corners[i].kind == BWI_AT_WALL && !wall_corner_at(agent->ground, corners[i].pin.place))
            verdict = BWI_PATH_IS_SLACK;
    }
    bool is_in_sight = agent->footing != BWI_ON_GROUND ||
                       bwi_dearest_on_leg(agent, agent->place, bwi_point_of(journey, count)->place) != BW_FORBIDDEN;
    for (uint32_t i = count; i-- > 0;) {
        if (bwi_is_leg_open(agent, &corners[i], bwi_point_of(journey, i))) continue;
        if (is_in_sight) {
            cut(agent, corners[i], i);
        } else {
            bwi_cut_first_leg(agent);
        }
        return BWI_PATH_IS_BLOCKED;
    }
    bwi_take_bearings(agent);
    if (!is_in_sight) return BWI_PATH_OUT_OF_SIGHT;
    return bwi_dearest_on_path(agent) > journey->dearest ? BWI_PATH_IS_SLACK : verdict;
}
