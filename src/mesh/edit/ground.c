// A copy of the ground as it is now. Zones are taken by rank, so that no number depends on the order of the edits.
#include "mesh/edit/cuts.h"

#include "base/error.h"

typedef struct ground_copy {
    bw_polygons polygons;
    bwi_arena arena; // holds this and its arrays
} ground_copy;

typedef struct copier {
    const bw_mesh *mesh;
    uint32_t *vertex_numbers, *island_numbers;
    bw_vec3 *vertices;
    uint32_t *starts, *indices, *islands, *tags;
    bool *walls;
    uint32_t vertex_count, polygon_count, island_count;
} copier;

// The API's polygons wind the other way.
static void copy_zone(copier *c, const bwi_zone *zone) {
    uint32_t corner = c->starts[c->polygon_count];
    for (uint32_t e = zone->first_edge + zone->edge_count; e-- > zone->first_edge; corner++) {
        const bwi_edge *edge = &c->mesh->edges[e];
        uint32_t vertex = c->mesh->edges[edge->next].vertex;
        if (c->vertex_numbers[vertex] == BW_NONE) {
            c->vertices[c->vertex_count] = bwi_vertex_position(c->mesh, vertex);
            c->vertex_numbers[vertex] = c->vertex_count++;
        }
        c->indices[corner] = c->vertex_numbers[vertex];
        c->walls[corner] = edge->twin == BW_NONE;
    }
    if (c->island_numbers[zone->island] == BW_NONE) c->island_numbers[zone->island] = c->island_count++;
    c->islands[c->polygon_count] = c->island_numbers[zone->island];
    c->tags[c->polygon_count] = zone->tag;
    c->starts[++c->polygon_count] = corner;
}

static ground_copy *copy_view(const bw_mesh *mesh) {
    bwi_arena arena = {.allocator = mesh->allocator}, scratch = arena;
    ground_copy *copy = BWI_TAKE(&arena, ground_copy, 1);
    copier c = {.mesh = mesh};
    c.vertex_numbers = BWI_TAKE_NONES(&scratch, mesh->vertex_count);
    c.island_numbers = BWI_TAKE_NONES(&scratch, bwi_label_count(mesh));
    c.vertices = BWI_TAKE(&arena, bw_vec3, mesh->vertex_count);
    c.starts = BWI_TAKE_ZEROED(&arena, uint32_t, (size_t)mesh->zone_count + 1);
    c.indices = BWI_TAKE(&arena, uint32_t, mesh->edge_count);
    c.walls = BWI_TAKE(&arena, bool, mesh->edge_count);
    c.islands = BWI_TAKE(&arena, uint32_t, mesh->zone_count);
    c.tags = BWI_TAKE(&arena, uint32_t, mesh->zone_count);
    if (arena.failed || scratch.failed) {
        bwi_arena_release(&arena);
        bwi_arena_release(&scratch);
        return NULL;
    }
    for (uint32_t base_zone = 0; base_zone < mesh->base->zone_count; base_zone++) {
        bwi_zone_range pieces = bwi_pieces_of(mesh, base_zone);
        for (uint32_t z = pieces.first; z < pieces.end; z++) copy_zone(&c, &mesh->zones[z]);
    }
    bwi_arena_release(&scratch);
    *copy = (ground_copy){.polygons = {.vertices = c.vertices,
                                       .vertex_count = c.vertex_count,
                                       .polygon_count = c.polygon_count,
                                       .starts = c.starts,
                                       .indices = c.indices,
                                       .walls = c.walls,
                                       .islands = c.islands,
                                       .tags = c.tags},
                          .arena = arena};
    return copy;
}

bw_polygons *bw_mesh_copy_ground(const bw_mesh *mesh, double radius, bw_error *error) {
    if (!mesh) bwi_set_error(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    const bw_mesh *view = mesh ? bwi_mesh_for_radius(mesh, radius, error) : NULL;
    if (!view) return NULL;
    ground_copy *copy = copy_view(view);
    bwi_let_go(view);
    if (!copy) bwi_out_of_memory(error);
    return copy ? &copy->polygons : NULL;
}

void bw_polygons_destroy(bw_polygons *copy) {
    if (!copy) return;
    bwi_arena arena = ((ground_copy *)copy)->arena;
    bwi_arena_release(&arena);
}
