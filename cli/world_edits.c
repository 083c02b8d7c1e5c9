// Making a mesh what a world says that it is at some time.
#include "world.h"

// Times are sums of steps, which round.
#define ON_TIME 1e-9

static bool has_passed(double moment, double time) {
    return moment <= time + ON_TIME;
}

static bool is_there(const world_stamp *stamp, double time) {
    return has_passed(stamp->from, time) && !has_passed(stamp->until, time);
}

static bool has_velocity(const world_stamp *stamp) {
    return stamp->velocity.x != 0 || stamp->velocity.y != 0 || stamp->velocity.z != 0;
}

static bw_status stage_obstacle(world_stamp *o, bw_mesh *mesh, double time, bw_error *error) {
    bool was_placed = o->is_placed;
    o->is_placed = is_there(o, time);
    if (!o->is_placed) return was_placed ? bw_mesh_remove_obstacle(mesh, o->obstacle, error) : BW_OK;
    if (!was_placed) o->obstacle = bw_mesh_add_obstacle(mesh, &o->shape, error);
    if (!o->obstacle.generation) return error->status;
    if (!has_velocity(o) || o->is_at_rest) return BW_OK;
    o->is_at_rest = has_passed(o->stops, time);
    double gone = fmin(time, o->stops) - o->from;
    bw_vec3 at = o->shape.center, v = o->velocity;
    at = (bw_vec3){at.x + v.x * gone, at.y + v.y * gone, at.z + v.z * gone};
    return bw_mesh_move_obstacle(mesh, o->obstacle, at, o->shape.angle, o->is_at_rest ? (bw_vec3){0} : v, error);
}

static bw_status stage_volume(world_stamp *v, bw_mesh *mesh, double time, bw_error *error) {
    if (v->is_placed == is_there(v, time)) return BW_OK;
    v->is_placed = !v->is_placed;
    if (!v->is_placed) return bw_mesh_remove_volume(mesh, v->volume, error);
    v->volume = bw_mesh_add_volume(mesh, &v->shape, v->tag, v->priority, error);
    return v->volume.generation ? BW_OK : error->status;
}

static bw_status stage_link(world_link *link, bw_mesh *mesh, bw_error *error) {
    if (!link->id.generation) link->id = bw_mesh_add_link(mesh, link->from, link->to, &link->def, error);
    return link->id.generation ? BW_OK : error->status;
}

static outcome refuse_item(const world *w, const char *list, size_t number, const bw_error *error) {
    return REFUSE("%s: %s[%zu]: %s", w->path, list, number, error->message);
}

outcome apply_world(world *w, bw_mesh *mesh, double time) {
    if (w->obstacle_count + w->volume_count + w->link_count == 0) return DONE;
    bw_error error;
    for (size_t i = 0; i < w->obstacle_count; i++) {
        if (stage_obstacle(&w->obstacles[i], mesh, time, &error)) return refuse_item(w, "obstacles", i, &error);
    }
    for (size_t i = 0; i < w->volume_count; i++) {
        if (stage_volume(&w->volumes[i], mesh, time, &error)) return refuse_item(w, "volumes", i, &error);
    }
    for (size_t i = 0; i < w->link_count; i++) {
        if (stage_link(&w->links[i], mesh, &error)) return refuse_item(w, "links", i, &error);
    }
    return bw_mesh_commit(mesh, &error) ? REFUSE("%s: %s", w->path, error.message) : DONE;
}

static bool are_settled(const world_stamp *stamps, size_t count, double time) {
    for (size_t i = 0; i < count; i++) {
        const double moments[] = {stamps[i].from, stamps[i].until, fmin(stamps[i].stops, stamps[i].until)};
        for (int k = 0; k < 3; k++) {
            if (isfinite(moments[k]) && !has_passed(moments[k], time)) return false;
        }
    }
    return true;
}

bool is_world_settled(const world *w, double time) {
    return are_settled(w->obstacles, w->obstacle_count, time) && are_settled(w->volumes, w->volume_count, time);
}
