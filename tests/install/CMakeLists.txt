# A user's project. It takes Byway in the WAY that it is told, and links a program in each LANGUAGE to each target.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES ${LANGUAGE})

configure_file(program.c program.cpp COPYONLY)
set(source_C program.c)
set(source_CXX ${PROJECT_BINARY_DIR}/program.cpp)
foreach(language ${LANGUAGE})
    foreach(kind static shared byway)
        add_executable(program.${language}.${kind} ${source_${language}})
        target_link_libraries(program.${language}.${kind} PRIVATE byway::${kind})
    endforeach()
endforeach()

if(WAY STREQUAL find_package)
    find_package(byway 99 QUIET)
    if(byway_FOUND)
        message(FATAL_ERROR "Byway passes for a version that it is not")
    endif()
    find_package(byway ${VERSION} EXACT REQUIRED)
endif()

# tests/install/check copies this out of the manual.
list(GET LANGUAGE 0 language)
add_executable(game ${source_${language}})
include(${WAY}.cmake)

# Whatever the host's options for arithmetic are, the library must give the usual hashes.
if(HASHES)
    add_executable(hashes ${HASHES})
    target_compile_options(hashes PRIVATE -fno-fast-math -ffp-contract=off)
    target_link_libraries(hashes PRIVATE byway::static)
endif()
