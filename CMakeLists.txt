cmake_minimum_required(VERSION 3.21)
project(byway VERSION 0.1.0 DESCRIPTION "Navmesh baking, exact shortest paths and crowds" LANGUAGES C)

option(BYWAY_CLI "Build the byway program" ${PROJECT_IS_TOP_LEVEL})
option(BYWAY_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(BYWAY_BENCH "Build the benchmarks, which need Recast and Detour" OFF)
option(BYWAY_SHARED "Build the shared library beside the static one" ${PROJECT_IS_TOP_LEVEL})
option(BYWAY_WERROR "Treat warnings as errors" OFF)
set(BYWAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

if(MSVC)
    add_compile_options(/W4 /fp:precise $<$<BOOL:${BYWAY_WERROR}>:/WX>)
else()
    # A fused multiply-add rounds differently, and results must be the same bits everywhere.
    add_compile_options(-ffp-contract=off -fno-math-errno)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla $<$<BOOL:${BYWAY_WERROR}>:-Werror>
                        $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
endif()
if(BYWAY_SANITIZE)
    add_compile_options(-fsanitize=${BYWAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${BYWAY_SANITIZE})
endif()

add_subdirectory(src)
if(BYWAY_CLI OR BYWAY_BENCH)
    add_subdirectory(cli)
endif()
if(BYWAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
