#include "geom/ring.h"

double bwi_ring_twice_area(const bwi_point *ring, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 2; i < count; i++) sum += (double)bwi_side(ring[0], ring[i - 1], ring[i]);
    return sum;
}

static bool points_up(bwi_point direction) {
    return direction.z > 0 || (direction.z == 0 && direction.x > 0);
}

bool bwi_turn_convexly(bwi_turning *turning, bwi_point direction) {
    bool is_convex = bwi_is_convex_turn(turning->direction, direction);
    turning->full_turns += points_up(direction) && !points_up(turning->direction);
    turning->direction = direction;
    return is_convex;
}

bool bwi_ring_is_convex(const bwi_point *ring, uint32_t count) {
    if (count < 3) return false;
    bwi_turning turning = {bwi_minus(ring[0], ring[count - 1]), 0};
    for (uint32_t i = 0; i < count; i++) {
        if (!bwi_turn_convexly(&turning, bwi_minus(ring[i + 1 < count ? i + 1 : 0], ring[i]))) return false;
    }
    return turning.full_turns == 1;
}
