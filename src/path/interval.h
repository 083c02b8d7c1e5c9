// The part of an edge that a cone sees, measured in floating point. That is good enough for bounds.
#ifndef BWI_INTERVAL_H
#define BWI_INTERVAL_H

#include "path/cone.h"

typedef struct bwi_interval {
    double ax, az, dx, dz;    // the edge's start, from the root, and the way to its end
    double width;             // the edge's length
    double right, left;       // how far along it the interval's ends are, from 0 to 1
    double to_right, to_left; // and how far from the root
} bwi_interval;

BWI_INLINE bwi_interval bwi_measure(bwi_point a, bwi_point b, bwi_cone cone) {
    bwi_point d = bwi_minus(b, a);
    bwi_interval w = {.ax = a.x, .az = a.z, .dx = d.x, .dz = d.z};
    w.width = bwi_length(w.dx, w.dz);
    w.right = (double)bwi_cross(a, cone.right) / (double)bwi_cross(cone.right, d);
    w.left = (double)bwi_cross(a, cone.left) / (double)bwi_cross(cone.left, d);
    w.to_right = bwi_length(w.ax + w.right * w.dx, w.az + w.right * w.dz);
    w.to_left = bwi_length(w.ax + w.left * w.dx, w.az + w.left * w.dz);
    return w;
}

BWI_INLINE double bwi_shortest_to(const bwi_interval *w) {
    double foot = -(w->ax * w->dx + w->az * w->dz) / (w->width * w->width);
    return foot <= w->right ? w->to_right : foot >= w->left ? w->to_left : (w->ax * w->dz - w->az * w->dx) / w->width;
}

// The shortest way from the root through the interval to `goal`, if there were no walls.
BWI_INLINE double bwi_shortest_through(const bwi_interval *w, bwi_point goal) {
    double x = goal.x - w->ax, z = goal.z - w->az, scale = 1 / w->width;
    double along = (x * w->dx + z * w->dz) * scale, beyond = fabs(x * w->dz - z * w->dx) * scale;
    double root_along = -(w->ax * w->dx + w->az * w->dz) * scale, before = (w->ax * w->dz - w->az * w->dx) * scale;
    double crossing = (root_along * beyond + along * before) / (before + beyond);
    crossing = BWI_MAX(crossing, w->right * w->width);
    crossing = BWI_MIN(crossing, w->left * w->width);
    return bwi_length(crossing - root_along, before) + bwi_length(crossing - along, beyond);
}

#endif
