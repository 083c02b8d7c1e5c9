// Saying why a bake gave nothing, or little.
#ifndef BWI_ADVICE_H
#define BWI_ADVICE_H

#include "bake/tile_baker.h"

// The level must be laid out. `area` is that of the mesh.
void bwi_advise(const bwi_level *level, const bwi_bake_rules *rules, bwi_tally tally, double area,
                bw_bake_advice *advice);

#endif
