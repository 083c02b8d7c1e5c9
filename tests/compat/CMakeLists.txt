add_executable(test_kept_files test_kept_files.c story.c)
target_link_libraries(test_kept_files PRIVATE byway_test_support)
target_compile_definitions(test_kept_files PRIVATE KEPT="${CMAKE_CURRENT_SOURCE_DIR}/kept")
add_test(NAME test_kept_files COMMAND test_kept_files)

# Run by hand, once for each version of a format.
add_executable(write_kept_files write_kept_files.c story.c)
target_link_libraries(write_kept_files PRIVATE byway_test_support)

find_program(CLANG clang)
if(Python3_FOUND AND CLANG AND NOT BYWAY_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME api_record COMMAND Python3::Interpreter -B -m unittest test_api_record
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()
