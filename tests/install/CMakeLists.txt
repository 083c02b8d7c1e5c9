# A user's project. It takes Byway in the WAY that it is told, and links a program in each LANGUAGE to each target.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES ${LANGUAGE})

if(WAY STREQUAL find_package)
    find_package(byway 99 QUIET)
    if(byway_FOUND)
        message(FATAL_ERROR "Byway passes for a version that it is not")
    endif()
    find_package(byway ${VERSION} EXACT REQUIRED)
    find_package(byway REQUIRED) # as when another dependency asks for it too
elseif(WAY STREQUAL add_subdirectory)
    add_subdirectory(${BYWAY} _deps/byway-build) # where FetchContent builds
elseif(WAY STREQUAL FetchContent)
    include(FetchContent)
    FetchContent_Declare(byway GIT_REPOSITORY ${BYWAY} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(byway)
endif()

configure_file(program.c program.cpp COPYONLY)
set(source_C program.c)
set(source_CXX ${PROJECT_BINARY_DIR}/program.cpp)
foreach(language ${LANGUAGE})
    foreach(kind static shared byway)
        add_executable(program.${language}.${kind} ${source_${language}})
        target_link_libraries(program.${language}.${kind} PRIVATE byway::${kind})
    endforeach()
endforeach()

# Whatever the host's options for arithmetic are, the library must give the usual hashes.
if(HASHES)
    add_executable(hashes ${HASHES})
    target_compile_options(hashes PRIVATE -fno-fast-math -ffp-contract=off)
    target_link_libraries(hashes PRIVATE byway::static)
endif()
