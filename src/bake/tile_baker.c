#include "bake/tile_baker.h"

#include "bake/polygons.h"
#include "bake/solids.h"

// The scratch memory that is set aside for each column of a tile. It is enough for two or three floors.
#define BYTES_PER_COLUMN 420

static const bwi_point square_corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

// Where a corner of the tile, moved outwards by `margin` cells, meets its first floor.
static bwi_piercing pierce_at_corner(const bwi_field *field, bwi_point corner, double margin) {
    double x = (field->tile.x + corner.x) * BWI_TILE_CELLS + 0.5 + (corner.x ? margin : -margin);
    double z = (field->tile.z + corner.z) * BWI_TILE_CELLS + 0.5 + (corner.z ? margin : -margin);
    return bwi_pierce(bwi_face_corners(field->level, field->floors[0]), x, z);
}

// Whether the tile has one floor, which reaches over all of it and has nothing above it.
static bool is_bare(const bwi_field *field) {
    if (field->floor_count != 1) return false;
    double highest_obstacle = -INFINITY;
    for (uint32_t i = 0; i < field->obstacle_count; i++) {
        double high = bwi_box_of_face(field->level, field->obstacles[i]).high;
        highest_obstacle = BWI_MAX(highest_obstacle, high);
    }
    for (uint32_t i = 0; i < BWI_COUNT_OF(square_corners); i++) {
        bwi_piercing hit = pierce_at_corner(field, square_corners[i], field->rules->padding + 1);
        if (!hit.facing || hit.y < highest_obstacle) return false;
    }
    return true;
}

// Such a tile needs no cells: it is one square, with seams all round.
static bool add_bare_floor(bwi_tile_baker *baker, const bwi_field *field) {
    bwi_draft *draft = &baker->draft;
    if (!bwi_draft_reserve(&baker->arena.allocator, draft, (bwi_tile_sizes){4, 2, 6, 0, false})) return false;
    draft->is_covered = false;
    bwi_point tile = bwi_minus(field->tile, field->level->middle);
    for (uint32_t i = 0; i < BWI_COUNT_OF(square_corners); i++) {
        bwi_point corner = square_corners[i];
        bwi_point at = {(tile.x + corner.x) * BWI_TILE_STEPS, (tile.z + corner.z) * BWI_TILE_STEPS};
        bwi_draft_add_vertex(draft, (bwi_spot){at, pierce_at_corner(field, corner, 0).y}, 0);
    }
    static const uint32_t whole[][2] = {{0, BWI_SEAM}, {1, BWI_SEAM}, {2, BWI_SEAM}, {3, BWI_SEAM}};
    static const uint32_t halves[][2] = {{0, BWI_SEAM}, {1, BWI_SEAM}, {2, 3}, {0, 2}, {2, BWI_SEAM}, {3, BWI_SEAM}};
    bool is_halved = field->rules->def.verts_per_poly == 3;
    for (uint32_t polygon = 0, size = is_halved ? 3 : 4; polygon <= is_halved; polygon++) {
        const uint32_t(*corners)[2] = is_halved ? halves + 3 * (size_t)polygon : whole;
        for (uint32_t i = 0; i < size; i++) bwi_draft_add_corner(draft, corners[i][0], corners[i][1]);
        bwi_draft_close_polygon(draft, bwi_tag_of_face(field->level, field->floors[0]));
    }
    const uint64_t cells = (uint64_t)BWI_TILE_CELLS * BWI_TILE_CELLS;
    bwi_tally_add(&baker->tally, (bwi_tally){cells, cells, cells, cells});
    return true;
}

static bool add_layer(bwi_tile_baker *baker, bwi_layers *layer, const bwi_solids *solids) {
    const bwi_bake_rules *rules = layer->field->rules;
    bwi_arena *arena = &baker->arena;
    baker->tally.clear += layer->square_count;
    bwi_enclosure enclosure = bwi_find_enclosure(solids, layer);
    if (enclosure == BWI_IN_SOLID) return true;
    bool is_covered = baker->draft.is_covered = enclosure == BWI_UNDER_COVER;
    if (!is_covered) baker->tally.outside_solids += layer->square_count;

    bwi_outline outline;
    if (!bwi_trace_outline(arena, layer, &outline)) return false;
    // Assembly would drop this island anyway.
    if (!outline.has_seam && (is_covered || layer->square_count < rules->least_island_cells)) return true;

    bwi_outlines rings;
    bwi_tagging tagging;
    bwi_surface surface;
    return bwi_simplify_outline(arena, layer, &outline) && bwi_list_outline(arena, &outline, &rings) &&
           bwi_tag_squares(arena, layer, &tagging) && bwi_trace_borders(arena, layer, &tagging) &&
           bwi_start_surface(arena, layer, &rings, &tagging, &surface) &&
           bwi_add_polygons(arena, &surface, &baker->draft);
}

static bool add_layers(bwi_tile_baker *baker, bwi_field *field) {
    bwi_arena *arena = &baker->arena;
    if (!bwi_add_floors(arena, field)) {
        baker->met_too_much_floor = field->has_too_much_floor;
        return false;
    }
    if (field->node_count == 1) return true;

    bwi_layers layers;
    bwi_solids solids;
    if (!bwi_link_nodes(arena, field) || !bwi_add_obstacles(arena, field) || !bwi_erode(arena, field)) return false;
    if (!bwi_start_layers(arena, field, &layers) || !bwi_gather_solids(arena, field, &solids)) return false;
    baker->tally.floor += field->node_count - 1;
    baker->tally.roomy += field->roomy_count;
    for (bwi_arena_mark mark = bwi_arena_here(arena); bwi_next_layer(&layers); bwi_arena_rewind(arena, mark)) {
        if (!add_layer(baker, &layers, &solids)) return false;
    }
    return true;
}

static bool list_faces(bwi_arena *arena, const bwi_bin *bin, bwi_field *field) {
    uint32_t *floors = field->floors = BWI_TAKE(arena, uint32_t, bin->face_count), floor_count = 0;
    uint32_t *obstacles = field->obstacles = BWI_TAKE(arena, uint32_t, bin->face_count), obstacle_count = 0;
    field->long_faces = BWI_TAKE(arena, bwi_boxed_face, bin->face_count);
    if (arena->failed) return false;
    const uint8_t *kinds = field->level->kinds;
    for (const bwi_face_run *run = bin->runs; run < bin->runs + bin->run_count; run++) {
        for (uint32_t face = run->first, end = face + run->count; face < end; face++) {
            floors[floor_count] = obstacles[obstacle_count] = face;
            floor_count += kinds[face] == BWI_FACE_FLOOR;
            obstacle_count += kinds[face] == BWI_FACE_OBSTACLE;
        }
    }
    field->floor_count = floor_count;
    field->obstacle_count = obstacle_count;
    const uint32_t *tags = field->level->tags;
    for (uint32_t i = 1; tags && i < floor_count; i++) field->has_several_tags |= tags[floors[i]] != tags[floors[0]];
    return true;
}

// Tiles that work in one block use the same pages. In many small ones, each tile that is larger than the last would
// ask the system for fresh pages.
static bool set_memory_aside(bwi_arena *arena, const bwi_level *level, const bwi_bake_rules *rules) {
    bw_vec3 size = bwi_minus3(level->floor_bounds.high, level->floor_bounds.low);
    double width = BWI_MIN(size.x / rules->def.cell_size, BWI_TILE_CELLS);
    double depth = BWI_MIN(size.z / rules->def.cell_size, BWI_TILE_CELLS);
    return bwi_arena_take(arena, (size_t)(width * depth), BYTES_PER_COLUMN) != NULL;
}

bool bwi_bake_tile(bwi_tile_baker *baker, const bwi_level *level, const bwi_bake_rules *rules, const bwi_bin *bin,
                   bwi_tile **tile) {
    *tile = NULL;
    if (!baker->arena.first && !set_memory_aside(&baker->arena, level, rules)) return false;
    bwi_arena_reset(&baker->arena);
    bwi_field field = {.level = level, .rules = rules, .tile = bin->tile};
    if (!list_faces(&baker->arena, bin, &field)) return false;
    if (field.floor_count == 0) return true;
    if (!(is_bare(&field) ? add_bare_floor(baker, &field) : add_layers(baker, &field))) return false;
    if (baker->draft.corners.count == 0) return true;

    bwi_point place = bwi_minus(bin->tile, level->tiles.low);
    *tile = bwi_draft_finish(&baker->arena.allocator, &baker->draft, place.x, place.z);
    return *tile != NULL;
}

void bwi_tile_baker_release(bwi_tile_baker *baker) {
    bwi_draft_release(&baker->arena.allocator, &baker->draft);
    bwi_arena_release(&baker->arena);
}
