// The step of the weighted search with AVX2, in which a profile is one vector.
#include "path/weighted/waves.h"

#if BWI_X64
#include <immintrin.h>

BWI_AVX2_BEGIN
#include "base/wide_avx2.h"

#include "path/weighted/spread.h"

uint32_t bwi_spread_wave_avx2(bwi_waves *waves, bwi_search *search) {
    return spread_next_wave(waves, search);
}
BWI_AVX2_END
#endif
