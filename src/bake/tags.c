// From the tags of faces to those of squares, and from those to the tags of triangles.
#include "bake/tags.h"

#include "bake/surface.h"
#include "base/sets.h"

// A square's centre is the far corner of its first node's cell. This is just within that cell.
#define TO_CENTRE (1 - 1.0 / BWI_CELL_STEPS)

// Of the node's faces, the highest one at the centre decides, and of two at one height the greater tag.
static uint32_t tag_at_centre(const bwi_field *field, uint32_t column, const bwi_node *node) {
    bwi_point cell = {field->first_cell.x + (int32_t)column % field->width,
                      field->first_cell.z + (int32_t)column / field->width};
    double highest = -INFINITY, hair = field->rules->hair;
    uint32_t under = 0, beside = 0;
    for (uint32_t p = field->first_patches[column]; p; p = field->patches[p].next) {
        const bwi_patch *patch = &field->patches[p];
        if (!bwi_is_patch_of(field, patch, node)) continue;
        uint32_t tag = field->level->tags[patch->face];
        if (patch->high == node->high) beside = BWI_MAX(beside, tag);
        bwi_piercing hit =
            bwi_pierce(bwi_face_corners(field->level, patch->face), cell.x + TO_CENTRE, cell.z + TO_CENTRE);
        if (!hit.facing || hit.y < highest - hair) continue;
        under = hit.y > highest + hair ? tag : BWI_MAX(under, tag);
        highest = BWI_MAX(highest, hit.y);
    }
    return highest > -INFINITY ? under : beside;
}

static uint32_t tag_of_square(const bwi_field *field, uint32_t column, uint32_t node) {
    const bwi_patch *patch = &field->patches[field->first_patches[column]];
    uint32_t tag = field->level->tags[patch->face];
    while (patch->next) {
        patch = &field->patches[patch->next];
        if (field->level->tags[patch->face] != tag) return tag_at_centre(field, column, &field->nodes[node]);
    }
    return tag;
}

bool bwi_tag_squares(bwi_arena *arena, const bwi_layers *layer, bwi_tagging *tagging) {
    const bwi_field *field = layer->field;
    *tagging = (bwi_tagging){.tag = bwi_tag_of_face(field->level, field->floors[0])};
    if (!field->has_several_tags) return true;
    uint32_t *squares = BWI_TAKE(arena, uint32_t, (size_t)field->width * (size_t)field->depth);
    if (!squares) return false;
    const uint32_t *first = &squares[layer->runs[layer->members[0]].column];
    for (uint32_t i = 0; i < layer->member_count; i++) {
        const bwi_run *run = &layer->runs[layer->members[i]];
        for (uint32_t column = run->column; column < run->column + run->length; column++) {
            squares[column] = tag_of_square(field, column, layer->nodes[column]);
            if (squares[column] != *first) tagging->squares = squares;
        }
    }
    tagging->tag = *first;
    return true;
}

// The majority vote of Boyer and Moore (1991).
typedef struct vote {
    uint32_t tag, lead;
} vote;

static void cast(vote *v, uint32_t tag) {
    if (v->lead == 0) v->tag = tag;
    v->lead = v->tag == tag ? v->lead + 1 : v->lead - 1;
}

// The first square whose centre is not before a coordinate.
static int32_t square_from(int32_t steps) {
    return (steps + BWI_CELL_STEPS / 2 - 1) / BWI_CELL_STEPS;
}

static void poll_squares(const uint32_t *squares, int32_t width, const bwi_point corners[3], vote *v) {
    bwi_point a = corners[0], b = corners[1], c = corners[2];
    int32_t end_z = square_from(BWI_MAX(a.z, BWI_MAX(b.z, c.z)));
    for (int32_t z = square_from(BWI_MIN(a.z, BWI_MIN(b.z, c.z))); z < end_z; z++) {
        bwi_box row = bwi_row_of_triangle(a, b, c, z * BWI_CELL_STEPS + BWI_CELL_STEPS / 2);
        for (int32_t x = square_from(row.low.x); x < square_from(row.high.x); x++) cast(v, squares[z * width + x]);
    }
}

uint32_t *bwi_tag_triangles(bwi_arena *arena, const bwi_tagging *tagging, int32_t width, const bwi_rings *triangles) {
    uint32_t count = triangles->count, *tags = BWI_TAKE(arena, uint32_t, count);
    uint32_t *regions = BWI_TAKE(arena, uint32_t, count);
    vote *votes = BWI_TAKE(arena, vote, count);
    if (arena->failed) return NULL;
    bwi_sets_init(regions, count);
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        if (triangles->across[corner] < corner) bwi_sets_join(regions, corner / 3, triangles->across[corner] / 3);
    }
    // A region that holds no square's centre is left with the square under its first triangle.
    for (uint32_t t = 0; t < count; t++) {
        const bwi_point *p = triangles->points + 3 * (size_t)t;
        int32_t x = (p[0].x + p[1].x + p[2].x) / (3 * BWI_CELL_STEPS);
        int32_t z = (p[0].z + p[1].z + p[2].z) / (3 * BWI_CELL_STEPS);
        votes[t] = (vote){tagging->squares[z * width + x], 0};
    }
    for (uint32_t t = 0; t < count; t++) {
        poll_squares(tagging->squares, width, triangles->points + 3 * (size_t)t, &votes[bwi_sets_find(regions, t)]);
    }
    for (uint32_t t = 0; t < count; t++) tags[t] = votes[bwi_sets_find(regions, t)].tag;
    return tags;
}
