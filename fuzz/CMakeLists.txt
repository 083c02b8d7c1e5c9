add_library(byway_fuzz_targets STATIC binary.c fuzz.c geometry.c mutate.c samples.c seal.c text.c use.c)
target_link_libraries(byway_fuzz_targets PUBLIC byway::static $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
set(targets byway tiles edits snapshot recording obj txt bin mesh grid queries geometry)
if(BYWAY_CLI)
    target_sources(byway_fuzz_targets PRIVATE scene.c)
    target_compile_definitions(byway_fuzz_targets PRIVATE FUZZ_SCENES)
    target_link_libraries(byway_fuzz_targets PRIVATE byway_commands)
    list(APPEND targets scene world ply)
endif()

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE byway_fuzz_targets)

if(BYWAY_FUZZ)
    add_executable(fuzzer fuzzer.c)
    target_link_libraries(fuzzer PRIVATE byway_fuzz_targets -fsanitize=fuzzer)
endif()

# Targets write their input to the working folder, so each has its own.
foreach(name ${targets})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/replays/${name})
    file(MAKE_DIRECTORY ${folder})
    add_test(NAME fuzz_${name} COMMAND fuzz_replay ${name} WORKING_DIRECTORY ${folder})
endforeach()
