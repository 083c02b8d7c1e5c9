// Keeps a ground for each size of agent: the mesh itself, or a layer that is shrunk further.
#include "crowd/crowd.h"

enum {
    SIZES_IN_A_DOUBLING = 8
};

static double size_class_of(double radius) {
    double unit = 0x1p-40;
    while (radius > 2 * SIZES_IN_A_DOUBLING * unit) unit *= 2;
    return ceil(radius / unit) * unit;
}

// 0 for the mesh itself.
static double clearance_for(const bw_mesh *mesh, const bw_agent_def *def) {
    if (!mesh) return 0;
    const bwi_mesh_settings *settings = &mesh->settings;
    double enough = settings->agent_radius * (1 + 1e-6); // either may have been a float
    if (def->clearance != BW_OWN_RADIUS) return def->clearance > enough ? def->clearance : 0;
    bool is_known = settings->agent_radius > 0 || settings->tile_size;
    return is_known && def->radius > enough ? size_class_of(def->radius) : 0;
}

static bw_query *create_query(const bw_crowd *crowd, const bwi_ground *ground) {
    bw_query_def def = bw_default_query_def();
    def.allocator = crowd->def.allocator;
    def.use_landmarks = crowd->def.use_landmarks;
    return bw_query_create(ground->mesh, &def, NULL);
}

static void close_ground(bw_crowd *crowd, bwi_ground *ground) {
    for (uint32_t i = 0; ground->queries && i <= bwi_worker_count(&crowd->def.tasks); i++)
        bw_query_destroy(ground->queries[i]);
    bwi_release(&crowd->def.allocator, ground->queries);
    bw_mang_destroy(ground->mang);
    if (ground->mesh && ground->clearance > 0) bwi_let_go(ground->mesh);
    *ground = (bwi_ground){0};
}

static bw_status open_ground(bw_crowd *crowd, bwi_ground *ground, double clearance, bw_error *error) {
    bw_error failure = {0};
    const bw_mesh *mesh = clearance > 0 ? bwi_mesh_for_radius(crowd->mesh, clearance, &failure) : crowd->mesh;
    if (!mesh) return BWI_FAIL(error, failure.status, "%s", failure.message);
    uint32_t count = bwi_worker_count(&crowd->def.tasks);
    *ground = (bwi_ground){.mesh = mesh, .clearance = clearance, .revision = mesh->revision};
    ground->queries = BWI_NEW_ZEROED(&crowd->def.allocator, bw_query *, count + 1);
    bool has_memory = ground->queries;
    for (uint32_t i = 0; i < count && has_memory; i++) has_memory = (ground->queries[i] = create_query(crowd, ground));
    if (has_memory) return BW_OK;
    close_ground(crowd, ground);
    return bwi_out_of_memory(error);
}

bw_status bwi_open_grounds(bw_crowd *crowd, bw_error *error) {
    if (!BWI_PUSH(&crowd->def.allocator, &crowd->grounds, (bwi_ground){0})) return bwi_out_of_memory(error);
    if (!crowd->mesh) return BW_OK;
    crowd->base_revision = crowd->mesh->base_revision;
    bw_status status = crowd->def.use_landmarks ? bw_mesh_prepare(crowd->mesh, &crowd->def.tasks, error) : BW_OK;
    return status ? status : open_ground(crowd, crowd->grounds.items, 0, error);
}

bool bwi_renew_landmarks(bw_crowd *crowd) {
    if (!crowd->mesh || !crowd->def.use_landmarks || atomic_load(&crowd->mesh->aids->landmarks)) return true;
    bool is_idle = bwi_next_noted(crowd, 0, BWI_NOTE_TO_PLAN | BWI_NOTE_TO_ASK) == crowd->world.agents.count;
    return is_idle || bw_mesh_prepare(crowd->mesh, &crowd->def.tasks, NULL) == BW_OK;
}

void bwi_release_grounds(bw_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->grounds.count; i++) close_ground(crowd, &crowd->grounds.items[i]);
    bwi_release(&crowd->def.allocator, crowd->grounds.items);
}

// A layer without agents is kept until another is needed, since a size that has been used tends to come again.
static bw_status add_ground(bw_crowd *crowd, double clearance, uint32_t *index, bw_error *error) {
    *index = crowd->grounds.count;
    for (uint32_t i = crowd->grounds.count; i-- > 1;) {
        if (crowd->grounds.items[i].agent_count) continue;
        close_ground(crowd, &crowd->grounds.items[i]);
        *index = i;
    }
    if (*index == crowd->grounds.count && !BWI_PUSH(&crowd->def.allocator, &crowd->grounds, (bwi_ground){0})) {
        return bwi_out_of_memory(error);
    }
    return open_ground(crowd, &crowd->grounds.items[*index], clearance, error);
}

bw_status bwi_take_ground(bw_crowd *crowd, const bw_agent_def *def, uint32_t *size_class, bw_error *error) {
    double clearance = clearance_for(crowd->mesh, def);
    uint32_t index = 0;
    while (index < crowd->grounds.count && crowd->grounds.items[index].clearance != clearance) index++;
    bw_status status = index < crowd->grounds.count ? BW_OK : add_ground(crowd, clearance, &index, error);
    if (status) return status;
    crowd->grounds.items[index].agent_count++;
    *size_class = index;
    return BW_OK;
}

bw_query *bwi_request_query(bw_crowd *crowd, const bwi_agent *agent) {
    const bwi_ground *ground = bwi_ground_of(crowd, agent);
    bw_query **query = &ground->queries[bwi_worker_count(&crowd->def.tasks)];
    if (!*query) *query = create_query(crowd, ground);
    return *query;
}
