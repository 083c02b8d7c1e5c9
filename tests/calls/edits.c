// The calls that change a mesh's obstacles, volumes and graph, and read them back.
#include "stage.h"

#define MIDDLE ((bw_vec3){8.5, 0.5, 6})

static bw_shape marked(bw_shape shape) {
    SPOIL_CHOICE(shape.kind);
    SPOIL_POINT(shape.center);
    SPOIL_NUMBER(shape.angle);
    SPOIL_NUMBER(shape.size.y);
    SPOIL_RESERVED(shape);
    return shape;
}

static bw_status add_box(stage *s) {
    bw_shape box = marked(bw_box(MIDDLE, (bw_vec3){1, 1, 2}, 10));
    SPOIL_NUMBER(box.size.x);
    SPOIL_NUMBER(box.size.z);
    return note_success(s, bw_mesh_add_obstacle(NEEDED(s->mesh), NEEDED(&box), s->error).generation);
}

static bw_status add_cylinder(stage *s) {
    bw_shape cylinder = bw_cylinder(MIDDLE, 0.5, 1);
    SPOIL_NUMBER(cylinder.radius);
    return note_success(s, bw_mesh_add_obstacle(s->mesh, &cylinder, s->error).generation);
}

static bw_status add_volume(stage *s) {
    bw_vec3 dart[] = {{-1, 0, -1}, {0, 0, 1}, {1, 0, -1}, {0, 0, -0.5}};
    SPOIL_PLAN_POINT(dart[1]);
    bw_shape prism = marked(bw_prism(MIDDLE, NEEDED(dart), 4, 2));
    return note_success(s, bw_mesh_add_volume(NEEDED(s->mesh), NEEDED(&prism), COUNT(2), 0, s->error).generation);
}

static bw_status move_obstacle(stage *s) {
    bw_vec3 velocity = {0, 0, 0};
    return bw_mesh_move_obstacle(NEEDED(s->mesh), the_obstacle(s), POINT(MIDDLE), NUMBER(45), POINT(velocity),
                                 s->error);
}

static bw_status remove_obstacle(stage *s) {
    return bw_mesh_remove_obstacle(NEEDED(s->mesh), the_obstacle(s), s->error);
}

static bw_status remove_volume(stage *s) {
    return bw_mesh_remove_volume(NEEDED(s->mesh), the_volume(s), s->error);
}

static bw_status set_volume_tag(stage *s) {
    return bw_mesh_set_volume_tag(NEEDED(s->mesh), the_volume(s), BW_TAG_HOLE, s->error);
}

static bw_status set_obstacle_shape(stage *s) {
    bw_shape box = marked(bw_box(MIDDLE, (bw_vec3){1, 2, 1}, 10));
    return bw_mesh_set_obstacle_shape(NEEDED(s->mesh), the_obstacle(s), NEEDED(&box), s->error);
}

static bw_status set_volume_shape(stage *s) {
    bw_shape box = marked(bw_box(MIDDLE, (bw_vec3){1, 2, 1}, 10));
    return bw_mesh_set_volume_shape(NEEDED(s->mesh), the_volume(s), NEEDED(&box), s->error);
}

static bw_link_def link_def(void) {
    bw_link_def def = bw_default_link_def();
    SPOIL_SIZE(def);
    SPOIL_NUMBER(def.cost);
    return def;
}

static bw_status add_link(stage *s) {
    bw_link_def def = link_def();
    SPOIL_REACH(def.snap_distance);
    return note_success(s, bw_mesh_add_link(NEEDED(s->mesh), POINT(EAST), POINT(LEDGE), &def, s->error).generation);
}

static bw_status add_vertex(stage *s) {
    bw_vertex_def def = bw_default_vertex_def();
    SPOIL_SIZE(def);
    SPOIL_REACH(def.snap_distance);
    return note_success(s, bw_mesh_add_vertex(NEEDED(s->mesh), POINT(WEST), &def, s->error).generation);
}

static bw_status link_vertices(stage *s) {
    bw_link_def def = link_def();
    bw_vertex_id from = s->lookout;
    spoil_id("from", &from, &s->vertices[1]);
    return note_success(s, bw_mesh_link_vertices(NEEDED(s->mesh), from, the_vertex(s), &def, s->error).generation);
}

static bw_status remove_link(stage *s) {
    return bw_mesh_remove_link(NEEDED(s->mesh), the_link(s), s->error);
}

static bw_status remove_vertex(stage *s) {
    return bw_mesh_remove_vertex(NEEDED(s->mesh), the_vertex(s), s->error);
}

static bw_status get_vertex(stage *s) {
    return note_answer(s, bw_mesh_get_vertex(NEEDED(s->mesh), the_vertex(s)));
}

static bw_status get_link(stage *s) {
    return note_answer(s, bw_mesh_get_link(NEEDED(s->mesh), the_link(s)));
}

static bw_status get_stamp(stage *s) {
    return note_answer(s, bw_mesh_get_stamp(NEEDED(s->mesh), CHOICE(s->obstacles[0].index)));
}

// The query has a layer of its own, which the commit must change too.
static void with_staged_edits(stage *s) {
    with_edits(s);
    bw_query_def def = bw_default_query_def();
    def.radius = 0.6;
    s->query = bw_query_create(s->mesh, &def, NULL);
    CHECK(s->query && !remove_volume(s) && !add_link(s));
    CHECK(!bw_mesh_move_obstacle(s->mesh, s->obstacles[0], MIDDLE, 0, (bw_vec3){1, 0, 0}, NULL));
}

static void with_staged_tiles(stage *s) {
    with_query(s);
    CHECK(!bw_mesh_remove_tiles(s->mesh, (bw_tile_block){1, 0, 1, 1}, NULL));
}

static bw_status commit_edits(stage *s) {
    return bw_mesh_commit(NEEDED(s->mesh), s->error);
}

static bw_status discard(stage *s) {
    return bw_mesh_discard(NEEDED(s->mesh), s->error);
}

static bw_status commit_tiles(stage *s) {
    return bw_mesh_commit(s->mesh, s->error);
}

static bw_status copy_ground(stage *s) {
    bw_polygons *ground = bw_mesh_copy_ground(NEEDED(s->mesh), NUMBER(0.6), s->error);
    if (ground) note_bytes(s, ground->vertices, ground->vertex_count * sizeof(bw_vec3));
    bw_polygons_destroy(ground);
    return note_success(s, ground);
}

static bw_status save_edits(stage *s) {
    return note_buffer(s, bw_mesh_save_edits(NEEDED(s->mesh), s->error));
}

static void with_earlier_edits(stage *s) {
    with_edits(s);
    s->bytes = bw_mesh_save_edits(s->mesh, NULL);
    CHECK(!remove_obstacle(s) && !remove_link(s) && !add_cylinder(s) && !commit_edits(s));
}

static bw_status restore_edits(stage *s) {
    return bw_mesh_restore_edits(NEEDED(s->mesh), NEEDED(s->bytes->bytes), s->bytes->size, s->error);
}

const api_call edit_calls[] = {
    CALL(add_box, with_mesh),
    CALL(add_cylinder, with_crowd),
    CALL(add_volume, with_mesh),
    CALL(move_obstacle, with_edits),
    CALL(remove_obstacle, with_edits),
    CALL(remove_volume, with_edits),
    CALL(set_volume_tag, with_edits),
    CALL(set_obstacle_shape, with_edits),
    CALL(set_volume_shape, with_edits),
    CALL(discard, with_staged_edits),
    CALL(add_link, with_query),
    CALL(add_vertex, with_mesh),
    CALL(link_vertices, with_query),
    CALL(remove_link, with_edits),
    CALL(remove_vertex, with_edits),
    CALL(get_vertex, with_edits),
    CALL(get_link, with_edits),
    CALL(get_stamp, with_edits),
    CALL(commit_edits, with_staged_edits),
    CALL(commit_tiles, with_staged_tiles),
    CALL(copy_ground, with_edits),
    CALL(save_edits, with_edits),
    CALL(restore_edits, with_earlier_edits),
    {0},
};
