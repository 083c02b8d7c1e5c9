// Obstacles on the endless plane: outlines, kept as fences in a grid.
#include "crowd/crowd.h"

static bw_status check_outline(bw_crowd *crowd, const bw_vec3 *corners, uint32_t count) {
    if (crowd->mesh) return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "outlines are only for a crowd without a mesh");
    if (!corners || count < 2) {
        return BWI_FAIL(&crowd->error, BW_ERROR_ARGUMENT, "an outline needs at least two corners");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (bwi_check_point(corners[i], BWI_FURTHEST, "corner", &crowd->error)) return BW_ERROR_ARGUMENT;
    }
    return BW_OK;
}

static bool winds_left(const bw_vec3 *corners, uint32_t count) {
    double area = 0;
    for (uint32_t i = 2; i < count; i++) {
        bw_vec3 a = corners[0], b = corners[i - 1], c = corners[i];
        area += (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
    }
    return area > 0;
}

bw_status bw_crowd_add_outline(bw_crowd *crowd, const bw_vec3 *corners, uint32_t count) {
    if (bwi_check_crowd(crowd) || check_outline(crowd, corners, count)) return BW_ERROR_ARGUMENT;
    bwi_world *world = &crowd->world;
    if (!BWI_RESERVE(&crowd->def.allocator, &world->fences, (size_t)world->fences.count + count)) {
        return bwi_out_of_memory(&crowd->error);
    }
    bool is_reversed = winds_left(corners, count);
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 from = corners[(i + is_reversed) % count], to = corners[(i + !is_reversed) % count];
        if (bwi_plan_distance(from, to) == 0) continue;
        world->fences.items[world->fences.count++] = (bwi_fence){{from.x, from.z}, {to.x, to.z}};
    }
    for (uint32_t slot = 0; slot < world->agents.count; slot++) world->agents.items[slot].wall_room = 0;
    return BW_OK;
}

static bwi_lattice lattice_for(const bwi_fence *fences, uint32_t count) {
    // Outlines are closed, so every end is also a start.
    bw_vec3 low = {INFINITY, 0, INFINITY}, high = {-INFINITY, 0, -INFINITY};
    for (const bwi_fence *fence = fences; fence < fences + count; fence++) {
        low = (bw_vec3){BWI_MIN(low.x, fence->from.x), 0, BWI_MIN(low.z, fence->from.z)};
        high = (bw_vec3){BWI_MAX(high.x, fence->from.x), 0, BWI_MAX(high.z, fence->from.z)};
    }
    return bwi_finest_lattice(low, high);
}

bool bwi_index_fences(bw_crowd *crowd) {
    const bwi_fence *fences = crowd->world.fences.items;
    uint32_t count = crowd->world.fences.count;
    if (count == 0 || count == crowd->indexed_fences) return true;
    bwi_arena *arena = &crowd->fence_arena;
    bwi_arena_reset(arena);
    crowd->indexed_fences = 0;
    bwi_point *points = BWI_TAKE(arena, bwi_point, 2 * (size_t)count);
    uint32_t *starts = BWI_TAKE(arena, uint32_t, (size_t)count + 1);
    if (arena->failed) return false;

    crowd->fence_lattice = lattice_for(fences, count);
    starts[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        points[starts[i]] = bwi_fence_point(crowd, fences[i].from.x, fences[i].from.z);
        points[starts[i] + 1] = bwi_fence_point(crowd, fences[i].to.x, fences[i].to.z);
        starts[i + 1] = starts[i] + 2;
    }
    if (!bwi_grid_build(arena, points, starts, count, 2, &crowd->fence_grid)) return false;
    crowd->indexed_fences = count;
    return true;
}
