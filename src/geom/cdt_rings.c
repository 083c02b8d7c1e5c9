#include "geom/cdt_rings.h"

bool bwi_cdt_list_inside(const bwi_cdt *cdt, bwi_cdt_rings *inside) {
    size_t most_corners = 3 * (size_t)cdt->triangle_count;
    bwi_rings *rings = &inside->rings;
    rings->starts = BWI_TAKE(cdt->arena, uint32_t, (size_t)cdt->triangle_count + 1);
    rings->points = BWI_TAKE(cdt->arena, bwi_point, most_corners);
    rings->across = BWI_TAKE(cdt->arena, uint32_t, most_corners);
    inside->edges = BWI_TAKE(cdt->arena, uint32_t, most_corners);
    inside->corners = BWI_TAKE(cdt->arena, uint32_t, cdt->edge_count);
    if (cdt->arena->failed) return false;

    uint32_t count = 0;
    rings->count = rings->starts[0] = 0;
    for (uint32_t t = 0; t < cdt->triangle_count; t++) {
        if (cdt->triangles[t].label % 2 == 0) continue;
        for (uint32_t i = 0, edge = cdt->triangles[t].edge; i < 3; i++, edge = cdt->edges[edge].next) {
            rings->points[count] = bwi_cdt_start(cdt, edge);
            inside->edges[count] = edge;
            inside->corners[edge] = count++;
        }
        rings->starts[++rings->count] = count;
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t edge = inside->edges[corner];
        rings->across[corner] = cdt->edges[edge].fence ? BW_NONE : inside->corners[edge ^ 1];
    }
    return true;
}
