// Reading the caller's bw_geometry, and handing one out.
#ifndef BWI_GEOMETRY_H
#define BWI_GEOMETRY_H

#include "base/error.h"
#include "base/limits.h"
#include "base/scalar.h"

#include <byway/mesh.h>

static inline bool bwi_is_length(double value) {
    return value >= 0 && value <= BWI_LARGEST_COORDINATE;
}

// Refuses a position, by its `name`, that is not finite or is too far away.
static inline bw_status bwi_check_position(bw_vec3 p, const char *name, bw_error *error) {
    if (fabs(p.x) + fabs(p.y) + fabs(p.z) <= BWI_LARGEST_COORDINATE) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s has a coordinate that is not finite, or absurdly large (over %g)",
                    name, BWI_LARGEST_COORDINATE);
}

// Refuses a distance that is negative or not a number. It may be infinite.
static inline bw_status bwi_check_distance(double distance, const char *name, bw_error *error) {
    return distance >= 0 ? BW_OK : BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s must be a number, and not negative", name);
}

// Refuses a box that is not one in plan view. It may be infinite.
static inline bw_status bwi_check_plan_box(bw_vec3 low, bw_vec3 high, bw_error *error) {
    if (low.x <= high.x && low.z <= high.z) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the bounds must be numbers, with `low` not above `high` in X or Z");
}

typedef struct bwi_geometry_totals {
    uint32_t vertex_count, index_count, face_count;
} bwi_geometry_totals;

// Checks the pointers, counts and indices of every part, and adds them up.
bw_status bwi_check_geometry(const bw_geometry *geometry, bwi_geometry_totals *totals, bw_error *error);

// Writes the transformed vertices of one checked part. Refuses a coordinate that is not finite or is too large.
bw_status bwi_read_vertex_range(const bw_geometry *part, size_t first, size_t count, bw_vec3 *vertices,
                                bw_error *error);

static inline bw_status bwi_read_vertices(const bw_geometry *part, bw_vec3 *vertices, bw_error *error) {
    return bwi_read_vertex_range(part, 0, part->vertex_count, vertices, error);
}

// Geometry that the library hands out, and that bw_geometry_destroy takes back.
typedef struct bwi_owned_geometry {
    bw_geometry view;
    bw_allocator allocator;
    void *blocks[4];
    uint32_t block_count;
} bwi_owned_geometry;

// NULL means that there is no memory.
bwi_owned_geometry *bwi_create_geometry(const bw_allocator *allocator);

// Makes a block, which may be NULL, the geometry's to release.
static inline void *bwi_own(bwi_owned_geometry *geometry, void *block) {
    return geometry->blocks[geometry->block_count++] = block;
}

// Whether the part's transform reverses the winding of its faces.
bool bwi_is_mirrored(const bw_geometry *part);

static inline size_t bwi_face_count(const bw_geometry *part) {
    return part->face_sizes ? part->face_count : part->index_count / 3;
}

static inline uint32_t bwi_face_size(const bw_geometry *part, size_t face) {
    return part->face_sizes ? part->face_sizes[face] : 3;
}

static inline uint32_t bwi_face_tag(const bw_geometry *part, size_t face) {
    return part->face_tags ? part->face_tags[face] : part->tag;
}

#endif
