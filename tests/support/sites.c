#include "sites.h"

bw_mesh *mesh_of_two_doors(double near_width, double far_width) {
    const rectangle floors[] = {{-20, -10, -0.5, 10, 0, 0},
                                {0.5, -10, 20, 10, 0, 0},
                                {-0.5, -near_width / 2, 0.5, near_width / 2, 0, 0},
                                {-0.5, 8 - far_width / 2, 0.5, 8 + far_width / 2, 0, 0}};
    return mesh_of_rectangles(floors, 4);
}

bw_site *random_sites(const bw_mesh *mesh, uint64_t seed, uint32_t count, double radius) {
    const bw_vec3 *points = random_points(mesh, seed, count);
    bw_site *sites = test_alloc(count, sizeof *sites);
    for (uint32_t i = 0; i < count; i++) sites[i] = (bw_site){.position = points[i], .radius = radius};
    return sites;
}

bw_mang *mang_with(const bw_mesh *mesh, const bw_site *sites, uint32_t count) {
    bw_mang *mang = bw_mang_create(mesh, NULL, NULL);
    CHECK(mang && bw_mang_update(mang, sites, count, NULL) == BW_OK);
    return mang;
}

double z_at_wall(const bw_vec3 *points, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        bw_vec3 a = points[i - 1], b = points[i];
        if ((a.x < 0) != (b.x < 0)) return a.z + (b.z - a.z) * a.x / (a.x - b.x);
    }
    return NAN;
}

double gap_to_path(const bw_path *path, bw_vec3 point) {
    double least = INFINITY;
    for (uint32_t i = 1; i < path->point_count; i++) {
        bw_vec3 a = path->points[i - 1], b = path->points[i];
        double x = b.x - a.x, z = b.z - a.z;
        double share = fmin(fmax(((point.x - a.x) * x + (point.z - a.z) * z) / (x * x + z * z + 1e-30), 0), 1);
        least = fmin(least, plan_gap(point, (bw_vec3){a.x + x * share, 0, a.z + z * share}));
    }
    return least;
}
