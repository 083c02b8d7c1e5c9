#include "geom/snap.h"

// length * share / whole, with halves rounded up. The product takes 80 bits, but what doubles get wrong fits in 64,
// where wrapping does no harm.
static int32_t rounded_share(int32_t length, int64_t share, int64_t whole) {
    int32_t rounded = bwi_round(length * ((double)share / (double)whole));
    uint64_t rest = 2 * ((uint64_t)length * (uint64_t)share - (uint64_t)rounded * (uint64_t)whole) + (uint64_t)whole;
    return rest >> 63 ? rounded - 1 : rounded + (rest >= 2 * (uint64_t)whole);
}

static bool are_opposite(int64_t a, int64_t b) {
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

bool bwi_crossing_pixel(bwi_point a, bwi_point b, bwi_point c, bwi_point d, bwi_point *pixel) {
    int64_t a_side = bwi_side(c, d, a), b_side = bwi_side(c, d, b);
    if (!are_opposite(a_side, b_side) || !are_opposite(bwi_side(a, b, c), bwi_side(a, b, d))) return false;
    int64_t share = llabs(a_side), whole = share + llabs(b_side);
    *pixel = (bwi_point){a.x + rounded_share(b.x - a.x, share, whole), a.z + rounded_share(b.z - a.z, share, whole)};
    return true;
}

static uint32_t first_from(const uint64_t *keys, uint32_t count, uint64_t least) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (keys[middle] < least) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

uint32_t bwi_snap_segment(bwi_point a, bwi_point b, const uint64_t *hot, uint32_t hot_count, bwi_point *points) {
    uint64_t first = bwi_point_key((bwi_point){BWI_MIN(a.x, b.x), BWI_MIN(a.z, b.z)});
    uint64_t last = bwi_point_key((bwi_point){BWI_MAX(a.x, b.x), BWI_MAX(a.z, b.z)});
    bwi_point along = bwi_minus(b, a);
    uint32_t count = 1;
    points[0] = a;
    for (uint32_t i = first_from(hot, hot_count, first); i < hot_count && hot[i] <= last; i++) {
        bwi_point pixel = bwi_key_point(hot[i]);
        if (!bwi_bends_at_pixel(a, b, pixel)) continue;
        uint32_t place = count++;
        for (; bwi_dot(along, bwi_minus(points[place - 1], pixel)) > 0; place--) points[place] = points[place - 1];
        points[place] = pixel;
    }
    return count;
}
