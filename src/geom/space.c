#include "geom/space.h"

bw_vec3 bwi_nearest_on_segment(bw_vec3 a, bw_vec3 b, bw_vec3 p) {
    bw_vec3 along = bwi_minus3(b, a);
    double ahead = bwi_dot3(along, bwi_minus3(p, a)), length = bwi_dot3(along, along);
    return ahead <= 0 ? a : ahead >= length ? b : bwi_between(a, b, ahead / length);
}

bw_vec3 bwi_nearest_on_triangle(const bw_vec3 corners[3], bw_vec3 p) {
    bw_vec3 normal = bwi_cross3(bwi_minus3(corners[1], corners[0]), bwi_minus3(corners[2], corners[0]));
    bw_vec3 best = p;
    double best_distance = INFINITY;
    for (int i = 0; i < 3; i++) {
        bw_vec3 a = corners[i], b = corners[(i + 1) % 3];
        if (bwi_dot3(bwi_cross3(bwi_minus3(b, a), bwi_minus3(p, a)), normal) > 0) continue;
        bw_vec3 on_edge = bwi_nearest_on_segment(a, b, p);
        double distance = bwi_squared_distance3(on_edge, p);
        if (distance < best_distance) best = on_edge;
        best_distance = BWI_MIN(best_distance, distance);
    }
    if (best_distance < INFINITY) return best;
    double above = bwi_dot3(normal, bwi_minus3(p, corners[0])) / bwi_dot3(normal, normal);
    return bwi_minus3(p, bwi_times3(normal, above));
}
