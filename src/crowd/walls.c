// Turns the walls near an agent into lines that limit its velocity.
//
// On a mesh they are found by spreading from the agent's zone, so those of other floors never count, and the agent is a
// point, because the mesh is already shrunk. On the endless plane they are fences, and it keeps its radius from them.
#include "crowd/crowd.h"

// Limits on what is looked at. Beyond them an agent steers less early, but it still cannot leave the mesh.
enum {
    MOST_SEGMENTS = 32,
    MOST_ZONES = 64,
};

// Relative to the agent.
typedef struct segment {
    bwi_vec a, b;
    bwi_vec away; // a unit vector, from its nearest point
    float distance;
} segment;

typedef struct survey {
    double range;
    double room;                     // no wall is nearer than this
    segment segments[MOST_SEGMENTS]; // nearest first
    uint32_t count;
} survey;

// The point of a segment that is nearest to the origin.
static bwi_stand nearest_point(bwi_stand a, bwi_stand b) {
    double x = b.x - a.x, z = b.z - a.z, squared = x * x + z * z, along = -(a.x * x + a.z * z);
    along = 0.5 * (fabs(along) - fabs(along - squared) + squared) / squared; // clamped to 0..1 without a branch
    return (bwi_stand){a.x + x * along, a.z + z * along};
}

static void add_segment(survey *s, bwi_stand a, bwi_stand b, double distance) {
    segment added = {{(float)a.x, (float)a.z}, {(float)b.x, (float)b.z}, .distance = (float)distance};
    bwi_vec along = bwi_vec_minus(added.b, added.a);
    bool is_before = bwi_vec_dot(added.a, along) >= 0, is_after = bwi_vec_dot(added.b, along) <= 0;
    // At an end that the agent stands on there is no direction, and the line limits nothing.
    added.away =
        bwi_vec_unit(is_before || is_after ? bwi_vec_times(is_before ? added.a : added.b, -1) : bwi_vec_left(along));
    if (bwi_vec_is_zero(added.away)) return;

    if (s->count == MOST_SEGMENTS && added.distance >= s->segments[MOST_SEGMENTS - 1].distance) return;
    s->count += s->count < MOST_SEGMENTS;
    uint32_t at = s->count - 1;
    for (; at > 0 && s->segments[at - 1].distance > added.distance; at--) s->segments[at] = s->segments[at - 1];
    s->segments[at] = added;
}

static bwi_stand seen_from(bwi_point from, bwi_point point, double step) {
    return (bwi_stand){(point.x - from.x) * step, (point.z - from.z) * step};
}

static bool is_listed(const uint32_t *zones, uint32_t count, uint32_t zone) {
    for (uint32_t i = 0; i < count; i++) {
        if (zones[i] == zone) return true;
    }
    return false;
}

static void survey_mesh(bwi_agent *agent, survey *s) {
    const bw_mesh *mesh = bwi_mesh_under(agent);
    const bw_traversal *rules = bwi_rules_under(agent);
    double dearest = rules ? bwi_dearest_for(agent) : BWI_ANY_COST;
    double step = mesh->settings.lattice.step, room = INFINITY;
    double clear_of_lines = s->range * s->range / (step * step), line_room = INFINITY;
    bwi_point at = agent->place.at;
    uint32_t zones[MOST_ZONES], zone_count = 1;
    zones[0] = agent->place.zone;
    for (uint32_t i = 0; i < zone_count; i++) {
        const bwi_zone *zone = &mesh->zones[zones[i]];
        for (const bwi_edge *edge = mesh->edges + zone->first_edge, *end = edge + zone->edge_count; edge < end;
             edge++) {
            bwi_point to = mesh->edges[edge->next].from;
            double from_line = fabs(bwi_squared_room(edge->from, to, at));
            if (from_line >= clear_of_lines) {
                line_room = BWI_MIN(line_room, from_line);
                continue;
            }
            bwi_stand a = seen_from(at, edge->from, step), b = seen_from(at, to, step), nearest = nearest_point(a, b);
            double squared = nearest.x * nearest.x + nearest.z * nearest.z;
            bool is_in_range = squared < s->range * s->range;
            // What it keeps off changes from leg to leg, so any border may become a wall.
            bool is_border =
                edge->twin == BW_NONE || (rules && mesh->zones[mesh->edges[edge->twin].zone].tag != zone->tag);
            if (!is_in_range || is_border) room = BWI_MIN(room, squared);
            if (!is_in_range) continue;
            // A one-way border that it stands on is no wall from beyond.
            int64_t side = bwi_side(edge->from, to, at);
            if (side < 0 || (side == 0 && i > 0 && is_border && edge->twin != BW_NONE)) continue;
            if (is_border && bwi_is_wall(mesh, rules, (uint32_t)(edge - mesh->edges), dearest)) {
                add_segment(s, a, b, sqrt(squared));
            } else if (zone_count < MOST_ZONES && !is_listed(zones, zone_count, mesh->edges[edge->twin].zone)) {
                zones[zone_count++] = mesh->edges[edge->twin].zone;
            }
        }
    }
    room = BWI_MIN(room, line_room * step * step);
    s->room = zone_count < MOST_ZONES ? sqrt(room) : 0;
}

static void survey_fences(const bw_crowd *crowd, bw_vec3 at, survey *s) {
    double look = s->room = 3 * s->range;
    bwi_box box = {bwi_fence_point(crowd, at.x - look, at.z - look), bwi_fence_point(crowd, at.x + look, at.z + look)};
    bwi_box cells;
    if (!bwi_grid_cells(&crowd->fence_grid, box, &cells)) return;
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) {
        bwi_item_range items = bwi_grid_row(&crowd->fence_grid, row, cells.low.x, cells.high.x);
        for (const uint32_t *item = items.begin; item < items.end; item++) {
            const bwi_fence *fence = &crowd->world.fences.items[*item];
            bwi_stand a = {fence->from.x - at.x, fence->from.z - at.z}, b = {fence->to.x - at.x, fence->to.z - at.z};
            bwi_stand nearest = nearest_point(a, b);
            double distance = bwi_length(nearest.x, nearest.z);
            s->room = BWI_MIN(s->room, distance);
            if (distance >= s->range || a.x * b.z < a.z * b.x) continue;
            bool is_known = false; // from another cell
            for (const segment *known = s->segments; known < s->segments + s->count; known++) {
                is_known |= known->a.x == (float)a.x && known->a.z == (float)a.z && known->b.x == (float)b.x &&
                            known->b.z == (float)b.z;
            }
            if (!is_known) add_segment(s, a, b, distance);
        }
    }
}

// The line with this normal that keeps an agent of this radius off the segment for `time`.
static bwi_half_plane line_clear_of(const segment *wall, bwi_vec normal, float radius, float time) {
    float furthest = BWI_MAX(bwi_vec_dot(wall->a, normal), bwi_vec_dot(wall->b, normal));
    return (bwi_half_plane){normal, (furthest + radius) / time};
}

static bwi_vec side_of(const segment *wall) {
    return bwi_vec_unit(bwi_vec_left(bwi_vec_minus(wall->b, wall->a)));
}

static float room_for(bwi_half_plane line, bwi_vec velocity) {
    return bwi_vec_dot(line.normal, velocity) - line.offset;
}

// How the obstacle goes on beyond one end of a segment.
typedef struct sequel {
    bwi_vec way; // no line may lean this way, since there is no getting round there; zero at a free end
    float room;  // for the present velocity, by the next side; minus infinity unless that bends away from the agent
} sequel;

static sequel sequel_of(const survey *s, const segment *wall, bool is_at_b, bwi_vec velocity, float radius,
                        float time) {
    bwi_vec end = is_at_b ? wall->b : wall->a, onward = bwi_vec_minus(end, is_at_b ? wall->a : wall->b);
    for (const segment *next = s->segments; next < s->segments + s->count; next++) {
        if (!bwi_vec_is_zero(bwi_vec_minus(is_at_b ? next->a : next->b, end))) continue;
        bwi_vec way = bwi_vec_unit(bwi_vec_minus(is_at_b ? next->b : next->a, end));
        if (bwi_vec_dot(way, side_of(wall)) > 0) return (sequel){bwi_vec_unit(onward), -INFINITY};
        bwi_half_plane line = line_clear_of(next, side_of(next), radius, time);
        if (line.offset <= 0) return (sequel){way, room_for(line, velocity)};
    }
    return (sequel){{0, 0}, -INFINITY};
}

// ORCA's line: of those that allow standing still, the one that leaves most room for the present velocity. Its normal
// points from an end or from the side, or is that of a tangent from the agent. `line` stays if there is none. Returns
// false if the next side of the obstacle leaves more room: the agent is going round that, and needs only its line.
static bool find_roomiest(const survey *s, const segment *wall, bwi_vec velocity, float radius, float time,
                          bwi_half_plane *line) {
    bwi_vec normals[7] = {side_of(wall)};
    sequel sequels[2];
    for (int i = 0; i < 2; i++) {
        bwi_vec end = i ? wall->b : wall->a, back = bwi_vec_times(bwi_vec_unit(end), -1);
        float cosine = bwi_saturate(radius / bwi_vec_length(end)), sine = sqrtf(1 - cosine * cosine);
        normals[3 * i + 1] = bwi_vec_unit(bwi_vec_along(velocity, end, -1 / time));
        normals[3 * i + 2] = bwi_vec_turned(back, cosine, sine);
        normals[3 * i + 3] = bwi_vec_turned(back, cosine, -sine);
        sequels[i] = sequel_of(s, wall, i, velocity, radius, time);
    }
    float most = -INFINITY, slack = 1e-4F * wall->distance / time;
    for (size_t i = 0; i < BWI_COUNT_OF(normals); i++) {
        bwi_half_plane tried = line_clear_of(wall, normals[i], radius, time);
        float lean = BWI_MAX(bwi_vec_dot(tried.normal, sequels[0].way), bwi_vec_dot(tried.normal, sequels[1].way));
        if (bwi_vec_is_zero(tried.normal) || tried.offset > slack || lean > 1e-4F) continue;
        tried.offset = BWI_MIN(tried.offset, 0.0F);
        if (room_for(tried, velocity) <= most) continue;
        most = room_for(tried, velocity);
        *line = tried;
    }
    return BWI_MAX(sequels[0].room, sequels[1].room) <= room_for(*line, velocity) + slack;
}

// Whether a line that the agent already has keeps it off the segment too.
static bool is_covered(const segment *wall, const bwi_walls *walls, uint32_t count, float radius, float time) {
    for (const bwi_half_plane *line = walls->lines; line < walls->lines + count; line++) {
        float needed = line_clear_of(wall, line->normal, radius, time).offset;
        if (needed <= line->offset + 1e-4F * wall->distance / time) return true;
    }
    return false;
}

uint32_t bwi_find_walls(const bw_crowd *crowd, bwi_agent *agent, float time, bwi_walls *walls) {
    if (!crowd->mesh && !crowd->world.fences.count) return 0;
    // An outline has only a front, so one without a radius keeps a gap too, or rounding would take it behind.
    float radius = crowd->mesh ? 0 : BWI_MAX((float)agent->def->radius, 0.1F * bwi_size_of(agent));
    survey s;
    s.range = bwi_wall_range(agent, time);
    s.count = 0;
    if (crowd->mesh) {
        survey_mesh(agent, &s);
    } else {
        survey_fences(crowd, agent->position, &s);
    }
    agent->wall_room = (float)s.room;

    uint32_t count = 0;
    for (const segment *wall = s.segments; wall < s.segments + s.count && count < BWI_MOST_WALLS; wall++) {
        if (is_covered(wall, walls, count, radius, time)) continue;
        float gap = BWI_MAX(wall->distance - radius, 0.0F);
        bwi_half_plane line = {wall->away, -gap / time};
        if (crowd->field.is_plain && gap > 0 && !find_roomiest(&s, wall, agent->velocity, radius, time, &line))
            continue;
        walls->lines[count++] = line;
    }
    return count;
}
