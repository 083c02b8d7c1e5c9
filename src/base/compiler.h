// Every compiler extension that the library uses, each with a plain fallback.
#ifndef BWI_COMPILER_H
#define BWI_COMPILER_H

#include <stdint.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define BWI_PRINTF_STYLE gnu_printf // in standard C it has its own printf, which knows %zu
#else
#define BWI_PRINTF_STYLE printf
#endif

#if defined(__GNUC__)
#define BWI_INLINE static inline __attribute__((always_inline))
#define BWI_NOINLINE __attribute__((noinline))
#define BWI_PRINTF(format_at, first_at) __attribute__((format(BWI_PRINTF_STYLE, format_at, first_at)))
#define BWI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define BWI_PREFETCH(address) __builtin_prefetch(address)
#else
#if defined(_MSC_VER)
#define BWI_INLINE static __forceinline
#define BWI_NOINLINE __declspec(noinline)
#else
#define BWI_INLINE static inline
#define BWI_NOINLINE
#endif
#define BWI_PRINTF(format_at, first_at)
#define BWI_UNLIKELY(condition) (condition)
#define BWI_PREFETCH(address) ((void)(address))
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define BWI_X64 1
#else
#define BWI_X64 0
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
#define BWI_NEON 1
#else
#define BWI_NEON 0
#endif

#if defined(__wasm_simd128__)
#define BWI_SIMD128 1
#else
#define BWI_SIMD128 0
#endif

// Functions defined between these two may use AVX2, BMI and POPCNT, whatever the flags of the build.
#if defined(__clang__)
#define BWI_AVX2_BEGIN                                                                                                 \
    _Pragma("clang attribute push(__attribute__((target(\"avx2,bmi,bmi2,popcnt\"))), apply_to = function)")
#define BWI_AVX2_END _Pragma("clang attribute pop")
#elif defined(__GNUC__)
#define BWI_AVX2_BEGIN _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,bmi,bmi2,popcnt\")")
#define BWI_AVX2_END _Pragma("GCC pop_options")
#else
#define BWI_AVX2_BEGIN
#define BWI_AVX2_END
#endif

#if defined(_MSC_VER) && defined(_WIN64)
#include <intrin.h>
#endif

// The number of the lowest set bit. `bits` must not be 0.
static inline uint32_t bwi_lowest_bit(uint64_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#elif defined(_MSC_VER) && defined(_WIN64)
    unsigned long bit;
    _BitScanForward64(&bit, bits);
    return bit;
#else
    uint32_t bit = 0;
    while (!(bits >> bit & 1)) bit++;
    return bit;
#endif
}

// The number of the highest set bit. `bits` must not be 0.
static inline uint32_t bwi_highest_bit(uint64_t bits) {
#if defined(__GNUC__)
    return 63 - (uint32_t)__builtin_clzll(bits);
#elif defined(_MSC_VER) && defined(_WIN64)
    unsigned long bit;
    _BitScanReverse64(&bit, bits);
    return bit;
#else
    uint32_t bit = 63;
    while (!(bits >> bit & 1)) bit--;
    return bit;
#endif
}

#if defined(__SANITIZE_ADDRESS__)
#define BWI_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BWI_ADDRESS_SANITIZER 1
#endif
#endif

// In a file that is compiled for size, nothing is inlined by force.
#if defined(__OPTIMIZE_SIZE__)
#define BWI_FOR_SIZE 1
#undef BWI_INLINE
#define BWI_INLINE static inline
#else
#define BWI_FOR_SIZE 0
#endif

#endif
