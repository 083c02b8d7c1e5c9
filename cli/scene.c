#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DT 0.05
#define DEFAULT_DURATION 60

// One object of the file. The first fault is reported; reading on after it does nothing.
typedef struct object_reader {
    const char *path;
    char prefix[40]; // such as "agents[3]."
    json_t *object;  // fields are removed as they are read, so that what remains is unknown
    outcome result;
} object_reader;

static void refuse_field(object_reader *r, const char *key, const char *fault) {
    if (!r->result) r->result = REFUSE("%s: %s%s %s", r->path, r->prefix, key, fault);
}

// The caller releases the value. A field that is null counts as absent.
static json_t *take(object_reader *r, const char *key) {
    json_t *value = json_object_get(r->object, key);
    value = json_is_null(value) ? NULL : json_incref(value);
    json_object_del(r->object, key);
    return value;
}

// These leave the target as it is, and give false, if the field is absent.
static bool take_number(object_reader *r, const char *key, double *number) {
    json_t *value = take(r, key);
    if (!value) return false;
    *number = json_number_value(value);
    if (!json_is_number(value) || *number < 0) refuse_field(r, key, "must be a number, 0 or more");
    json_decref(value);
    return true;
}

static bool take_integer(object_reader *r, const char *key, json_int_t *integer) {
    json_t *value = take(r, key);
    if (!value) return false;
    double number = json_number_value(value);
    if (json_is_number(value) && number == floor(number) && fabs(number) < 0x1p53) {
        *integer = (json_int_t)number;
    } else {
        refuse_field(r, key, "must be a whole number");
    }
    json_decref(value);
    return true;
}

static void take_flag(object_reader *r, const char *key, bool *flag) {
    json_t *value = take(r, key);
    if (!value) return;
    *flag = json_is_true(value);
    if (!json_is_boolean(value)) refuse_field(r, key, "must be true or false");
    json_decref(value);
}

static bool read_point(json_t *value, bw_vec3 *point) {
    return json_unpack(value, "[FFF!]", &point->x, &point->y, &point->z) == 0;
}

static bool take_point(object_reader *r, const char *key, bw_vec3 *point) {
    json_t *value = take(r, key);
    if (!value) return false;
    if (!read_point(value, point)) refuse_field(r, key, "must be [x, y, z]");
    json_decref(value);
    return true;
}

// A misspelt field would silently take its default. Scenes may carry notes, though, so this only warns, and only once.
static void warn_of_unknown_field(const object_reader *r, bool *has_warned) {
    void *field = json_object_iter(r->object);
    if (!field || r->result || *has_warned) return;
    remark("warning: %s: %s%s is not a known field, and is ignored", r->path, r->prefix, json_object_iter_key(field));
    *has_warned = true;
}

static void read_stops(object_reader *r, scene_agent *agent) {
    json_t *list = take(r, "waypoints");
    size_t count = json_array_size(list);
    agent->stops = count < UINT32_MAX ? calloc(count + 1, sizeof *agent->stops) : NULL;
    if (!agent->stops) refuse_field(r, "waypoints", "do not fit in memory");
    bool is_sound = !list || json_is_array(list);
    for (size_t i = 0; agent->stops && i < count; i++)
        is_sound &= read_point(json_array_get(list, i), &agent->stops[i]);
    if (!is_sound) refuse_field(r, "waypoints", "must be a list of [x, y, z]");
    if (agent->stops) agent->stop_count = (uint32_t)count + take_point(r, "goal", &agent->stops[count]);
    if (count && agent->has_group) refuse_field(r, "waypoints", "cannot be given to a member of a group");
    json_decref(list);
}

static void read_agent(object_reader *r, scene_agent *agent, size_t agent_count) {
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
    json_t *list = take(root, "agents");
    if (!json_is_array(list)) refuse_field(root, "agents", "must be a list of agents");
    s->agent_count = json_array_size(list);
    s->agents = calloc(s->agent_count + 1, sizeof *s->agents);
    if (!s->agents) refuse_field(root, "agents", "do not fit in memory");
    bool has_warned = false;
    for (size_t i = 0; s->agents && i < s->agent_count && !root->result; i++) {
        object_reader r = {.path = s->path, .object = json_array_get(list, i)};
        (void)snprintf(r.prefix, sizeof r.prefix, "agents[%zu].", i);
        read_agent(&r, &s->agents[i], s->agent_count);
        warn_of_unknown_field(&r, &has_warned);
        root->result = r.result;
    }
    json_decref(list);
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
    bw_error error;
    const bw_buffer *text = bw_text_load(path, NULL, &error);
    if (!text) return refuse_error(&error);
    json_error_t fault;
    json_t *object = json_loadb(text->bytes, text->size, JSON_REJECT_DUPLICATES, &fault);
    bw_buffer_destroy(text);
    if (!object) return REFUSE("%s:%d: it is not valid JSON: %s", path, fault.line, fault.text);
    outcome result = read_scene(object, s);
    json_decref(object);
    return result;
}

void scene_release(scene *s) {
    bw_mesh_destroy(s->mesh);
    for (size_t i = 0; s->agents && i < s->agent_count; i++) free(s->agents[i].stops);
    free(s->agents);
}
