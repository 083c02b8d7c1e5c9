// Saying why a bake gave nothing, or little.
#ifndef BWI_ADVICE_H
#define BWI_ADVICE_H

#include "bake/tile_baker.h"

// The level must be laid out.
void bwi_advise(const bwi_level *level, const bwi_bake_rules *rules, bwi_tally tally, const bw_mesh_info *mesh,
                bw_bake_advice *advice);

#endif
