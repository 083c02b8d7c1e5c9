// Reading a world.
#include "world.h"

#include <stdlib.h>

static void require_size(object_reader *r, const char *key, double *size) {
    if (!take_signed_number(r, key, size)) refuse_field(r, key, "is missing");
    if (!(*size > 0)) refuse_field(r, key, "must be above 0");
}

static void read_shape(object_reader *r, world_stamp *stamp) {
    static const char *const kinds[] = {
        [BW_SHAPE_BOX] = "box", [BW_SHAPE_CYLINDER] = "cylinder", [BW_SHAPE_PRISM] = "prism", NULL};
    bw_shape *shape = &stamp->shape;
    int kind = BW_SHAPE_BOX;
    if (!take_choice(r, "shape", kinds, &kind)) refuse_field(r, "shape", "is missing");
    shape->kind = (bw_shape_kind)kind;
    if (!take_point(r, "center", &shape->center)) refuse_field(r, "center", "is missing");
    take_signed_number(r, "angle", &shape->angle);
    if (kind == BW_SHAPE_BOX) {
        if (!take_point(r, "size", &shape->size)) refuse_field(r, "size", "is missing");
        if (!(shape->size.x > 0 && shape->size.y > 0 && shape->size.z > 0)) refuse_field(r, "size", "must be above 0");
        return;
    }
    require_size(r, "height", &shape->size.y);
    if (kind == BW_SHAPE_CYLINDER) {
        require_size(r, "radius", &shape->radius);
        return;
    }
    shape->outline = stamp->outline = take_points(r, "outline", &shape->outline_count);
    if (shape->outline_count < 3) refuse_field(r, "outline", "must have three corners or more");
}

static void read_stamp(object_reader *r, world_stamp *stamp) {
    read_shape(r, stamp);
    stamp->until = stamp->stops = INFINITY;
    take_number(r, "from", &stamp->from);
    take_number(r, "until", &stamp->until);
    if (stamp->until < stamp->from) refuse_field(r, "until", "must not be before \"from\"");
}

static void read_obstacle(object_reader *r, void *item, void *context) {
    (void)context;
    world_stamp *stamp = item;
    read_stamp(r, stamp);
    if (!take_point(r, "velocity", &stamp->velocity)) return;
    take_number(r, "stops", &stamp->stops);
    if (stamp->stops < stamp->from) refuse_field(r, "stops", "must not be before \"from\"");
}

static void read_volume(object_reader *r, void *item, void *context) {
    (void)context;
    world_stamp *stamp = item;
    read_stamp(r, stamp);
    stamp->tag = BW_TAG_HOLE;
    if (json_is_string(json_object_get(r->object, "tag"))) {
        take_choice(r, "tag", (const char *const[]){"hole", NULL}, &(int){0});
    } else if (!take_tag(r, "tag", &stamp->tag)) {
        refuse_field(r, "tag", "is missing");
    }
    json_int_t priority = 0;
    take_integer(r, "priority", &priority);
    if (llabs(priority) > INT32_MAX) refuse_field(r, "priority", "must fit in 32 bits");
    stamp->priority = r->result ? 0 : (int32_t)priority;
}

static void read_link(object_reader *r, void *item, void *context) {
    (void)context;
    world_link *link = item;
    link->def = bw_default_link_def();
    if (!take_point(r, "from", &link->from)) refuse_field(r, "from", "is missing");
    if (!take_point(r, "to", &link->to)) refuse_field(r, "to", "is missing");
    take_flag(r, "one_way", &link->def.one_way);
    take_number(r, "cost", &link->def.cost);
    take_tag(r, "tag", &link->def.tag);
    take_number(r, "snap", &link->def.snap_distance);
}

void read_world(object_reader *root, world *w) {
    w->path = root->path;
    w->obstacles = take_list(root, "obstacles", sizeof *w->obstacles, &w->obstacle_count, read_obstacle, NULL);
    w->volumes = take_list(root, "volumes", sizeof *w->volumes, &w->volume_count, read_volume, NULL);
    w->links = take_list(root, "links", sizeof *w->links, &w->link_count, read_link, NULL);
    read_rules(root, &w->rules);
}

outcome load_world(const char *path, world *w) {
    *w = (world){0};
    if (!path) return DONE;
    object_reader root = {.path = path, .object = load_json(path)};
    if (!root.object) return REFUSED;
    if (!json_is_object(root.object))
        root.result = REFUSE("%s: a world is an object, such as {\"links\": [...]}", path);
    read_world(&root, w);
    if (!json_object_get(root.object, "agents")) warn_of_unknown_field(&root, &(bool){false});
    json_decref(root.object);
    return root.result;
}

void release_world(world *w) {
    for (size_t i = 0; i < w->obstacle_count; i++) free(w->obstacles[i].outline);
    for (size_t i = 0; i < w->volume_count; i++) free(w->volumes[i].outline);
    free(w->obstacles);
    free(w->volumes);
    free(w->links);
    release_rules(&w->rules);
}
