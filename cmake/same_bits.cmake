# Results must be the same bits everywhere. These options come after those of the host project, and so overrule them.
if(MSVC)
    add_compile_options(/fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    return()
endif()

# A fused multiply-add rounds differently. The order matters, since -fno-fast-math resets the other two.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

# Ask the compiler what it builds for, since options such as -m32 change that.
include(CheckSymbolExists)
foreach(processor x86_64 i386 aarch64 wasm)
    check_symbol_exists(__${processor}__ "" BYWAY_FOR_${processor})
endforeach()

if(BYWAY_FOR_i386)
    add_compile_options(-msse2 -mfpmath=sse) # the x87 keeps more digits than a double has
endif()
if(BYWAY_FOR_wasm)
    add_compile_options(-fno-vectorize -fno-slp-vectorize) # they would meet the fault in base/splat_simd128.h
endif()

# gcc 12's vectoriser fuses the arithmetic of a rotation in spite of -ffp-contract=off, if -march lets it.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND (BYWAY_FOR_x86_64 OR BYWAY_FOR_i386))
    add_compile_options(-mno-fma -mno-fma4 -mno-avx512f)
elseif(CMAKE_C_COMPILER_ID STREQUAL GNU AND BYWAY_FOR_aarch64)
    add_compile_options(-fno-tree-vectorize)
endif()
