# Results must be the same bits everywhere. These options come after those of the host project, and so overrule them.
if(MSVC)
    add_compile_options(/fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    return()
endif()

# A fused multiply-add rounds differently. The order matters, since -fno-fast-math resets the other two.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

# The compiler's own answer, since flags such as -m32 change it.
include(CheckSymbolExists)
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    check_symbol_exists(__i386__ "" BYWAY_IS_X86_32)
    if(BYWAY_IS_X86_32)
        add_compile_options(-msse2 -mfpmath=sse) # the x87 keeps more digits than a double has
    endif()
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    add_compile_options(-fno-vectorize -fno-slp-vectorize) # they would meet the fault in base/splat_simd128.h
endif()
