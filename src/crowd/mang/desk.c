#include "crowd/mang/desk.h"

#include "mesh/geometry.h"
#include "path/query.h"

static const bw_mover default_mover = {
    .size = sizeof default_mover, .site = BW_NONE, .radius = 0.3, .caution = 1, .least_gain = 0.1};

void bw_init_mover(bw_mover *mover, size_t size) {
    bwi_init_def(mover, size, &default_mover, sizeof default_mover);
}

static void release_desk(void *extension) {
    bwi_desk *desk = extension;
    const bwi_drawing *d = &desk->drawing;
    bw_allocator allocator = desk->scout.allocator;
    bwi_scout_release(&desk->scout);
    bwi_arena_release(&desk->drawing.black.arena);
    void *blocks[] = {desk->legs.items,  desk->waypoints.items, desk->bends.items, d->sites.items,
                      d->vertices.items, d->edges.items,        d->points.items,   desk};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(&allocator, blocks[i]);
}

bwi_desk *bwi_desk_of(bw_query *query) {
    if (query->extension) return query->extension;
    bwi_desk *desk = BWI_NEW_ZEROED(&query->def.allocator, bwi_desk, 1);
    if (!desk) return NULL;
    desk->scout.allocator = desk->drawing.black.arena.allocator = query->def.allocator;
    query->release_extension = release_desk;
    return query->extension = desk;
}

bw_status bwi_read_mover(const bw_mover *given, bw_mover *mover, bw_error *error) {
    *mover = default_mover;
    bw_status status = bwi_read_def(mover, sizeof *mover, given, "bw_mover", error);
    if (!status) status = bwi_check_distance(mover->clearance, "the mover's clearance", error);
    if (status) return status;
    if (!bwi_is_length(mover->radius) || !bwi_is_length(mover->caution)) {
        const char *name = bwi_is_length(mover->radius) ? "caution" : "radius";
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mover's %s must be finite, and not negative", name);
    }
    if (mover->least_gain >= 0 && mover->least_gain < 1) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mover's least_gain must be at least 0, and below 1");
}

double bw_mang_radius(const bw_mang *mang) {
    return mang ? mang->mesh->settings.agent_radius : 0;
}

bw_status bwi_check_mang(const bw_query *query, const bw_mang *mang, bw_error *error) {
    if (!mang) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the graph is NULL");
    if (mang->mesh != query->mesh) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the graph and the query must have the same mesh and radius");
    }
    return bwi_check_round(mang, error);
}

bw_status bwi_check_round(const bw_mang *mang, bw_error *error) {
    if (mang->revision == mang->mesh->revision) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh has changed since the graph's last bw_mang_update");
}

bw_status bwi_check_site_number(const bw_mang *mang, uint32_t site, bw_error *error) {
    if (site < mang->given_count) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "there is no site %u: the round has %u", site, mang->given_count);
}

bw_status bwi_take_mover(const bw_query *query, const bw_mover *given, bw_mover *mover, bw_error *error) {
    if (!given) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mover is NULL");
    bw_status status = bwi_read_mover(given, mover, error);
    if (!status) status = bwi_check_mang(query, mover->mang, error);
    return status || mover->site == BW_NONE ? status : bwi_check_site_number(mover->mang, mover->site, error);
}
