// What the rules for tags say of the graph's points and edges.
#include "crowd/mang/gate.h"

bool bwi_touches_forbidden(const bwi_scout *scout, uint32_t point) {
    const bwi_cdt *cdt = &scout->mang->cdt;
    uint32_t spoke = cdt->leaving[point];
    do {
        const bwi_cdt_edge *edge = &cdt->edges[spoke];
        if (edge->fence && bwi_triangle_cost(scout, edge->triangle) == INFINITY) return true;
        spoke = bwi_cdt_turn_right(cdt, spoke);
    } while (spoke != cdt->leaving[point]);
    return false;
}

bool bwi_may_cross_fence(const bwi_scout *scout, uint32_t edge) {
    const bwi_terrain *terrain = &scout->mang->terrain;
    return bwi_may_cross_border(terrain->mesh, scout->rules, terrain->borders[edge], INFINITY);
}

// The sites of a slanting border are rounded to either side of it.
bwi_place bwi_place_on_cheaper_side(const bwi_scout *scout, uint32_t point) {
    const bwi_terrain *terrain = &scout->mang->terrain;
    const bw_mesh *mesh = terrain->mesh;
    uint32_t spoke = terrain->cdt.leaving[point];
    while (!terrain->cdt.edges[spoke].fence) spoke = bwi_cdt_turn_right(&terrain->cdt, spoke);
    bwi_place place = terrain->origins[point].place;
    uint32_t other = mesh->edges[terrain->borders[spoke]].zone;
    if (other == place.zone) other = mesh->edges[terrain->borders[spoke ^ 1]].zone;
    if (bwi_zone_cost(mesh, scout->rules, other) >= bwi_zone_cost(mesh, scout->rules, place.zone)) return place;
    return (bwi_place){bwi_point_in_zone(mesh, other, place.at.x, place.at.z), other};
}
