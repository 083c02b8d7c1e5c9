// The calls that ask about the ground.
#include "stage.h"

static bw_probe_def probe_def(const bw_traversal *traversal) {
    bw_probe_def def = bw_default_probe_def();
    def.traversal = traversal;
    SPOIL_SIZE(def);
    SPOIL_REACH(def.snap_distance);
    return def;
}

static bw_status note_hit(stage *s, const bw_hit *hit) {
    CHECK((hit->status == BW_HIT_FAILED) == (hit->error != NULL));
    note_number(s, hit->status);
    note_number(s, hit->position.x + hit->position.y + hit->position.z + hit->normal.x + hit->distance);
    return note_error(s, hit->error);
}

static bw_status nearest_point(stage *s) {
    bw_probe_def def = probe_def(NULL);
    return note_hit(s, bw_nearest_point(NEEDED(s->query), POINT(WEST), &def));
}

static bw_status ground_point(stage *s) {
    bw_probe_def def = probe_def(NULL);
    return note_hit(s, bw_ground_point(NEEDED(s->query), POINT(WEST), &def));
}

static bw_status check_connected(stage *s) {
    bw_probe_def def = probe_def(NULL);
    return note_hit(s, bw_check_connected(NEEDED(s->query), POINT(WEST), POINT(LEDGE), &def));
}

static bw_status walk_ray(stage *s) {
    bw_probe_def def = probe_def(muddy_rules());
    return note_hit(s, bw_walk_ray(NEEDED(s->query), POINT(WEST), PLAN_POINT(EAST), &def));
}

static bw_status slide(stage *s) {
    bw_probe_def def = probe_def(NULL);
    return note_hit(s, bw_slide(NEEDED(s->query), POINT(WEST), PLAN_POINT(EAST), &def));
}

static bw_status nearest_wall(stage *s) {
    bw_probe_def def = probe_def(NULL);
    return note_hit(s, bw_nearest_wall(NEEDED(s->query), POINT(WEST), REACH(5), &def));
}

static bw_status cast_ray(stage *s) {
    bw_vec3 eye = {2, 9, 2}, direction = {0.1, -1, 0.1};
    return note_hit(s, bw_cast_ray(NEEDED(s->query), POINT(eye), POINT(direction), REACH(50)));
}

static bw_status random_point(stage *s) {
    uint64_t seed = 1;
    return note_hit(s, bw_random_point(NEEDED(s->query), NEEDED(&seed)));
}

static bw_status random_point_near(stage *s) {
    uint64_t seed = 1;
    bw_probe_def def = probe_def(NULL);
    return note_hit(s, bw_random_point_near(NEEDED(s->query), POINT(WEST), REACH(7), NEEDED(&seed), &def));
}

static bw_status note_list(stage *s, const bw_polygon_list *list) {
    note_bytes(s, list->polygons, list->count * sizeof(uint32_t));
    return note_error(s, list->error);
}

static bw_status polygons_in_box(stage *s) {
    return note_list(s, bw_polygons_in_box(NEEDED(s->query), BOUND(LEVEL_LOW), BOUND(EAST)));
}

static bw_status polygons_in_circle(stage *s) {
    return note_list(s, bw_polygons_in_circle(NEEDED(s->query), POINT(WEST), REACH(4), REACH(1)));
}

static bw_status border_loops(stage *s) {
    const bw_loops *loops = bw_border_loops(NEEDED(s->query));
    if (!loops->error) note_bytes(s, loops->vertices, loops->starts[loops->count] * sizeof(uint32_t));
    return note_error(s, loops->error);
}

const api_call probe_calls[] = {
    CALL(nearest_point, with_query),
    CALL(ground_point, with_query),
    CALL(check_connected, with_query),
    CALL(walk_ray, with_query),
    CALL(slide, with_query),
    CALL(nearest_wall, with_query),
    CALL(cast_ray, with_query),
    CALL(random_point, with_query),
    CALL(random_point_near, with_query),
    CALL(polygons_in_box, with_query),
    CALL(polygons_in_circle, with_query),
    CALL(border_loops, with_query),
    {0},
};
