// Saves, hashes and restores a crowd's world.
//
// One description of the world serves all three: each field is *carried* between memory and a stream of little-endian
// words. A stream that reads checks every number, count and index, so that no later step has to.
#include "crowd/flock.h"
#include "crowd/marks.h"
#include "crowd/stream.h"

#define MAGIC 0x44574342U // "BCWD"
#define VERSION 1

// The numbers of zones depend on the history of edits, so it carries which piece of its base zone a pin is on. That is
// left out with a NULL `ground`, and the base zone too when the tiles have changed: the crowd finds those anew.
static void carry_pin(stream *s, const bw_mesh *ground, bwi_pin *pin) {
    const bw_mesh *mesh = s->crowd->mesh;
    const int32_t reach = BWI_LATTICE_REACH;
    carry_position(s, &pin->position);
    if (!mesh) return;
    bwi_point *at = &pin->place.at;
    at->x = (int32_t)carry_word(s, (uint32_t)at->x);
    at->z = (int32_t)carry_word(s, (uint32_t)at->z);
    require(s, bwi_boxes_meet((bwi_box){{-reach, -reach}, {reach, reach}}, (bwi_box){*at, *at}));
    // A pin that is not in use is all zero, but a mesh whose tiles are all unloaded has no zone 0.
    if (!mesh->base->zone_count) pin->base_zone = BW_NONE;
    pin->base_zone = s->has_new_tiles ? BW_NONE : carry_word(s, pin->base_zone);
    if (s->has_other_zones) {
        if (ground && pin->base_zone != BW_NONE) carry_word(s, 0);
        pin->base_zone = BW_NONE;
    }
    require(s, pin->base_zone == BW_NONE || pin->base_zone < mesh->base->zone_count);
    uint32_t zone = pin->place.zone;
    pin->place.zone = BW_NONE;
    if (!ground || pin->base_zone == BW_NONE || s->status) return;
    bwi_zone_range pieces = bwi_pieces_of(ground, pin->base_zone);
    uint32_t piece = carry_word(s, zone == BW_NONE ? BW_NONE : zone - pieces.first);
    if (piece == BW_NONE) return;
    if (s->from) require(s, piece < pieces.end - pieces.first && bwi_zone_holds(ground, pieces.first + piece, *at));
    if (!s->status) pin->place.zone = pieces.first + piece;
}

static void carry_loose_pin(stream *s, bwi_pin *pin) {
    carry_pin(s, NULL, pin);
}

// On `s->ground`.
static void carry_corner(stream *s, bwi_corner *corner) {
    require(s, s->crowd->mesh);
    carry_pin(s, s->ground, &corner->pin);
    corner->kind = (uint8_t)carry_below(s, corner->kind, BWI_AT_VERTEX + 1);
    carry_id(s, &corner->link.index, &corner->link.generation);
    CARRY_FLAGS(s, &corner->is_reversed, &corner->turns_left, &corner->is_check_point, &corner->is_aloft);
}

static void carry_agent_def(stream *s, bw_agent_def *def) {
    double *numbers[] = {&def->radius,       &def->speed,        &def->acceleration_time,  &def->turn_rate,
                         &def->time_horizon, &def->wall_horizon, &def->neighbour_distance, &def->entry_time,
                         &def->clearance,    &def->escape_time};
    for (size_t i = 0; i < BWI_COUNT_OF(numbers); i++) *numbers[i] = carry_setting(s, *numbers[i]);
    def->size = sizeof *def;
    def->max_neighbours = carry_word(s, def->max_neighbours);
    def->priority = (int32_t)carry_word(s, (uint32_t)def->priority);
    def->layers = carry_word(s, def->layers);
    def->mask = carry_word(s, def->mask);
    def->profile = carry_word(s, def->profile);
    CARRY_FLAGS(s, &def->host_moved, &def->hold_goal, &def->leave_on_arrival, &def->host_crosses);
    require(s, !bwi_check_agent_def(s->crowd, def, NULL));
}

static void carry_temper(stream *s, bwi_temper *temper) {
    float *numbers[] = {&temper->demand.weight, &temper->impatience,      &temper->wariness, &temper->thwarted_time,
                        &temper->stalled_time,  &temper->least_remaining, &temper->away_time};
    for (size_t i = 0; i < BWI_COUNT_OF(numbers); i++) *numbers[i] = carry_float(s, *numbers[i]);
    carry_vec(s, &temper->demand.velocity);
    temper->inherited = carry_long(s, temper->inherited);
    temper->setbacks = carry_word(s, temper->setbacks);
    temper->is_asking = carry_flag(s, temper->is_asking);
}

static void carry_journey(stream *s, bwi_journey *journey) {
    bwi_bend *bend = &journey->bend;
    float *numbers[] = {&bend->side,       &bend->next_side,    &bend->berth,        &bend->beyond,
                        &bend->dearest,    &bend->next_dearest, &journey->remaining, &journey->slack,
                        &journey->look_in, &journey->dearest};
    for (size_t i = 0; i < BWI_COUNT_OF(numbers); i++) *numbers[i] = carry_float(s, *numbers[i]);
    CARRY_FLAGS(s, &journey->has_path, &journey->is_partial, &journey->is_there, &journey->has_arrived,
                &journey->is_beside, &journey->is_cut, &journey->has_links, &journey->is_given, &journey->is_handed,
                &journey->is_asked_for, &journey->takes_nearest);
    carry_position(s, &bend->at);
    carry_vec(s, &bend->onward);
    journey->need = (uint8_t)carry_below(s, journey->need, BWI_NEEDS_PATH + 1);
    carry_pin(s, s->ground, &journey->end);
    carry_pin(s, s->ground, &journey->goal);
    carry_position(s, &journey->planned_goal);
    carry_position(s, &journey->nearest);
    carry_id(s, &journey->quarry.index, &journey->quarry.generation);
    CARRY_ARRAY(s, &journey->corners, bwi_corner, carry_corner)
    CARRY_ARRAY(s, &journey->stops, bw_vec3, carry_position)
    if (s->from && !s->status) bwi_bound_path(journey);
}

static void carry_transit(stream *s, bwi_transit *transit) {
    carry_loose_pin(s, &transit->to);
    carry_id(s, &transit->link.index, &transit->link.generation);
    carry_id(s, &transit->vertex.index, &transit->vertex.generation);
    carry_index(s, &transit->tag);
    transit->way_left = carry_setting(s, transit->way_left);
    transit->time_left = carry_float(s, transit->time_left);
    transit->is_finished = carry_flag(s, transit->is_finished);
    require(s, transit->way_left >= 0);
}

static void carry_path_event(stream *s, bw_path_event *event) {
    event->kind = carry_below(s, event->kind, BW_PATH_EVENT_CUT + 1);
    carry_index(s, &event->tag);
    carry_position(s, &event->position);
    event->way_left = carry_double(s, event->way_left);
    carry_id(s, &event->vertex.index, &event->vertex.generation);
    carry_id(s, &event->link.index, &event->link.generation);
    event->is_check_point = carry_flag(s, event->is_check_point);
}

static void carry_milestone(stream *s, bwi_milestone *milestone) {
    carry_index(s, &milestone->corner_count);
    milestone->is_at_corner = carry_flag(s, milestone->is_at_corner);
}

static void carry_watch(stream *s, bwi_agent *agent) {
    bwi_watch watch = agent->watch ? *agent->watch : (bwi_watch){0};
    if (s->from && !s->status) {
        agent->watch = BWI_NEW(&s->crowd->def.allocator, bwi_watch, 1);
        if (!agent->watch) s->status = BW_ERROR_MEMORY;
    }
    CARRY_ARRAY(s, &watch.events, bw_path_event, carry_path_event)
    CARRY_ARRAY(s, &watch.milestones, bwi_milestone, carry_milestone)
    watch.passed_count = carry_below(s, watch.passed_count, watch.events.count + 1);
    watch.profile = carry_below(s, watch.profile, s->crowd->profiles.count);
    require(s, s->crowd->mesh && watch.milestones.count == watch.events.count);
    if (s->from && agent->watch) *agent->watch = watch;
}

// Reading gives the agent its traits, its ground and its rules.
static void carry_settings(stream *s, bwi_agent *agent) {
    bw_agent_def def = agent->def ? *agent->def : (bw_agent_def){0};
    def.entry_time = agent->entry_time;
    carry_agent_def(s, &def);
    agent->entry_time = def.entry_time;
    agent->profile = carry_below(s, agent->profile, s->crowd->profiles.count);
    if (!s->from || s->status) return;
    bool has_memory = bwi_hold_def(s->crowd->self, &def, &agent->def);
    s->status = has_memory ? bwi_take_ground(s->crowd->self, &def, &agent->size_class, NULL) : BW_ERROR_MEMORY;
    if (s->status) return;
    agent->ground = bwi_ground_of(s->crowd, agent)->mesh;
    agent->rules = bwi_profile_of(s->crowd, agent)->rules;
}

static void carry_footing(stream *s, bwi_agent *agent) {
    bool is_touched = !s->from && s->is_behind && bwi_is_touched(s->crowd, agent);
    is_touched = agent->is_touched = carry_flag(s, is_touched);
    require(s, is_touched ? s->is_behind : !s->has_new_tiles);
    agent->footing = (uint8_t)carry_below(s, agent->footing, s->crowd->mesh ? BWI_STRANDED + 1 : 1);
    s->ground = is_touched || s->status ? NULL : agent->ground;
    bwi_pin pin = {agent->position, agent->place, agent->base_zone};
    carry_pin(s, s->ground && agent->footing <= BWI_ESCAPING ? bwi_mesh_under(agent) : NULL, &pin);
    if (agent->footing != BWI_ON_GROUND) carry_transit(s, &agent->transit);
    agent->position = pin.position;
    agent->place = pin.place;
    agent->base_zone = pin.base_zone;
    agent->is_touched |= s->has_other_zones;
    if (!s->ground || s->has_other_zones) return;
    require(s, agent->footing > BWI_ESCAPING || pin.place.zone != BW_NONE);
    require(s, agent->footing != BWI_ALOFT || bwi_graph_node_of(s->ground->graph, agent->transit.vertex));
}

static void carry_agent(stream *s, bwi_agent *agent) {
    carry_index(s, &agent->generation);
    agent->presence = (uint8_t)carry_below(s, agent->presence, BWI_GONE + 1);
    if (agent->presence == BWI_VACANT) return;
    carry_settings(s, agent);
    carry_footing(s, agent);
    agent->order = (uint8_t)carry_below(s, agent->order, BWI_KEEP_VELOCITY + 1);
    agent->chores = (uint8_t)carry_below(s, agent->chores, s->crowd->mesh ? BWI_ALL_CHORES + 1 : 1);
    CARRY_FLAGS(s, &agent->is_stopped, &agent->is_resting, &agent->has_events);
    carry_vec(s, &agent->velocity);
    carry_vec(s, &agent->facing);
    carry_vec(s, &agent->preferred);
    // Only a cache, but it decides in which step a wall is first noticed.
    agent->wall_room = carry_float(s, agent->wall_room);
    carry_index(s, &agent->flock);
    carry_index(s, &agent->spot);
    carry_index(s, &agent->route);
    carry_temper(s, &agent->temper);
    if (bwi_has_destination(agent)) carry_journey(s, &agent->journey);
    if (agent->has_events) carry_watch(s, agent);
    require(s, s->crowd->mesh || !agent->journey.need);
    require(s, !agent->is_resting || s->crowd->def.avoidance != BW_AVOID_PLAIN_ORCA);
    require(s, !agent->journey.takes_nearest || agent->journey.stops.count);
}

static void carry_route(stream *s, bwi_shared_route *route) {
    carry_index(s, &route->first_corner);
    carry_index(s, &route->corner_count);
}

static void carry_flock(stream *s, bwi_flock *flock) {
    carry_index(s, &flock->generation);
    flock->exists = carry_flag(s, flock->exists);
    if (!flock->exists) return;
    bw_flock_def *def = &flock->def;
    double *numbers[] = {&def->radar_range,     &def->cohesion, &def->separation,     &def->alignment,
                         &def->waypoint_radius, &def->spacing,  &def->longest_detour, &flock->spread};
    for (size_t i = 0; i < BWI_COUNT_OF(numbers); i++) *numbers[i] = carry_double(s, *numbers[i]);
    def->size = sizeof *def;
    require(s, !bwi_check_flock_def(def, NULL));
    flock->has_goal = carry_flag(s, flock->has_goal);
    flock->is_laid_out = carry_flag(s, flock->is_laid_out);
    flock->has_stopped = carry_flag(s, flock->has_stopped);
    if (flock->has_goal) carry_loose_pin(s, &flock->goal);
    carry_index(s, &flock->taken_spots);
    CARRY_ARRAY(s, &flock->members, uint32_t, carry_index)
    CARRY_ARRAY(s, &flock->spots, bwi_pin, carry_loose_pin)
    s->ground = NULL;
    CARRY_ARRAY(s, &flock->routes, bwi_shared_route, carry_route)
    CARRY_ARRAY(s, &flock->corners, bwi_corner, carry_corner)
}

static void carry_fence(stream *s, bwi_fence *fence) {
    double *numbers[] = {&fence->from.x, &fence->from.z, &fence->to.x, &fence->to.z};
    for (size_t i = 0; i < BWI_COUNT_OF(numbers); i++) *numbers[i] = carry_double(s, *numbers[i]);
    require(s, !s->crowd->mesh && bwi_length(fence->to.x - fence->from.x, fence->to.z - fence->from.z) > 0);
}

// Returns the version, or 0 for what is no saved state.
static double carry_version(stream *s) {
    require(s, carry_double(s, MAGIC) == MAGIC);
    return carry_double(s, VERSION);
}

// Returns whether the crowd that saved had the same.
static bool carry_mark(stream *s, uint64_t mark) {
    return carry_long(s, mark) == mark;
}

// Returns what keeps the crowd from taking the state, or NULL.
static const char *carry_marks(stream *s) {
    const bw_crowd *crowd = s->crowd;
    const char *fault = NULL;
    bwi_mesh_marks marks = bwi_marks_of(crowd);
    if (!carry_mark(s, crowd->def.avoidance)) fault = "has another `avoidance`";
    if (!carry_mark(s, crowd->def.move_agents)) fault = "has another `move_agents`";
    if (carry_word(s, crowd->profiles.count) > crowd->profiles.count) fault = "has more profiles";
    if (!carry_mark(s, marks.edits)) fault = "is on a mesh with other obstacles, volumes or links";
    if (!carry_mark(s, marks.tiles)) fault = "is on another mesh, or on other tiles of it";
    s->has_other_zones = !carry_mark(s, marks.zones);
    require(s, crowd->mesh || fault || !s->has_other_zones);
    return fault;
}

static void carry_asking(stream *s, bwi_asking *asking) {
    carry_index(s, &asking->slot);
    carry_index(s, &asking->slice_count);
    carry_index(s, &asking->first_work);
    carry_position(s, &asking->start);
    carry_position(s, &asking->goal);
}

// Returns the hash of all before the checksum.
static uint64_t carry_world(stream *s, bwi_world *world) {
    world->time = carry_double(s, world->time);
    carry_index(s, &world->next_to_plan);
    world->next_round = carry_double(s, world->next_round);
    carry_index(s, &world->next_to_reroute);
    carry_asking(s, &world->asking);
    s->is_behind = world->is_behind = carry_flag(s, bwi_is_behind(s->crowd));
    s->has_new_tiles = world->has_new_tiles = carry_flag(s, bwi_has_new_tiles(s->crowd));
    require(s, s->is_behind ? s->crowd->mesh != NULL : !s->has_new_tiles);
    CARRY_ARRAY(s, &world->agents, bwi_agent, carry_agent)
    CARRY_ARRAY(s, &world->vacant, uint32_t, carry_index)
    CARRY_ARRAY(s, &world->flocks, bwi_flock, carry_flock)
    CARRY_ARRAY(s, &world->fences, bwi_fence, carry_fence)
    if (s->has_other_zones) world->is_behind = world->has_new_tiles = true; // so every place is found anew
    uint64_t hash = s->hash;
    require(s, carry_mark(s, hash) && s->at == s->size);
    return hash;
}

static uint64_t write_world(stream *s) {
    bwi_world copy = s->crowd->world;
    carry_version(s);
    carry_marks(s);
    return carry_world(s, &copy);
}

size_t bw_crowd_save(const bw_crowd *crowd, void *bytes, size_t capacity) {
    if (!crowd) return 0;
    stream measure = {.crowd = crowd};
    write_world(&measure);
    if (bytes && capacity >= measure.at) write_world(&(stream){.crowd = crowd, .to = bytes});
    return measure.at;
}

uint64_t bw_crowd_hash(const bw_crowd *crowd) {
    return crowd ? write_world(&(stream){.crowd = crowd}) : 0;
}

static bool is_membership_sound(const bwi_world *world, const bwi_agent *agent) {
    if (agent->flock == BW_NONE) return agent->spot == BW_NONE && agent->route == BW_NONE;
    if (agent->flock >= world->flocks.count) return false;
    const bwi_flock *flock = &world->flocks.items[agent->flock];
    return (agent->spot == BW_NONE || agent->spot < flock->spots.count) &&
           agent->order == (flock->has_goal ? BWI_GO : BWI_NO_ORDER) &&
           (agent->route == BW_NONE || agent->route < flock->routes.count);
}

// Each vacant slot, and each member of a flock, must be listed exactly once. `is_listed` is zeroed scratch.
static bool are_lists_sound(const bwi_world *world, bool *is_listed) {
    const bwi_agent *agents = world->agents.items;
    for (uint32_t list = 0; list <= world->flocks.count; list++) {
        const bwi_flock *flock = list < world->flocks.count ? &world->flocks.items[list] : NULL;
        const bwi_indices *slots = flock ? &flock->members : &world->vacant;
        for (uint32_t i = 0; i < slots->count; i++) {
            uint32_t slot = slots->items[i];
            if (slot >= world->agents.count || is_listed[slot]) return false;
            bool is_vacant = agents[slot].presence == BWI_VACANT;
            if (flock ? is_vacant || agents[slot].flock != list : !is_vacant) return false;
            is_listed[slot] = true;
        }
        for (uint32_t i = 0; flock && i < flock->routes.count; i++) {
            const bwi_shared_route *route = &flock->routes.items[i];
            if ((uint64_t)route->first_corner + route->corner_count > flock->corners.count) return false;
        }
    }
    for (uint32_t slot = 0; slot < world->agents.count; slot++) {
        bool is_vacant = agents[slot].presence == BWI_VACANT;
        if (is_listed[slot] != (is_vacant || agents[slot].flock != BW_NONE)) return false;
        if (!is_vacant && !is_membership_sound(world, &agents[slot])) return false;
    }
    return true;
}

static bw_status prepare_for(bw_crowd *crowd, bwi_world *world) {
    const bw_allocator *allocator = &crowd->def.allocator;
    bool *is_listed = BWI_NEW_ZEROED(allocator, bool, world->agents.count);
    if (!is_listed) return BW_ERROR_MEMORY;
    bool is_sound = are_lists_sound(world, is_listed);
    bwi_release(allocator, is_listed);
    if (!is_sound) return BW_ERROR_DATA;
    uint32_t max_neighbours = 0;
    for (uint32_t slot = 0; slot < world->agents.count; slot++) {
        const bw_agent_def *def = world->agents.items[slot].def;
        if (def) max_neighbours = BWI_MAX(max_neighbours, def->max_neighbours);
    }
    return bwi_make_room(crowd, world, world->agents.count, max_neighbours) ? BW_OK : BW_ERROR_MEMORY;
}

// Whether the checksum holds, which tells a crowd that differs from bytes that are damaged.
static bool is_whole(const void *bytes, size_t size) {
    stream s = {.from = bytes, .size = size};
    while (!s.status && s.at + 8 < size) carry_word(&s, 0);
    return carry_mark(&s, s.hash) && !s.status;
}

bw_status bw_crowd_restore(bw_crowd *crowd, const void *bytes, size_t size) {
    if (bwi_check_crowd(crowd)) return BW_ERROR_ARGUMENT;
    if (!bytes) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "the saved state is NULL");
    stream s = {.crowd = crowd, .from = bytes, .size = size};
    double version = carry_version(&s);
    if (!s.status && version > VERSION) {
        return BWI_FAIL(&crowd->error, BW_ERROR_DATA,
                        "the saved state has version %g, and this library reads only up to %d: update Byway", version,
                        VERSION);
    }
    require(&s, version == VERSION);
    if (s.status) return BWI_FAIL(&crowd->error, BW_ERROR_DATA, "this is not the saved state of a crowd");
    const char *fault = carry_marks(&s);
    if (fault && is_whole(bytes, size))
        return BWI_FAIL(&crowd->error, BW_ERROR_DATA, "the crowd that was saved %s", fault);
    require(&s, !fault);
    bwi_world world = {0};
    carry_world(&s, &world);
    bw_status status = s.status ? s.status : prepare_for(crowd, &world);
    if (!status) bwi_stop_running(crowd);
    bwi_release_world(crowd, status ? &world : &crowd->world);
    if (status == BW_ERROR_MEMORY) return bwi_out_of_memory(&crowd->error);
    if (status) return BWI_FAIL(&crowd->error, status, "the saved state is damaged or cut short");

    crowd->world = world;
    bwi_note_revisions(crowd);
    crowd->indexed_fences = crowd->events.count = 0;
    for (uint32_t slot = 0; slot < world.agents.count; slot++) bwi_update_note(crowd, &world.agents.items[slot]);
    return BW_OK;
}
