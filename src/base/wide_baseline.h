// Wide floats in the instruction set that every processor of the build's kind has.
#ifndef BWI_WIDE_BASELINE_H
#define BWI_WIDE_BASELINE_H

#include "base/compiler.h"

#if BWI_X64
#include "base/wide_sse2.h"
#elif BWI_NEON
#include "base/wide_neon.h"
#elif BWI_SIMD128
#include "base/wide_simd128.h"
#else
#include "base/wide_scalar.h"
#endif

#include "base/wide.h"

#endif
