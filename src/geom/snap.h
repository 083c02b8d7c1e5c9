// Snap rounding (Greene and Yao, 1986; Hobby, 1999). Each lattice point is the centre of a *pixel* one step wide. If
// the pixels of all ends and crossings are *hot*, and each segment is bent through the hot pixels that it touches, then
// no two segments cross any more, and none has moved by a whole step.
#ifndef BWI_SNAP_H
#define BWI_SNAP_H

#include "geom/lattice.h"

#include <stdlib.h>

// A pixel includes its two lower sides and the corner between them, so that every point is in just one.
static inline bool bwi_touches_pixel(bwi_point a, bwi_point b, bwi_point pixel) {
    bwi_point along = bwi_minus(b, a);
    int64_t off = 2 * bwi_cross(along, bwi_minus(pixel, a));
    // Nearly all pixels fail this test, which makes it the one that is easy to predict.
    if (llabs(off) >= abs(along.x) + abs(along.z) && off != along.x - along.z) return false;
    return pixel.x >= BWI_MIN(a.x, b.x) && pixel.x <= BWI_MAX(a.x, b.x) && pixel.z >= BWI_MIN(a.z, b.z) &&
           pixel.z <= BWI_MAX(a.z, b.z);
}

// The same, but not at one of the segment's own ends.
static inline bool bwi_bends_at_pixel(bwi_point a, bwi_point b, bwi_point pixel) {
    return bwi_touches_pixel(a, b, pixel) && !bwi_same(a, pixel) && !bwi_same(b, pixel);
}

// The pixel in which two segments cross. Returns false if they do not, or only touch.
bool bwi_crossing_pixel(bwi_point a, bwi_point b, bwi_point c, bwi_point d, bwi_point *pixel);

// Writes `a`, and then the `hot` pixels that bend the segment on its way to `b`. They are sorted keys, without repeats.
// Returns how many points it wrote, which is at most `hot_count` + 1.
uint32_t bwi_snap_segment(bwi_point a, bwi_point b, const uint64_t *hot, uint32_t hot_count, bwi_point *points);

#endif
