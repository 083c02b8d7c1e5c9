#include "scene.h"

#include "fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DT 0.05
#define DEFAULT_DURATION 60

static void read_stops(object_reader *r, scene_agent *agent) {
    uint32_t count;
    agent->stops = take_points(r, "waypoints", &count);
    if (agent->stops) agent->stop_count = count + take_point(r, "goal", &agent->stops[count]);
    if (count && agent->has_group) refuse_field(r, "waypoints", "cannot be given to a member of a group");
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

static void read_mesh(object_reader *root, scene *s) {
    double radius = 0;
    for (size_t i = 0; i < s->agent_count && !root->result; i++) radius = fmax(radius, s->agents[i].def.radius);
    take_number(root, "mesh_radius", &radius);
    json_t *name = take(root, "mesh");
    if (name && !json_string_length(name)) refuse_field(root, "mesh", "must be a file's name");
    if (name && !root->result) root->result = load_mesh(s, json_string_value(name), radius);
    json_decref(name);
}

static outcome read_scene(json_t *object, scene *s) {
    if (!json_is_object(object)) return REFUSE("%s: a scene is an object, such as {\"agents\": [...]}", s->path);
    object_reader root = {.path = s->path, .object = object};
    if (take_number(&root, "dt", &s->dt) && s->dt == 0) refuse_field(&root, "dt", "must be above 0");
    take_number(&root, "duration", &s->duration);
    json_t *obstacles = take(&root, "obstacles");
    if (obstacles && (!json_is_array(obstacles) || json_array_size(obstacles))) {
        refuse_field(&root, "obstacles", "are not supported yet; cut them out of the mesh, or bake them into it");
    }
    json_decref(obstacles);
    read_agents(&root, s);
    read_mesh(&root, s);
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
    for (size_t i = 0; s->agents && i < s->agent_count; i++) free(s->agents[i].stops);
    free(s->agents);
}
