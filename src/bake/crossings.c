// Where a slanting wall crosses the border of a tile.
//
// The traced outline of such a wall is a flight of steps, and a seam ends anywhere on one of them. Neither tile sees
// enough of the other's steps to tell the line of their tips, but both see the face that made them. So each finds an
// edge that explains the nodes round the seam's end, and works the line out from that, in the level's own coordinates.
#include "bake/outline.h"

#define TOLERANCE 1e-6 // in cells

typedef struct seam_end {
    const bwi_field *field;
    uint32_t node;
    bwi_point cell;
    bwi_point along; // one cell into the seam
} seam_end;

// The side of an edge that a seam's end is on. Distances are in cells, and are measured from the edge.
typedef struct wall_side {
    double normal_x, normal_z;
    double distance; // of the seam's end
    double closed;   // nodes up to here are too near
} wall_side;

// How far in one direction the nodes that a blocked cell closes reach from it.
static double closing_reach(const bwi_bake_rules *rules, double x, double z) {
    double furthest = 0;
    for (uint32_t across = 0; rules->reach[across]; across++) {
        furthest = BWI_MAX(furthest, across * fabs(x) + (rules->reach[across] - 1) * fabs(z));
    }
    return furthest;
}

// By a cell, in its own length or, as one of many parts of a wall, in that of a tile.
static bool slants(double x, double z) {
    return BWI_MIN(x, z) >= BWI_MIN(BWI_MAX(x, z) / BWI_TILE_CELLS, 1);
}

// Returns false unless the edge is long, slants, and runs past the seam's end.
static bool find_side(const seam_end *end, bw_vec3 from, bw_vec3 to, wall_side *side) {
    double x = to.x - from.x, z = to.z - from.z, length_squared = x * x + z * z;
    if (!slants(fabs(x), fabs(z)) || length_squared < BWI_LONG_EDGE_CELLS * BWI_LONG_EDGE_CELLS) return false;
    double offset_x = end->cell.x + 0.5 - from.x, offset_z = end->cell.z + 0.5 - from.z;
    double ahead = offset_x * x + offset_z * z, aside = offset_z * x - offset_x * z;
    if (ahead < 0 || ahead > length_squared) return false;

    double scale = (aside < 0 ? -1 : 1) / sqrt(length_squared), half_cell = (fabs(x) + fabs(z)) * fabs(scale) / 2;
    *side = (wall_side){-z * scale, x * scale, aside * scale, half_cell};
    side->closed += closing_reach(end->field->rules, side->normal_x, side->normal_z);
    return true;
}

static uint32_t step_from(const bwi_field *field, uint32_t node, int32_t way, bwi_heading on, bwi_heading back) {
    return way ? field->links[node].to[way > 0 ? on : back] : node;
}

// Whether the nine nodes round the seam's end, which both tiles know, are open just where this wall would leave them.
static bool explains_nodes(const seam_end *end, const wall_side *side) {
    const bwi_field *field = end->field;
    for (int32_t z = -1; z <= 1; z++) {
        uint32_t row = step_from(field, end->node, z, BWI_NORTH, BWI_SOUTH);
        for (int32_t x = -1; x <= 1; x++) {
            double room = side->distance + x * side->normal_x + z * side->normal_z - side->closed;
            bool is_open = field->is_open[step_from(field, row, x, BWI_EAST, BWI_WEST)];
            if (is_open ? room < -TOLERANCE : room > TOLERANCE) return false;
        }
    }
    return true;
}

static bool floor_goes_on(const bwi_field *field, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < field->long_face_count; i++) {
        uint32_t face = field->long_faces[i].face;
        if (field->level->kinds[face] != BWI_FACE_FLOOR) continue;
        const uint32_t *v = field->level->faces[face].vertices;
        if ((v[0] == to && v[1] == from) || (v[1] == to && v[2] == from) || (v[2] == to && v[0] == from)) return true;
    }
    return false;
}

// Whether a face is at the height to be a wall or a ledge at the seam's end.
static bool can_bound(const seam_end *end, uint32_t face) {
    const bwi_bake_rules *rules = end->field->rules;
    bwi_face_box box = bwi_box_of_face(end->field->level, face);
    double y = end->field->nodes[end->node].high;
    bool is_floor = end->field->level->kinds[face] == BWI_FACE_FLOOR;
    return box.low < y + rules->headroom && box.high > (is_floor ? y - rules->headroom : y + rules->climb);
}

// The cells along the seam to the line that an edge's steps jut out to; not above 0 if the edge did not make them.
static double way_to_line(const seam_end *end, uint32_t face, uint32_t edge) {
    const bwi_level *level = end->field->level;
    uint32_t from = level->faces[face].vertices[edge], to = level->faces[face].vertices[(edge + 1) % 3];
    wall_side side;
    if (!find_side(end, level->vertices[from], level->vertices[to], &side)) return 0;
    double gain = end->along.x * side.normal_x + end->along.z * side.normal_z;
    // The tip of a step is the far corner of a square whose near corner is closed.
    double tips = side.closed + fabs(side.normal_x) + fabs(side.normal_z);
    if (gain <= 0 || side.distance >= tips || !explains_nodes(end, &side)) return 0;
    if (level->kinds[face] == BWI_FACE_FLOOR && floor_goes_on(end->field, from, to)) return 0;
    return (tips - side.distance) / gain;
}

static bool is_on_border(int32_t steps, int32_t first_cell) {
    return (steps / BWI_CELL_STEPS + first_cell) % BWI_TILE_CELLS == 0;
}

bwi_point bwi_find_crossing(const bwi_layers *layer, bwi_point at, bwi_point far_end) {
    const bwi_field *field = layer->field;
    bwi_point seam = bwi_minus(far_end, at), along = {(seam.x > 0) - (seam.x < 0), (seam.z > 0) - (seam.z < 0)};
    if (!(along.z ? is_on_border(at.x, field->first_cell.x) : is_on_border(at.z, field->first_cell.z))) return at;

    bwi_point cell = {field->first_cell.x + at.x / BWI_CELL_STEPS, field->first_cell.z + at.z / BWI_CELL_STEPS};
    seam_end end = {field, layer->nodes[bwi_column_at(field, at)], cell, along};
    double way = 0;
    for (uint32_t i = 0; i < field->long_face_count; i++) {
        bwi_boxed_face near = field->long_faces[i];
        if (!bwi_face_is_near(&near, cell) || !can_bound(&end, near.face)) continue;
        for (uint32_t edge = 0; edge < 3; edge++) {
            double own_way = way_to_line(&end, near.face, edge);
            way = BWI_MAX(way, own_way);
        }
    }
    double steps = ceil((way - TOLERANCE) * BWI_CELL_STEPS / BWI_CORNER_GRID) * BWI_CORNER_GRID;
    // The seam's other end may move as well, and a way through must be left.
    if (2 * steps + BWI_CELL_STEPS > (double)bwi_dot(seam, along)) return at;
    return (bwi_point){at.x + along.x * (int32_t)steps, at.z + along.z * (int32_t)steps};
}
