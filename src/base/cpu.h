// Choosing vector instructions at run time.
#ifndef BWI_CPU_H
#define BWI_CPU_H

#include <byway/base.h>

// Turns BW_SIMD_BEST into what this processor has, and refuses a choice that it lacks.
bw_status bwi_choose_simd(bw_simd *simd, bw_error *error);

#endif
