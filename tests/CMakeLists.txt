file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE byway_test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
file(GLOB calls CONFIGURE_DEPENDS calls/*.c)
target_sources(test_every_call PRIVATE ${calls})

if(BYWAY_SANITIZE STREQUAL thread)
    # Each is a program, and the part of a name that picks its tests with threads. Others take minutes here.
    add_custom_target(threaded_tests)
    foreach(pick base:pool edit_threads:index index:threads paths:threads shared_use:threads)
        string(REPLACE ":" ";" words test_${pick})
        list(GET words 0 program)
        add_dependencies(threaded_tests ${program})
        add_test(NAME threads_${program} COMMAND ${words})
        set_property(TEST threads_${program} PROPERTY LABELS threads)
    endforeach()
endif()

if(EXISTS /usr/share/i18n/locales/de_DE)
    add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND localedef -i de_DE -f ISO-8859-1 ./de_DE)
    add_executable(comma_locale comma_locale.c de_DE/LC_NUMERIC)
    target_link_libraries(comma_locale PRIVATE byway_test_support)
    add_test(NAME comma_locale COMMAND comma_locale)
    # The C library never frees the search path for locales.
    set_property(TEST comma_locale PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR} ASAN_OPTIONS=detect_leaks=0)
endif()

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_subdirectory(manual)
    add_test(NAME every_call_is_listed COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/calls/check_list.py)
endif()
if(BYWAY_CLI AND Python3_FOUND)
    file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
    foreach(script ${scripts})
        get_filename_component(name ${script} NAME_WE)
        add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest ${name}
                 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
        set_property(TEST cli_${name} PROPERTY ENVIRONMENT BYWAY=$<TARGET_FILE:byway_cli>
                     LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/cli/leaks.supp)
    endforeach()
endif()

add_subdirectory(compat)

add_executable(hashes hashes.c)
target_link_libraries(hashes PRIVATE byway::byway)
add_test(NAME hashes COMMAND hashes ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt)

# The npm package's tests run it.
add_executable(web_twin web_twin.c)
target_link_libraries(web_twin PRIVATE byway::static)

# install/check builds it outside the checkout. Here it gets our warnings and linters.
add_library(installed_program OBJECT install/program.c)
target_link_libraries(installed_program PRIVATE byway::static)

# The explorer's tests run it.
add_executable(web_recording web_recording.c)
target_link_libraries(web_recording PRIVATE byway::static)
