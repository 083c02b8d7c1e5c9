// A height map is baked as two triangles for each square of samples.
#include "bake/rules.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/geometry.h"

#include <string.h>

static size_t height_size(const bw_height_map *map) {
    return map->height_type == BW_FLOAT ? sizeof(float) : sizeof(double);
}

static const char *layout_fault(const bw_height_map *map) {
    if (!map) return "it is NULL";
    for (size_t i = 0; i < BWI_COUNT_OF(map->reserved); i++) {
        if (map->reserved[i]) return "its `reserved` fields must be NULL";
    }
    if (map->columns && map->rows && !map->heights) return "`heights` is NULL";
    if (map->height_type != BW_DOUBLE && map->height_type != BW_FLOAT) return "`height_type` is unknown";
    if (map->row_stride && map->row_stride / height_size(map) < map->columns) return "`row_stride` is less than a row";
    if (!bwi_is_finite(map->origin)) return "`origin` is not finite";
    if (!(map->spacing > 0 && isfinite(map->spacing))) return "`spacing` must be a finite number above 0";
    return NULL;
}

static double height_at(const bw_height_map *map, size_t x, size_t z) {
    size_t size = height_size(map), stride = map->row_stride ? map->row_stride : map->columns * size;
    union {
        float narrow;
        double wide;
    } height;
    memcpy(&height, (const unsigned char *)map->heights + z * stride + x * size, size);
    return map->height_type == BW_FLOAT ? height.narrow : height.wide;
}

// Each square is cut along the diagonal that rises least, which keeps ridges and ditches straight.
static size_t list_triangles(const bw_height_map *map, const bw_vec3 *vertices, uint32_t *indices) {
    size_t count = 0;
    for (uint32_t z = 0; z + 1 < map->rows; z++) {
        for (uint32_t x = 0, first = z * map->columns; x + 1 < map->columns; x++, first++) {
            const uint32_t ring[] = {first, first + map->columns, first + map->columns + 1, first + 1};
            double y[4];
            for (uint32_t i = 0; i < 4; i++) y[i] = vertices[ring[i]].y;
            uint32_t start = isnan(y[0] - y[2]) || fabs(y[1] - y[3]) < fabs(y[0] - y[2]);
            for (uint32_t a = start; a < 4; a += 2) {
                if (isnan(y[a] + y[(a + 1) % 4] + y[(a + 2) % 4])) continue;
                for (uint32_t i = 0; i < 3; i++) indices[count++] = ring[(a + i) % 4];
            }
        }
    }
    return count;
}

static bw_geometry make_faces(const bw_height_map *map, bw_vec3 *vertices, uint32_t *indices) {
    size_t count = 0;
    for (uint32_t z = 0; z < map->rows && map->columns; z++) {
        for (uint32_t x = 0; x < map->columns; x++) {
            vertices[count++] = (bw_vec3){map->origin.x + x * map->spacing, map->origin.y + height_at(map, x, z),
                                          map->origin.z + z * map->spacing};
        }
    }
    size_t index_count = count ? list_triangles(map, vertices, indices) : 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(vertices[i].y)) vertices[i].y = 0;
    }
    return (bw_geometry){.vertices = vertices, .vertex_count = count, .indices = indices, .index_count = index_count};
}

static bw_status check_map(const bw_height_map *map, bw_error *error) {
    const char *fault = layout_fault(map);
    if (fault) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "bad height map: %s", fault);
    if ((uint64_t)map->columns * map->rows <= BWI_MOST_SAMPLES) return BW_OK;
    return BWI_FAIL(error, BW_ERROR_LIMIT, "the height map has over %u samples", BWI_MOST_SAMPLES);
}

bw_mesh *bw_bake_height_map(const bw_height_map *terrain, const bw_geometry *level, const bw_bake_def *def,
                            bw_error *error) {
    bwi_bake_rules rules;
    if (bwi_read_bake_rules(def, &rules, error) || check_map(terrain, error)) return NULL;
    const bw_allocator *allocator = &rules.def.allocator;
    size_t sample_count = (size_t)terrain->columns * terrain->rows;
    bw_vec3 *vertices = BWI_NEW(allocator, bw_vec3, sample_count);
    uint32_t *indices = BWI_NEW(allocator, uint32_t, 6 * sample_count);
    bw_mesh *mesh = NULL;
    if (vertices && indices) {
        bw_geometry faces = make_faces(terrain, vertices, indices);
        faces.next = level;
        mesh = bw_bake(&faces, def, error);
    } else {
        bwi_out_of_memory(error);
    }
    bwi_release(allocator, vertices);
    bwi_release(allocator, indices);
    return mesh;
}
