// Adds and replaces profiles.
#include "crowd/mang/round.h"

static const bw_profile_def default_def = {.size = sizeof(bw_profile_def)};

void bw_init_profile_def(bw_profile_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

bw_status bwi_check_has_mesh(bw_crowd *crowd) {
    if (bwi_check_crowd(crowd)) return BW_ERROR_ARGUMENT;
    if (crowd->mesh) return BW_OK;
    return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "profiles, paths and requests are only for a crowd on a mesh");
}

bw_status bwi_check_profile(const bw_crowd *crowd, uint32_t profile, bw_error *error) {
    if (profile < crowd->profiles.count) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the crowd has no profile %u", profile);
}

static void destroy_profile(bw_crowd *crowd, bwi_profile *profile) {
    bw_request_destroy(profile->request);
    bwi_release(&crowd->def.allocator, profile);
}

static bw_status create_request(bw_crowd *crowd, bwi_profile *profile, uint32_t id, const bw_request_table *table) {
    bw_path_def path = bw_default_path_def();
    path.snap_distance = crowd->def.snap_distance;
    path.profile = id;
    path.traversal = profile->rules;
    bw_request_def def = bw_default_request_def();
    def.allocator = crowd->def.allocator;
    def.table = table;
    def.user = profile->table_user;
    def.path = &path;
    profile->request = bw_request_create(&def, &crowd->error);
    if (!profile->request) return crowd->error.status;
    if (bwi_read_mang_profile(profile, table, &crowd->error)) return crowd->error.status;
    if (profile->is_among_agents || table == bw_path_table()) { // the crowd plans these itself, on all its workers
        bw_request_destroy(profile->request);
        profile->request = NULL;
    }
    return BW_OK;
}

// NULL on failure.
static bwi_profile *create_profile(bw_crowd *crowd, uint32_t id, const bw_profile_def *given) {
    bw_profile_def def = default_def;
    if (bwi_read_def(&def, sizeof def, given, "bw_profile_def", &crowd->error)) return NULL;
    bwi_profile *profile = BWI_NEW_ZEROED(&crowd->def.allocator, bwi_profile, 1);
    if (!profile) {
        bwi_out_of_memory(&crowd->error);
        return NULL;
    }
    profile->rules = def.traversal ? &profile->traversal : NULL;
    profile->table_user = def.table_user;
    profile->observer = (bwi_observer){def.on_added, def.on_dropping, def.observer_user};
    profile->has_events = def.want_events || def.on_added || def.on_dropping;
    bw_status status =
        def.traversal ? bwi_read_traversal(crowd->mesh, def.traversal, &profile->traversal, &crowd->error) : BW_OK;
    if (!status && def.table) status = create_request(crowd, profile, id, def.table);
    if (!status) return profile;
    destroy_profile(crowd, profile);
    return NULL;
}

static uint32_t add_profile(bw_crowd *crowd, const bw_profile_def *def) {
    uint32_t id = crowd->profiles.count;
    if (!BWI_RESERVE(&crowd->def.allocator, &crowd->profiles, (size_t)id + 1)) {
        bwi_out_of_memory(&crowd->error);
        return BW_NONE;
    }
    crowd->profiles.items[id] = create_profile(crowd, id, def);
    return crowd->profiles.items[id] ? crowd->profiles.count++ : BW_NONE;
}

bool bwi_open_profiles(bw_crowd *crowd) {
    return add_profile(crowd, NULL) == 0;
}

void bwi_release_profiles(bw_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->profiles.count; i++) destroy_profile(crowd, crowd->profiles.items[i]);
    bwi_release(&crowd->def.allocator, crowd->profiles.items);
}

uint32_t bw_crowd_add_profile(bw_crowd *crowd, const bw_profile_def *def) {
    return bwi_check_has_mesh(crowd) ? BW_NONE : add_profile(crowd, def);
}

bw_status bw_crowd_set_profile(bw_crowd *crowd, uint32_t profile, const bw_profile_def *def) {
    if (bwi_check_has_mesh(crowd) || bwi_check_profile(crowd, profile, &crowd->error)) return BW_ERROR_ARGUMENT;
    bwi_profile *made = create_profile(crowd, profile, def), *old = crowd->profiles.items[profile];
    if (!made) return crowd->error.status;
    bwi_agent *agents = crowd->world.agents.items;
    bwi_stop_running(crowd);
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        if (agents[slot].watch && agents[slot].watch->profile == profile)
            bwi_drop_path_events(crowd, &agents[slot], BW_DROP_REPLACED);
    }
    // What the old rules point to may be gone already, so nobody catches up by them.
    crowd->profiles.items[profile] = made;
    destroy_profile(crowd, old);
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        if (agents[slot].presence != BWI_VACANT) bwi_use_profile(crowd, &agents[slot], agents[slot].profile);
    }
    bwi_catch_up(crowd);
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        bwi_agent *agent = &agents[slot];
        if (agent->presence == BWI_VACANT || (agent->profile != profile && bwi_planning_profile(agent) != profile))
            continue;
        bwi_use_profile(crowd, agent, bwi_planning_profile(agent));
        bwi_start_afresh(crowd, agent);
    }
    return BW_OK;
}

uint32_t bw_crowd_agent_profile(const bw_crowd *crowd, bw_agent_id agent) {
    const bwi_agent *found = bwi_agent_of(crowd, agent);
    return found ? found->profile : BW_NONE;
}
