#include "geom/lattice.h"

bwi_lattice bwi_finest_lattice(bw_vec3 low, bw_vec3 high) {
    double half_extent = BWI_MAX(high.x / 2 - low.x / 2, high.z / 2 - low.z / 2);
    double usable_reach = BWI_LATTICE_REACH - 2; // the origin and the points are both rounded
    double step = 1.0 / (1ULL << 60);
    while (step * usable_reach < half_extent) step *= 2;
    return (bwi_lattice){floor((low.x / 2 + high.x / 2) / step) * step, floor((low.z / 2 + high.z / 2) / step) * step,
                         step};
}
