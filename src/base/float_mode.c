#include "base/float_mode.h"

#include "base/compiler.h"

#if BWI_X64 || defined(__SSE2_MATH__) || defined(_M_IX86)
#include <xmmintrin.h>

#define STANDARD 0x1F80U
#define READ_MODE(bits) ((bits) = _mm_getcsr() & ~0x3FU) // the low bits only record what has happened
#define WRITE_MODE(bits) _mm_setcsr((unsigned)(bits) | (_mm_getcsr() & 0x3FU))
#elif BWI_NEON && defined(__GNUC__)
#define STANDARD 0U
#define READ_MODE(bits) __asm__ volatile("mrs %0, fpcr" : "=r"(bits))
#define WRITE_MODE(bits) __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)(bits)) : "memory")
#elif BWI_NEON && defined(_MSC_VER)
#define STANDARD 0U
#define READ_MODE(bits) ((bits) = (uint64_t)_ReadStatusReg(ARM64_FPCR))
#define WRITE_MODE(bits) _WriteStatusReg(ARM64_FPCR, (int64_t)(bits))
#else
#define STANDARD 0U
#define READ_MODE(bits) ((bits) = STANDARD)
#define WRITE_MODE(bits) ((void)(bits))
#endif

// Neither is inlined, so that no arithmetic is moved across them. Writing is slow, and seldom needed.
BWI_NOINLINE bwi_float_mode bwi_use_standard_floats(void) {
    bwi_float_mode old;
    READ_MODE(old.bits);
    if (old.bits != STANDARD) WRITE_MODE(STANDARD);
    return old;
}

BWI_NOINLINE void bwi_restore_floats(bwi_float_mode mode) {
    if (mode.bits != STANDARD) WRITE_MODE(mode.bits);
}
