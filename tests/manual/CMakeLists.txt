file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT snippets.stamp
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${CMAKE_CURRENT_BINARY_DIR}
                   COMMAND ${CMAKE_COMMAND} -E touch snippets.stamp
                   DEPENDS extract.py snippets.c ${pages})
add_executable(manual_snippets snippets.c)
set_source_files_properties(snippets.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/snippets.stamp)
target_include_directories(manual_snippets PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(manual_snippets PRIVATE byway_test_support)
if(NOT MSVC)
    # A snippet declares its own `error`, and its callbacks need not use all that they are given.
    target_compile_options(manual_snippets PRIVATE -Wno-shadow -Wno-unused-parameter)
endif()
add_test(NAME manual_snippets COMMAND manual_snippets)

if(BYWAY_CLI)
    add_test(NAME manual_pages COMMAND Python3::Interpreter -B -m unittest test_pages
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST manual_pages PROPERTY ENVIRONMENT BYWAY=$<TARGET_FILE:byway_cli>)
endif()
