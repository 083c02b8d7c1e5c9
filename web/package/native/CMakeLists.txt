function(byway_optimise level)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
    set_source_files_properties(${ARGN} TARGET_DIRECTORY byway_objects PROPERTIES COMPILE_OPTIONS ${level})
endfunction()

# The preset compiles for the least size. These files hold the inner loops of baking, searching and stepping.
byway_optimise(-O2 bake/erode.c bake/floors.c bake/obstacles.c crowd/avoid_simd128.c path/index/lookup.c
                   path/search_plain.c)
byway_optimise(-Os bake/advice.c bake/bins.c bake/crossings.c bake/layers.c bake/level.c bake/shells.c
                   crowd/contacts.c crowd/follow.c crowd/move.c crowd/rows.c crowd/steer.c crowd/yield.c mesh/walk.c)

find_program(WASM_OPT wasm-opt REQUIRED)

# Makes `name`.wasm, and leaves its twin with the names of functions, for profilers, in linked/.
function(byway_add_module name)
    # tools/generate.js lists the functions that the package calls; the linker drops all others.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/../src/generated/${name}.txt)
    add_executable(${name} glue.c libc.c ${PROJECT_SOURCE_DIR}/src/crowd/avoid_scalar_none.c ${ARGN})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${name} PRIVATE BW_NO_THREADS BWI_NO_SCALAR_KERNEL BWI_NO_MANG)
    target_link_libraries(${name} PRIVATE byway::static)
    # -O0 only keeps clang from running wasm-opt in its own way. Strength reduction adds locals, which compress badly.
    # The vectorisers stay off, as in cmake/same_bits.cmake.
    # Exporting the constructors, of which there are none, keeps the linker from calling them round every export.
    # Below 2 GiB no address is negative in JavaScript. With the stack first, an overflow traps and spoils nothing.
    target_link_options(${name} PRIVATE -O0 -nostartfiles @${exports}
                        LINKER:--lto-O2,-mllvm,-disable-lsr,-mllvm,-vectorize-loops=false,-mllvm,-vectorize-slp=false
                        LINKER:--export=__wasm_call_ctors,--no-entry,--strip-debug,--max-memory=2147483648
                        LINKER:--stack-first,-z,stack-size=1048576)
    set_target_properties(${name} PROPERTIES SUFFIX .wasm LINK_DEPENDS ${exports}
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/linked)
    add_custom_command(TARGET ${name} POST_BUILD
                       COMMAND ${WASM_OPT} -Oz --low-memory-unused --zero-filled-memory --strip-producers
                               --strip-target-features $<TARGET_FILE:${name}> -o ${PROJECT_BINARY_DIR}/${name}.wasm)
endfunction()

byway_add_module(byway ${PROJECT_SOURCE_DIR}/src/crowd/mang_none.c)
byway_add_module(byway-full)
