#include "bake/advice.h"

#include <stdio.h>

// A stage is to blame when it lets less than this share through.
#define LITTLE 0.1

// What the faces say about how the level was exported. All is in world units.
typedef struct survey {
    bw_vec3 size;
    double down_area, z_up_area;      // of the faces that would be floor if they were turned over, or if Z were up
    uint32_t face_count, small_count; // of those with area, and of those that are no larger than a house
} survey;

static bw_vec3 in_world_units(bw_vec3 v, double cell_size) {
    return (bw_vec3){v.x * cell_size, v.y, v.z * cell_size};
}

static survey survey_level(const bwi_level *level, const bwi_bake_rules *rules) {
    survey s = {0};
    bwi_bounds all = bwi_empty_bounds();
    double cell = rules->def.cell_size, house = 5 * rules->def.agent_height;
    for (uint32_t face = 0; face < level->face_count; face++) {
        if (level->kinds[face] == BWI_FACE_WITHOUT_AREA) continue;
        bwi_corners t = bwi_face_corners(level, face);
        t = (bwi_corners){in_world_units(t.a, cell), in_world_units(t.b, cell), in_world_units(t.c, cell)};
        bw_vec3 normal = bwi_normal(t);
        all = bwi_bounds_with(all, t);
        if (bwi_faces_along(rules, normal, -normal.y)) s.down_area -= normal.y / 2;
        if (bwi_faces_along(rules, normal, normal.z)) s.z_up_area += normal.z / 2;
        s.face_count++;
        s.small_count += bwi_dot3(normal, normal) < house * house * house * house;
    }
    s.size = bwi_minus3(all.high, all.low);
    return s;
}

// Takes a hint and the arguments of printf.
#define ADVISE(advice, which, ...)                                                                                     \
    ((advice)->hint = (which), (void)snprintf((advice)->message, sizeof(advice)->message, __VA_ARGS__))

static void blame_export(const bwi_level *level, const bwi_bake_rules *rules, double area, bw_bake_advice *advice) {
    survey s = survey_level(level, rules);
    double height = rules->def.agent_height, breadth = BWI_MAX(s.size.x, s.size.z);
    if (s.face_count == 0) {
        ADVISE(advice, BW_HINT_NO_FACES, "the level has no face with any area");
    } else if (s.z_up_area > level->floor_area && s.size.z < 0.7 * BWI_MIN(s.size.x, s.size.y)) {
        ADVISE(advice, BW_HINT_Z_UP,
               "the level seems to be Z-up: more of it faces along Z than Y. Set its up axis to Z");
    } else if (level->floor_area < LITTLE * s.down_area) {
        ADVISE(advice, BW_HINT_FACES_DOWN,
               "the level's flat faces point down, so they are ceilings. Flip their normals, or reverse their winding");
    } else if (area == 0 && BWI_MAX(breadth, s.size.y) < height / 2) {
        ADVISE(advice, BW_HINT_UNITS, "the level is only %g across, and the agent is %g tall. Check the level's scale",
               breadth, height);
    } else if (BWI_MIN(breadth, s.size.y) > 50 * height && s.small_count < LITTLE * s.face_count) {
        ADVISE(advice, BW_HINT_UNITS,
               "the level seems to be in centimetres: it is %g high, and the agent is %g tall. If so, scale it by 0.01",
               s.size.y, height);
    } else if (level->floor_area == 0) {
        ADVISE(advice, BW_HINT_TOO_STEEP, "every face is steeper than the agent's greatest slope of %g degrees",
               rules->def.agent_max_slope);
    }
}

// Of the stages that let little through, the worst is named.
static void blame_stage(const bwi_bake_rules *rules, bwi_tally tally, double area, bool is_all_aloft,
                        bw_bake_advice *advice) {
    const bw_bake_def *def = &rules->def;
    const double passed[] = {(double)tally.floor, (double)tally.roomy, (double)tally.clear,
                             (double)tally.outside_solids, area / (def->cell_size * def->cell_size)};
    uint32_t worst = 0;
    double least_share = LITTLE;
    for (uint32_t stage = 1; stage < BWI_COUNT_OF(passed) && passed[stage - 1] > 0; stage++) {
        if (passed[stage] >= least_share * passed[stage - 1]) continue;
        least_share = passed[stage] / passed[stage - 1];
        worst = stage;
    }
    // A solid round the whole level leaves its own roof, which may be large.
    if (worst == 0 && is_all_aloft && tally.outside_solids < tally.clear) worst = 3;
    if (worst == 1) {
        ADVISE(advice, BW_HINT_AGENT_TALL,
               "the agent is too tall: little of the floor has %g of headroom. Or the level is inside out",
               def->agent_height);
    } else if (worst == 2) {
        ADVISE(advice, BW_HINT_AGENT_WIDE,
               "the agent is too wide: little of the floor is %g from walls and ledges. Try a smaller radius, or a "
               "cell size under %g",
               def->agent_radius, def->cell_size);
    } else if (worst == 3) {
        ADVISE(advice, BW_HINT_INSIDE_SOLID,
               "the floors lie inside a closed solid. If that is a room or a sky, its faces must point inwards");
    } else if (worst == 4) {
        ADVISE(advice, BW_HINT_SMALL_ISLANDS, "the islands are under the minimum size of %g by %g cells",
               def->region_min_size, def->region_min_size);
    }
}

void bwi_advise(const bwi_level *level, const bwi_bake_rules *rules, bwi_tally tally, const bw_mesh_info *mesh,
                bw_bake_advice *advice) {
    advice->hint = BW_HINT_NONE;
    advice->message[0] = '\0';
    blame_export(level, rules, mesh->area, advice);
    bool is_all_aloft = mesh->low.y > level->floor_bounds.high.y - rules->hair;
    if (advice->hint == BW_HINT_NONE) blame_stage(rules, tally, mesh->area, is_all_aloft, advice);
}
