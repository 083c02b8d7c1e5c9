find_package(PkgConfig REQUIRED)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_compile_definitions(_POSIX_C_SOURCE=200809L)

# Reads levels in any format. The benchmarks link it too.
add_library(byway_level STATIC level.c level_checks.c level_growth.c level_guard.c level_import.c)
target_include_directories(byway_level INTERFACE .)
target_link_libraries(byway_level PUBLIC byway::static PRIVATE PkgConfig::ASSIMP PkgConfig::JANSSON)

# All but main. The fuzz targets link it too.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(level[a-z_]*|main)\\.c$")
add_library(byway_commands STATIC ${sources})
target_link_libraries(byway_commands PUBLIC byway_level PkgConfig::JANSSON m)

add_executable(byway_cli main.c)
target_link_libraries(byway_cli PRIVATE byway_commands)
set_target_properties(byway_cli PROPERTIES OUTPUT_NAME byway RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
