// Follows the commits of the mesh. Only those whose ground or path a change touches do any work.
#include "crowd/flock.h"

bool bwi_has_new_tiles(const bw_crowd *crowd) {
    return crowd->mesh && (crowd->world.has_new_tiles || crowd->base_revision != crowd->mesh->base_revision);
}

bool bwi_is_behind(const bw_crowd *crowd) {
    if (!crowd->mesh) return false;
    bool is_behind = crowd->world.is_behind;
    for (const bwi_ground *ground = crowd->grounds.items; ground < BWI_END(crowd->grounds.items, crowd->grounds.count);
         ground++) {
        is_behind |= ground->mesh && ground->revision != ground->mesh->revision;
    }
    return is_behind;
}

static bool does_leg_meet(bwi_point a, bwi_point b, bwi_box box) {
    bwi_box bounds = {a, a};
    bwi_box_add(&bounds, b);
    if (!bwi_boxes_meet(bounds, box)) return false;
    const bwi_point corners[] = {box.low, {box.high.x, box.low.z}, box.high, {box.low.x, box.high.z}};
    bool is_left = false, is_right = false;
    for (size_t i = 0; i < BWI_COUNT_OF(corners); i++) {
        int64_t side = bwi_side(a, b, corners[i]);
        is_left |= side >= 0;
        is_right |= side <= 0;
    }
    return is_left && is_right;
}

static bool does_path_meet(const bwi_agent *agent, bwi_box box) {
    const bwi_journey *journey = &agent->journey;
    bwi_point from = agent->place.at, goal = journey->goal.place.at;
    bwi_box bounds = journey->bounds;
    bwi_box_add(&bounds, from);
    if (!bwi_boxes_meet(bounds, box)) return false;
    for (uint32_t i = journey->corners.count + 1; i-- > 0; from = bwi_point_of(journey, i)->place.at) {
        if (does_leg_meet(from, bwi_point_of(journey, i)->place.at, box)) return true;
    }
    return bwi_boxes_meet((bwi_box){goal, goal}, box);
}

// What it takes to be free of walls.
static bwi_box room_of(const bwi_agent *agent) {
    double steps = agent->wall_room / agent->ground->settings.lattice.step + 2;
    int32_t reach = (int32_t)BWI_CLAMP(steps, 0, 2.0 * BWI_LATTICE_REACH);
    bwi_point at = agent->place.at;
    return (bwi_box){{at.x - reach, at.z - reach}, {at.x + reach, at.z + reach}};
}

bool bwi_is_touched(const bw_crowd *crowd, const bwi_agent *agent) {
    if (agent->is_touched || bwi_has_new_tiles(crowd)) return true;
    uint64_t revision = bwi_ground_of(crowd, agent)->revision;
    if (revision == agent->ground->revision) return false;
    // A way may open, and a link may go, anywhere.
    if (agent->footing != BWI_ON_GROUND || agent->journey.is_partial || agent->journey.has_links) return true;
    bwi_changes changes = bwi_changes_since(agent->ground, revision);
    bwi_box room = room_of(agent);
    for (uint32_t i = 0; i < changes.count; i++) {
        bwi_box box = changes.items[i].box;
        if (bwi_boxes_meet(room, box) || (bwi_has_destination(agent) && does_path_meet(agent, box))) return true;
    }
    return changes.is_everything;
}

static void pin_again(const bw_mesh *mesh, bwi_pin *pin) {
    *pin = bwi_pin_under(mesh, pin->position);
}

// The ends of links stay exactly where they are, and those in the air stay there.
static void pin_journey_again(const bw_mesh *mesh, bwi_journey *journey) {
    pin_again(mesh, &journey->goal);
    pin_again(mesh, &journey->end);
    for (uint32_t i = 0; i < journey->corners.count; i++) {
        bwi_corner *corner = &journey->corners.items[i];
        bw_vec3 position = corner->pin.position;
        if (corner->is_aloft) continue;
        pin_again(mesh, &corner->pin);
        if (corner->kind == BWI_AT_VERTEX) corner->pin.position = position;
    }
}

// Whether only what a commit can bring stands between the agent and its next point. Otherwise it has been pushed.
static bool is_newly_hidden(const bwi_agent *agent) {
    const bw_mesh *mesh = agent->ground;
    const bwi_pin *next = bwi_point_of(&agent->journey, agent->journey.corners.count), here = bwi_pin_of(agent);
    if (next->place.zone == BW_NONE) return true;
    return bwi_can_walk(mesh->base, NULL, BWI_ANY_COST, bwi_base_place(mesh, &here), bwi_base_place(mesh, next));
}

bool bwi_review_path(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bwi_put_on(agent->ground, &journey->goal);
    if (journey->is_partial && journey->need < BWI_NEEDS_OPENING) journey->need = BWI_NEEDS_OPENING;
    if (!journey->has_path || (journey->is_there && !bwi_holds_spot(agent))) {
        bwi_put_on(agent->ground, &journey->end);
        journey->corners.count = 0;
        bwi_take_bearings(agent);
        return false;
    }
    if (!journey->is_there) bwi_note_for_events(agent, BWI_RECHECK_EVENTS);
    bwi_path_verdict verdict = bwi_check_path(agent);
    if (verdict == BWI_PATH_IS_BLOCKED) return true;
    if (verdict == BWI_PATH_OUT_OF_SIGHT && is_newly_hidden(agent)) {
        bwi_cut_first_leg(agent);
        return true;
    }
    if (verdict == BWI_PATH_HOLDS || journey->is_there) return false;
    if (verdict == BWI_PATH_OUT_OF_SIGHT && (journey->is_given || agent->route != BW_NONE)) {
        if (!journey->need) journey->need = BWI_NEEDS_WAY_BACK;
        return false;
    }
    if (!journey->is_given) journey->need = BWI_NEEDS_PATH;
    return !journey->is_given;
}

static void follow_change(bw_crowd *crowd, bwi_agent *agent, bool has_new_tiles) {
    if (has_new_tiles) {
        agent->base_zone = BW_NONE;
        agent->transit.to.base_zone = BW_NONE;
        if (bwi_has_destination(agent)) pin_journey_again(crowd->mesh, &agent->journey);
    }
    bwi_refind_footing(crowd, agent);
    if (bwi_has_destination(agent) && bwi_review_path(agent) && agent->flock != BW_NONE) {
        crowd->world.flocks.items[agent->flock].is_turned = true;
    }
    agent->is_touched = false;
    bwi_update_note(crowd, agent);
}

static void review_flock(bw_crowd *crowd, bwi_flock *flock, bool has_new_tiles) {
    if (has_new_tiles) {
        pin_again(crowd->mesh, &flock->goal);
        for (uint32_t i = 0; i < flock->spots.count; i++) pin_again(crowd->mesh, &flock->spots.items[i]);
        for (uint32_t i = 0; i < flock->corners.count; i++) pin_again(crowd->mesh, &flock->corners.items[i].pin);
    }
    if (flock->is_turned) bwi_replan_flock(crowd, flock);
    flock->is_turned = false;
    if (flock->members.count) bwi_review_spots(crowd, flock);
}

void bwi_catch_up(bw_crowd *crowd) {
    if (!bwi_is_behind(crowd)) return;
    bwi_world *world = &crowd->world;
    bool has_new_tiles = bwi_has_new_tiles(crowd);
    bwi_stop_running(crowd);
    for (uint32_t slot = 0; slot < world->agents.count; slot++) {
        bwi_agent *agent = &world->agents.items[slot];
        if (agent->presence != BWI_VACANT && bwi_is_touched(crowd, agent)) follow_change(crowd, agent, has_new_tiles);
    }
    for (uint32_t i = 0; i < world->flocks.count; i++) {
        if (world->flocks.items[i].has_goal) review_flock(crowd, &world->flocks.items[i], has_new_tiles);
    }
    world->is_behind = world->has_new_tiles = false;
    bwi_note_revisions(crowd);
}

void bwi_note_revisions(bw_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->grounds.count; i++) {
        crowd->grounds.items[i].revision = bw_mesh_revision(crowd->grounds.items[i].mesh);
    }
    if (crowd->mesh) crowd->base_revision = crowd->mesh->base_revision;
}

void bwi_start_afresh(bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bool stays = journey->is_there && !journey->is_partial && !bwi_holds_spot(agent);
    if (bwi_has_destination(agent) && !stays && !(journey->is_handed && journey->is_given))
        bwi_set_out(agent, journey->goal);
    bwi_refind_footing(crowd, agent);
    if (bwi_has_destination(agent)) bwi_review_path(agent);
    if (agent->spot != BW_NONE) crowd->world.flocks.items[agent->flock].is_laid_out = false;
    bwi_update_note(crowd, agent);
}
