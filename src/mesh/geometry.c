#include "mesh/geometry.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <byway/edit.h>
#include <byway/io.h>

#include <string.h>

static size_t packed_stride(const bw_geometry *part) {
    return 3 * (part->vertex_type == BW_FLOAT ? sizeof(float) : sizeof(double));
}

static const char *layout_fault(const bw_geometry *part) {
    for (size_t i = 0; i < BWI_COUNT_OF(part->reserved); i++) {
        if (part->reserved[i]) return "its `reserved` fields must be NULL";
    }
    if (part->vertex_count && !part->vertices) return "`vertices` is NULL";
    if (part->index_count && !part->indices) return "`indices` is NULL";
    if (part->face_count && !part->face_sizes) return "`face_sizes` is NULL";
    if (part->vertex_type != BW_DOUBLE && part->vertex_type != BW_FLOAT) return "`vertex_type` is unknown";
    if (part->vertex_stride && part->vertex_stride < packed_stride(part))
        return "`vertex_stride` is less than a vertex";
    if (!part->face_sizes && part->index_count % 3) return "triangles need an `index_count` that is a multiple of 3";
    return NULL;
}

static bw_status check_faces(const bw_geometry *part, bw_error *error) {
    uint64_t corner_count = part->face_sizes ? 0 : part->index_count;
    for (size_t face = 0; face < part->face_count; face++) corner_count += part->face_sizes[face];
    if (corner_count != part->index_count) {
        return BWI_FAIL(error, BW_ERROR_DATA, "the face sizes add up to %llu, but there are %zu indices",
                        (unsigned long long)corner_count, part->index_count);
    }
    uint32_t highest = 0;
    for (size_t i = 0; i < part->index_count; i++) highest = BWI_MAX(highest, part->indices[i]);
    if (part->index_count == 0 || highest < part->vertex_count) return BW_OK;

    size_t at = 0, face = 0;
    while (part->indices[at] != highest) at++;
    while (at >= bwi_face_size(part, face)) at -= bwi_face_size(part, face++);
    return BWI_FAIL(error, BW_ERROR_DATA, "face %zu uses vertex %u, but there are %zu vertices (both count from 0)",
                    face, highest, part->vertex_count);
}

static bw_status check_tags(const bw_geometry *part, bw_error *error) {
    for (size_t face = 0, count = part->face_tags ? bwi_face_count(part) : 1; face < count; face++) {
        if (bwi_face_tag(part, face) != BW_TAG_HOLE) continue;
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "face %zu (from 0) has BW_TAG_HOLE, which is only for volumes", face);
    }
    return BW_OK;
}

static bool chain_has_loop(const bw_geometry *slow) {
    for (const bw_geometry *fast = slow->next; fast && fast->next; fast = fast->next->next, slow = slow->next) {
        if (fast == slow) return true;
    }
    return false;
}

bw_status bwi_check_geometry(const bw_geometry *geometry, bwi_geometry_totals *totals, bw_error *error) {
    if (!geometry) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the geometry is NULL");
    if (chain_has_loop(geometry)) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the geometry's `next` leads in a circle");
    *totals = (bwi_geometry_totals){0};
    for (const bw_geometry *part = geometry; part; part = part->next) {
        const char *fault = layout_fault(part);
        if (fault) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "bad geometry: %s", fault);
        if (part->vertex_count > BWI_MOST_INDICES - totals->vertex_count ||
            part->index_count > BWI_MOST_INDICES - totals->index_count ||
            bwi_face_count(part) > BWI_MOST_INDICES - totals->face_count) {
            return BWI_FAIL(error, BW_ERROR_LIMIT, "the geometry has over %u vertices, indices or faces",
                            BWI_MOST_INDICES);
        }
        bw_status status = check_faces(part, error);
        if (!status) status = check_tags(part, error);
        if (status) return status;
        totals->vertex_count += (uint32_t)part->vertex_count;
        totals->index_count += (uint32_t)part->index_count;
        totals->face_count += (uint32_t)bwi_face_count(part);
    }
    return BW_OK;
}

static bw_vec3 load_vertex(const unsigned char *bytes, bw_number_type type) {
    if (type == BW_FLOAT) {
        float v[3];
        memcpy(v, bytes, sizeof v);
        return (bw_vec3){v[0], v[1], v[2]};
    }
    bw_vec3 v;
    memcpy(&v, bytes, sizeof v);
    return v;
}

static double apply_row(const double *row, bw_vec3 v) {
    return row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3];
}

bw_status bwi_read_vertex_range(const bw_geometry *part, size_t first, size_t count, bw_vec3 *vertices,
                                bw_error *error) {
    size_t stride = part->vertex_stride ? part->vertex_stride : packed_stride(part);
    const double *t = part->transform;
    for (size_t i = first; i < first + count; i++) {
        bw_vec3 v = load_vertex((const unsigned char *)part->vertices + i * stride, part->vertex_type);
        if (t) v = (bw_vec3){apply_row(t, v), apply_row(t + 4, v), apply_row(t + 8, v)};
        if (!(fabs(v.x) + fabs(v.y) + fabs(v.z) <= BWI_LARGEST_COORDINATE)) {
            return BWI_FAIL(error, BW_ERROR_DATA, "vertex %zu (from 0) has a coordinate that is %s", i,
                            bwi_is_finite(v) ? "absurdly large (over 1e+15)" : "not a finite number");
        }
        vertices[i - first] = v;
    }
    return BW_OK;
}

bool bwi_is_mirrored(const bw_geometry *part) {
    const double *t = part->transform;
    if (!t) return false;
    double determinant =
        t[0] * (t[5] * t[10] - t[6] * t[9]) - t[1] * (t[4] * t[10] - t[6] * t[8]) + t[2] * (t[4] * t[9] - t[5] * t[8]);
    return determinant < 0;
}

bwi_owned_geometry *bwi_create_geometry(const bw_allocator *allocator) {
    bwi_owned_geometry *geometry = BWI_NEW_ZEROED(allocator, bwi_owned_geometry, 1);
    if (geometry) geometry->allocator = *allocator;
    return geometry;
}

void bw_geometry_destroy(bw_geometry *geometry) {
    if (!geometry) return;
    bwi_owned_geometry owned = *(bwi_owned_geometry *)geometry;
    for (uint32_t i = 0; i < owned.block_count; i++) bwi_release(&owned.allocator, owned.blocks[i]);
    bwi_release(&owned.allocator, geometry);
}
