#include "stroll.h"

bw_mesh *mesh_in_outline(const double *corners, uint32_t corner_count) {
    bw_vec3 *vertices = test_alloc(corner_count, sizeof *vertices);
    uint32_t *indices = test_alloc(corner_count, sizeof *indices);
    for (uint32_t i = 0; i < corner_count; i++, corners += 2) {
        vertices[i] = (bw_vec3){corners[0], 0, corners[1]};
        indices[i] = i;
    }
    bw_geometry outline = {vertices, corner_count, indices, corner_count, .face_sizes = &corner_count, .face_count = 1};
    bw_mesh *mesh = bw_mesh_create(&outline, NULL, NULL);
    CHECK(mesh);
    return mesh;
}

bw_mesh *mesh_of_two_rooms(double passage_width, double passage_length) {
    double x = passage_length / 2, z = passage_width / 2;
    const double corners[] = {-10, -5, -x, -5, -x, -z, x, -z, x, -5, 10, -5, 10, 5, x, 5, x, z, -x, z, -x, 5, -10, 5};
    return mesh_in_outline(corners, 12);
}

bw_mesh *mesh_of_hall(double length, double width, double radius) {
    double x = length / 2, z = width / 2;
    const bw_vec3 corners[] = {{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    bw_mesh_def def = bw_default_mesh_def();
    def.agent_radius = radius;
    bw_mesh *mesh = bw_mesh_create(
        &(bw_geometry){.vertices = corners, .vertex_count = 4, .indices = indices, .index_count = 6}, &def, NULL);
    CHECK(mesh);
    return mesh;
}

bw_obstacle_id drop_obstacle(bw_mesh *mesh, bw_shape shape) {
    bw_obstacle_id id = bw_mesh_add_obstacle(mesh, &shape, NULL);
    CHECK(id.generation && bw_mesh_commit(mesh, NULL) == BW_OK);
    return id;
}

void lift_obstacle(bw_mesh *mesh, bw_obstacle_id obstacle) {
    CHECK(bw_mesh_remove_obstacle(mesh, obstacle, NULL) == BW_OK && bw_mesh_commit(mesh, NULL) == BW_OK);
}

bw_volume_id stamp_tag(bw_mesh *mesh, bw_shape shape, uint32_t tag) {
    bw_volume_id id = bw_mesh_add_volume(mesh, &shape, tag, 0, NULL);
    CHECK(id.generation && bw_mesh_commit(mesh, NULL) == BW_OK);
    return id;
}

bw_shape crate_at(double x, double z, double length, double width) {
    return bw_box((bw_vec3){x, 1, z}, (bw_vec3){length, 2, width}, 0);
}

stroll *stroll_begin(bw_mesh *mesh, const bw_crowd_def *def) {
    stroll *s = test_alloc(1, sizeof *s);
    s->mesh = mesh;
    s->crowd = bw_crowd_create(mesh, def, NULL);
    CHECK(s->crowd);
    return s;
}

void stroll_end(stroll *s) {
    bw_crowd_destroy(s->crowd);
    bw_mesh_destroy(s->mesh);
}

bw_agent_id stroll_add(stroll *s, bw_vec3 position, const bw_agent_def *def) {
    CHECK(s->count < MOST_STROLLERS);
    bw_agent_id id = s->ids[s->count] = bw_crowd_add_agent(s->crowd, position, def);
    CHECK(id.generation);
    s->defs[s->count++] = def ? *def : bw_default_agent_def();
    return id;
}

bw_agent_id stroll_send(stroll *s, bw_vec3 position, bw_vec3 goal) {
    bw_agent_def def = bw_default_agent_def();
    def.hold_goal = true;
    bw_agent_id id = stroll_add(s, position, &def);
    CHECK(bw_crowd_set_goal(s->crowd, id, goal) == BW_OK);
    return id;
}

bw_agent_state stroll_state(const stroll *s, bw_agent_id agent) {
    return bw_crowd_agent_state(s->crowd, agent);
}

double stroll_gap(const stroll *s, bw_agent_id agent, bw_vec3 point) {
    return plan_gap(bw_crowd_agent_position(s->crowd, agent), point);
}

static bool is_over_mesh(const bw_mesh *mesh, bw_vec3 p) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    double slack = 4 * bw_mesh_get_info(mesh)->resolution;
    for (uint32_t polygon = 0; polygon < polygons->polygon_count; polygon++) {
        uint32_t first = polygons->starts[polygon], end = polygons->starts[polygon + 1];
        bool is_inside = true;
        for (uint32_t i = first, before = end - 1; i < end && is_inside; before = i++) {
            bw_vec3 a = polygons->vertices[polygons->indices[before]], b = polygons->vertices[polygons->indices[i]];
            is_inside = (b.z - a.z) * (p.x - a.x) - (b.x - a.x) * (p.z - a.z) >= -slack * plan_gap(a, b);
        }
        if (is_inside) return true;
    }
    return false;
}

static bool is_present(const stroll *s, uint32_t i) {
    bw_agent_state state = bw_crowd_agent_state(s->crowd, s->ids[i]);
    return state != BW_AGENT_NONE && state != BW_AGENT_WAITING && state != BW_AGENT_LEFT;
}

static void judge_move(stroll *s, uint32_t i, double dt) {
    const bw_vec3 zero = {0}, from = s->positions[i], to = bw_crowd_agent_position(s->crowd, s->ids[i]);
    bw_vec3 velocity = {(to.x - from.x) / dt, 0, (to.z - from.z) / dt};
    double speed = plan_gap(velocity, zero);
    CHECK(speed <= 1.01 * s->defs[i].speed);
    CHECK(!s->mesh || speed == 0 || is_over_mesh(s->mesh, to));
    if (fmax(speed, plan_gap(s->velocities[i], zero)) > 0.01) {
        s->acceleration += plan_gap(velocity, s->velocities[i]) / dt;
        s->moving_samples++;
    }
    s->velocities[i] = velocity;
}

static void judge_overlap(stroll *s, uint32_t i) {
    for (uint32_t j = 0; j < i; j++) {
        double touch = s->defs[i].radius + s->defs[j].radius;
        bw_vec3 a = s->positions[i], b = s->positions[j];
        if (fabs(a.x - b.x) >= touch || fabs(a.z - b.z) >= touch || fabs(a.y - b.y) >= 1) continue;
        if (is_present(s, j)) s->overlap = fmax(s->overlap, 1 - plan_gap(a, b) / touch);
    }
}

static bool is_off_ground(const stroll *s, uint32_t i) {
    bw_agent_state state = stroll_state(s, s->ids[i]);
    return state == BW_AGENT_ESCAPING || state == BW_AGENT_CROSSING;
}

void stroll_step(stroll *s, double dt) {
    bool was_off_ground[MOST_STROLLERS] = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        s->positions[i] = bw_crowd_agent_position(s->crowd, s->ids[i]);
        was_off_ground[i] = is_off_ground(s, i);
    }
    CHECK(bw_crowd_step(s->crowd, dt) == BW_OK);
    for (uint32_t i = 0; i < s->count; i++) {
        if (!is_present(s, i)) continue;
        if (!was_off_ground[i] && !is_off_ground(s, i)) judge_move(s, i, dt);
        s->positions[i] = bw_crowd_agent_position(s->crowd, s->ids[i]);
        judge_overlap(s, i);
    }
    uint32_t count;
    const bw_crowd_event *events = bw_crowd_events(s->crowd, &count);
    for (uint32_t i = 0; i < count; i++) s->events[events[i].kind]++;
}

void stroll_for(stroll *s, double seconds) {
    for (long steps = lround(seconds / 0.05); steps > 0; steps--) stroll_step(s, 0.05);
}

bool stroll_until_done(stroll *s, double dt, double deadline) {
    while (bw_crowd_active_count(s->crowd) && bw_crowd_time(s->crowd) < deadline) stroll_step(s, dt);
    return bw_crowd_active_count(s->crowd) == 0;
}

double stroll_jitter(const stroll *s) {
    return s->acceleration / fmax((double)s->moving_samples, 1);
}
