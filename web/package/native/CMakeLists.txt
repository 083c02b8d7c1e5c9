# tools/generate.js lists the functions that the package calls; the linker drops all others.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/../src/generated/exports.txt)

add_executable(byway_wasm glue.c)
target_link_libraries(byway_wasm PRIVATE byway::static)
# Below 2 GiB no address is negative in JavaScript. With the stack first, overflowing it traps and overwrites nothing.
# -O0 only keeps clang from running whichever wasm-opt it finds.
target_link_options(byway_wasm PRIVATE -O0 -nostartfiles @${exports}
                    LINKER:--no-entry,--strip-all,--compress-relocations,--max-memory=2147483648
                    LINKER:--stack-first,-z,stack-size=1048576)
set_target_properties(byway_wasm PROPERTIES OUTPUT_NAME byway SUFFIX .wasm LINK_DEPENDS ${exports}
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
