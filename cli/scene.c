#include "scene.h"

#include "fields.h"
#include "input_limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DT 0.05
#define DEFAULT_DURATION 60

static void read_other_stops(object_reader *r, scene_agent *agent, const char *key, scene_order order,
                             uint32_t fewest) {
    if (json_is_null(json_object_get(r->object, key))) json_object_del(r->object, key);
    if (!json_object_get(r->object, key)) return;
    if (agent->stop_count) refuse_field(r, key, "cannot be given with another goal");
    if (agent->has_group) refuse_field(r, key, "cannot be given to a member of a group");
    free(agent->stops);
    agent->stops = take_points(r, key, &agent->stop_count);
    agent->order = order;
    if (agent->stop_count < fewest)
        refuse_field(r, key, fewest == 1 ? "must have a point" : "must have two points or more");
}

static void read_stops(object_reader *r, scene_agent *agent) {
    uint32_t count;
    agent->stops = take_points(r, "waypoints", &count);
    if (agent->stops) agent->stop_count = count + take_point(r, "goal", &agent->stops[count]);
    if (count && agent->has_group) refuse_field(r, "waypoints", "cannot be given to a member of a group");
    read_other_stops(r, agent, "goals", ORDER_NEAREST, 1);
    read_other_stops(r, agent, "polyline", ORDER_POLYLINE, 2);
}

static void read_agent(object_reader *r, void *item, void *context) {
    scene_agent *agent = item;
    size_t agent_count = *(const size_t *)context;
    agent->def = bw_default_agent_def();
    agent->def.hold_goal = true;
    if (!take_point(r, "position", &agent->position)) refuse_field(r, "position", "is missing");
    agent->has_group = take_integer(r, "group", &agent->group);
    read_stops(r, agent);
    agent->has_quarry = take_integer(r, "chase", &agent->quarry);
    if (agent->has_quarry && (agent->quarry < 0 || (size_t)agent->quarry >= agent_count)) {
        refuse_field(r, "chase", "must be the number of another agent, counted from 0");
    }
    if (agent->has_quarry && agent->stop_count) refuse_field(r, "chase", "cannot be given with a goal or waypoints");
    take_number(r, "radius", &agent->def.radius);
    agent->has_clearance = take_number(r, "clearance", &agent->def.clearance);
    read_rules(r, &agent->rules);
    take_number(r, "speed", &agent->def.speed);
    take_number(r, "enter", &agent->def.entry_time);
    take_flag(r, "leave", &agent->def.leave_on_arrival);
    take_flag(r, "hold", &agent->def.hold_goal);
    json_int_t priority = 0;
    take_integer(r, "priority", &priority);
    if (llabs(priority) > 100) refuse_field(r, "priority", "must be from -100 to 100");
    agent->def.priority = r->result ? 0 : (int32_t)priority;
}

static void read_agents(object_reader *root, scene *s) {
    const json_t *list = json_object_get(root->object, "agents");
    if (!json_is_array(list)) refuse_field(root, "agents", "must be a list of agents");
    size_t count = json_array_size(list);
    s->agents = take_list(root, "agents", sizeof *s->agents, &s->agent_count, read_agent, &count);
}

static outcome load_mesh(scene *s, const char *name, double radius) {
    const char *slash = strrchr(s->path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - s->path) : 0;
    size_t size = (size_t)folder_length + strlen(name) + 1;
    char *path = malloc(size);
    if (!path) return REFUSE("out of memory");
    (void)snprintf(path, size, "%.*s%s", folder_length, s->path, name);
    bw_load_def def = bw_default_load_def();
    def.agent_radius = radius;
    bw_error error;
    s->mesh = bw_mesh_load(path, &def, &error);
    free(path);
    return s->mesh ? DONE : refuse_error(&error);
}

typedef struct extent {
    bw_vec3 low, high;
} extent;

static void cover(extent *e, bw_vec3 point, double reach) {
    e->low = (bw_vec3){fmin(e->low.x, point.x - reach), 0, fmin(e->low.z, point.z - reach)};
    e->high = (bw_vec3){fmax(e->high.x, point.x + reach), 0, fmax(e->high.z, point.z + reach)};
}

static void cover_stamps(extent *e, const world_stamp *stamps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const bw_shape *shape = &stamps[i].shape;
        double reach = shape->radius + hypot(shape->size.x, shape->size.z);
        for (uint32_t k = 0; k < shape->outline_count; k++)
            reach = fmax(reach, hypot(shape->outline[k].x, shape->outline[k].z));
        cover(e, shape->center, reach);
    }
}

static bool needs_ground(const scene *s) {
    bool has_polyline = false;
    for (size_t i = 0; i < s->agent_count; i++) has_polyline |= s->agents[i].order == ORDER_POLYLINE;
    return has_polyline || s->world.obstacle_count + s->world.volume_count + s->world.link_count > 0;
}

// Only a mesh can be cut, tagged and linked. So the plane is then a floor that reaches far beyond all that is on it.
static outcome lay_floor(scene *s, double radius) {
    bw_vec3 first = s->agent_count ? s->agents[0].position : (bw_vec3){0};
    extent e = {first, first};
    for (const scene_agent *agent = s->agents; agent < s->agents + s->agent_count; agent++) {
        cover(&e, agent->position, agent->def.radius);
        for (uint32_t i = 0; i < agent->stop_count; i++) cover(&e, agent->stops[i], agent->def.radius);
    }
    cover_stamps(&e, s->world.obstacles, s->world.obstacle_count);
    cover_stamps(&e, s->world.volumes, s->world.volume_count);
    for (size_t i = 0; i < s->world.link_count; i++) {
        cover(&e, s->world.links[i].from, 0);
        cover(&e, s->world.links[i].to, 0);
    }
    double margin = 0.5 * fmax(e.high.x - e.low.x, e.high.z - e.low.z) + 10 * radius + 1;
    double x0 = e.low.x - margin, z0 = e.low.z - margin, x1 = e.high.x + margin, z1 = e.high.z + margin;
    const bw_vec3 corners[] = {{x0, first.y, z0}, {x0, first.y, z1}, {x1, first.y, z1}, {x1, first.y, z0}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    bw_mesh_def def = bw_default_mesh_def();
    def.agent_radius = radius;
    bw_error error;
    s->mesh = bw_mesh_create(
        &(bw_geometry){.vertices = corners, .vertex_count = 4, .indices = indices, .index_count = 6}, &def, &error);
    return s->mesh ? DONE : REFUSE("%s: %s", s->path, error.message);
}

static void read_mesh(object_reader *root, scene *s) {
    double radius = 0;
    for (size_t i = 0; i < s->agent_count && !root->result; i++) radius = fmax(radius, s->agents[i].def.radius);
    // To the library a radius of 0 means one that is not known, but here it is meant.
    bool is_unshrunk = take_number(root, "mesh_radius", &radius) && radius == 0;
    for (size_t i = 0; i < s->agent_count && is_unshrunk; i++) {
        if (!s->agents[i].has_clearance) s->agents[i].def.clearance = s->agents[i].def.radius;
    }
    json_t *name = take(root, "mesh");
    if (name && !json_string_length(name)) refuse_field(root, "mesh", "must be a file's name");
    if (name && !root->result) root->result = load_mesh(s, json_string_value(name), radius);
    if (!name && !root->result && needs_ground(s)) root->result = lay_floor(s, radius);
    json_decref(name);
}

static void read_planner(object_reader *root, scene *s) {
    int choice = 0;
    take_choice(root, "planner", (const char *const[]){"shortest", "mang", NULL}, &choice);
    s->plans_among_agents = choice == 1;
    if (s->plans_among_agents && !s->mesh) refuse_field(root, "planner", "can be \"mang\" only with a mesh");
}

static void share_rules(object_reader *root, scene *s) {
    const bw_traversal *common = &s->world.rules.traversal;
    uint64_t copied = 0;
    for (size_t i = 0; i < s->agent_count; i++) {
        if (traversal_of(&s->agents[i].rules)) copied += common->cost_count + common->barred_step_count;
    }
    if (copied > MOST_COPIED_RULES && !root->result) {
        root->result = REFUSE("%s: the scene's rules, times the agents that have their own, are over %d", s->path,
                              MOST_COPIED_RULES);
    }
    for (size_t i = 0; i < s->agent_count && !root->result; i++) {
        if (traversal_of(&s->agents[i].rules)) root->result = add_rules(&s->agents[i].rules, &s->world.rules);
    }
}

static outcome read_scene(json_t *object, scene *s) {
    if (!json_is_object(object)) return REFUSE("%s: a scene is an object, such as {\"agents\": [...]}", s->path);
    object_reader root = {.path = s->path, .object = object};
    if (take_number(&root, "dt", &s->dt) && s->dt < SHORTEST_DT) refuse_field(&root, "dt", "must be at least 0.000001");
    take_number(&root, "duration", &s->duration);
    read_world(&root, &s->world);
    read_agents(&root, s);
    read_mesh(&root, s);
    read_planner(&root, s);
    share_rules(&root, s);
    warn_of_unknown_field(&root, &(bool){false});
    return root.result;
}

outcome scene_load(const char *path, scene *s) {
    *s = (scene){.path = path, .dt = DEFAULT_DT, .duration = DEFAULT_DURATION};
    json_t *object = load_json(path);
    if (!object) return REFUSED;
    outcome result = read_scene(object, s);
    json_decref(object);
    return result;
}

void scene_release(scene *s) {
    bw_mesh_destroy(s->mesh);
    for (size_t i = 0; s->agents && i < s->agent_count; i++) {
        free(s->agents[i].stops);
        release_rules(&s->agents[i].rules);
    }
    release_world(&s->world);
    free(s->agents);
}
