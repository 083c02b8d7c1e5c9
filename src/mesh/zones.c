// From stitched polygons to what searches use: zones, half-edges and vertices.
#include "mesh/assembly.h"

#include "geom/merge.h"

// Listing the polygons under a path looks at all those of each zone that it crosses.
enum {
    MOST_MEMBERS = 64
};

typedef struct zone_maker {
    bwi_assembly *assembly;
    bwi_merged merged;
    uint32_t *following; // for each corner that is left, the next one round its zone
    uint32_t *edge_of;   // and the half-edge that it is part of
} zone_maker;

// A corner in line, with the same zone or a wall on both sides, is of no use to a search.
static bool is_needless(const zone_maker *maker, uint32_t previous, uint32_t corner) {
    const bwi_point *points = maker->assembly->points;
    const uint32_t *across = maker->assembly->soup.across;
    if (bwi_side(points[previous], points[corner], points[maker->following[corner]]) != 0) return false;
    if (across[corner] == BWI_WALL) return across[previous] == BWI_WALL;
    return maker->following[across[corner]] == across[previous];
}

// Numbers the half-edges of one zone from `edge` on, and returns the next free number.
static uint32_t number_edges(zone_maker *maker, uint32_t zone, uint32_t edge) {
    const uint32_t *corners = maker->merged.corners + maker->merged.starts[zone];
    uint32_t count = maker->merged.starts[zone + 1] - maker->merged.starts[zone], previous = corners[count - 1];
    while (is_needless(maker, previous, maker->following[previous])) previous = maker->following[previous];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = maker->following[previous];
        edge += !is_needless(maker, previous, corner);
        maker->edge_of[corner] = edge - 1;
        previous = corner;
    }
    return edge;
}

static void write_edges(const zone_maker *maker, uint32_t z, uint32_t *vertex_of_fan) {
    const bwi_assembly *assembly = maker->assembly;
    bw_mesh *mesh = assembly->mesh;
    const bwi_zone *zone = &mesh->zones[z];
    for (uint32_t i = maker->merged.starts[z]; i < maker->merged.starts[z + 1]; i++) {
        uint32_t previous = maker->merged.corners[i], corner = maker->following[previous];
        uint32_t edge = maker->edge_of[corner], across = assembly->soup.across[corner];
        if (edge == maker->edge_of[previous]) continue;
        uint32_t *vertex = &vertex_of_fan[assembly->fans[corner]];
        if (*vertex == BW_NONE) *vertex = mesh->vertex_count++;
        mesh->edges[edge] = (bwi_edge){
            .from = assembly->points[corner],
            .next = edge + 1 < zone->first_edge + zone->edge_count ? edge + 1 : zone->first_edge,
            .twin = across == BWI_WALL ? BW_NONE : maker->edge_of[across],
            .vertex = *vertex,
            .zone = z,
        };
    }
}

// Turns left from the wall that leaves the vertex to the one that arrives, and sees how far that is.
void bwi_measure_fan(const bw_mesh *mesh, bwi_vertex *vertex) {
    vertex->ahead = bwi_minus(bwi_edge_end(mesh, vertex->edge), vertex->at);
    vertex->kind = BWI_NOOK;
    for (uint32_t edge = vertex->edge; edge != BW_NONE; edge = bwi_turn_left(mesh, edge)) {
        vertex->behind = bwi_minus(mesh->edges[bwi_previous_edge(mesh, edge)].from, vertex->at);
        int64_t side = bwi_cross(vertex->ahead, vertex->behind);
        bool is_full_turn = side == 0 && bwi_dot(vertex->ahead, vertex->behind) > 0;
        if (is_full_turn || (side >= 0 && vertex->kind == BWI_CORNER)) {
            vertex->kind = BWI_POLE;
        } else if (side < 0 && vertex->kind == BWI_NOOK) {
            vertex->kind = BWI_CORNER;
        }
    }
}

static bool make_vertices(bw_mesh *mesh, const uint32_t *vertex_of_fan) {
    mesh->base_vertex_count = mesh->vertex_count;
    mesh->vertices = BWI_TAKE(&mesh->arena, bwi_vertex, mesh->vertex_count);
    mesh->exported_vertices = BWI_TAKE(&mesh->arena, uint32_t, mesh->vertex_count);
    if (mesh->arena.failed) return false;
    for (uint32_t fan = 0; fan < mesh->polygons.vertex_count; fan++) {
        if (vertex_of_fan[fan] != BW_NONE) mesh->exported_vertices[vertex_of_fan[fan]] = fan;
    }
    for (uint32_t e = mesh->edge_count; e-- > 0;) {
        mesh->vertices[mesh->edges[e].vertex] = (bwi_vertex){.at = mesh->edges[e].from, .edge = e, .kind = BWI_INNER};
    }
    for (uint32_t e = 0; e < mesh->edge_count; e++) {
        if (mesh->edges[e].twin != BW_NONE) continue;
        bwi_vertex *vertex = &mesh->vertices[mesh->edges[e].vertex];
        vertex->edge = e;
        bwi_measure_fan(mesh, vertex);
    }
    return true;
}

static uint32_t tag_of(const bw_mesh *mesh, bwi_origin origin) {
    return mesh->tiles[origin.tile].data->tags[origin.polygon];
}

static void list_members(const zone_maker *maker) {
    const bwi_assembly *assembly = maker->assembly;
    bw_mesh *mesh = assembly->mesh;
    uint32_t polygon_count = assembly->soup.polygon_count;
    for (uint32_t p = 0; p < polygon_count; p++) mesh->zones[maker->merged.owners[p]].member_count++;
    for (uint32_t z = 0, first = 0; z < mesh->zone_count; z++) {
        mesh->zones[z].first_member = first;
        first += mesh->zones[z].member_count;
        mesh->zones[z].member_count = 0;
    }
    for (uint32_t p = 0; p < polygon_count; p++) {
        bwi_polygon_link *link = bwi_link_of(mesh, assembly->origins[p]);
        link->zone = maker->merged.owners[p];
        bwi_zone *zone = &mesh->zones[link->zone];
        if (zone->member_count == 0) {
            zone->tile = assembly->origins[p].tile;
            zone->tag = tag_of(mesh, assembly->origins[p]);
            zone->volume = BW_NONE;
            zone->base = link->zone;
            zone->low_y = zone->high_y = link->low_y;
            if (mesh->tiles[zone->tile].zone_count++ == 0) mesh->tiles[zone->tile].first_zone = link->zone;
        }
        zone->low_y = BWI_MIN(zone->low_y, link->low_y);
        zone->high_y = BWI_MAX(zone->high_y, link->high_y);
        mesh->members[zone->first_member + zone->member_count++] = assembly->origins[p].polygon;
    }
}

static bool merge_within_tiles(bwi_assembly *assembly, bwi_merged *merged) {
    const bwi_soup *soup = &assembly->soup;
    uint32_t *tiles = BWI_TAKE(assembly->scratch, uint32_t, soup->polygon_count);
    uint32_t *tags = BWI_TAKE(assembly->scratch, uint32_t, soup->polygon_count);
    if (assembly->scratch->failed) return false;
    for (uint32_t p = 0; p < soup->polygon_count; p++) {
        tiles[p] = assembly->origins[p].tile;
        tags[p] = tag_of(assembly->mesh, assembly->origins[p]);
    }
    bwi_rings rings = {soup->polygon_count, soup->starts, assembly->points, soup->across};
    bwi_merge_rules rules = {.max_members = MOST_MEMBERS, .kinds = tiles, .tags = tags};
    return bwi_merge_convex(assembly->scratch, &rings, rules, merged);
}

bool bwi_make_zones(bwi_assembly *assembly) {
    bw_mesh *mesh = assembly->mesh;
    bwi_arena *scratch = assembly->scratch;
    bwi_arena_mark mark = bwi_arena_here(scratch);
    zone_maker maker = {.assembly = assembly};
    if (!merge_within_tiles(assembly, &maker.merged)) return false;
    mesh->zone_count = maker.merged.count;
    maker.following = BWI_TAKE(scratch, uint32_t, bwi_soup_corner_count(&assembly->soup));
    maker.edge_of = BWI_TAKE(scratch, uint32_t, bwi_soup_corner_count(&assembly->soup));
    uint32_t *vertex_of_fan = BWI_TAKE_NONES(scratch, mesh->polygons.vertex_count);
    mesh->zones = BWI_TAKE_ZEROED(&mesh->arena, bwi_zone, mesh->zone_count);
    mesh->members = BWI_TAKE(&mesh->arena, uint32_t, assembly->soup.polygon_count);
    if (scratch->failed || mesh->arena.failed) return false;

    const uint32_t *starts = maker.merged.starts, *corners = maker.merged.corners;
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        for (uint32_t i = starts[z], j = starts[z + 1] - 1; i < starts[z + 1]; j = i++) {
            maker.following[corners[j]] = corners[i];
        }
    }
    for (uint32_t z = 0; z < mesh->zone_count; z++) {
        mesh->zones[z].first_edge = mesh->edge_count;
        mesh->edge_count = number_edges(&maker, z, mesh->edge_count);
        mesh->zones[z].edge_count = mesh->edge_count - mesh->zones[z].first_edge;
    }
    mesh->edges = BWI_TAKE(&mesh->arena, bwi_edge, mesh->edge_count);
    if (!mesh->edges) return false;
    for (uint32_t z = 0; z < mesh->zone_count; z++) write_edges(&maker, z, vertex_of_fan);
    list_members(&maker);
    if (!make_vertices(mesh, vertex_of_fan)) return false;
    bwi_arena_rewind(scratch, mark);
    return true;
}
