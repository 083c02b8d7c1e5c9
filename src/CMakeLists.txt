file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

if(BYWAY_THREADS AND NOT WIN32)
    find_package(Threads REQUIRED)
    set(threads Threads::Threads)
endif()
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Without it, base/cpu.c does not choose AVX2.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-Wa,-muse-unaligned-vector-move BYWAY_HAS_UNALIGNED_MOVES)
    if(BYWAY_HAS_UNALIGNED_MOVES)
        add_compile_options(-Wa,-muse-unaligned-vector-move -DBWI_UNALIGNED_MOVES)
    endif()
endif()

# With -Og, gcc cannot inline the callbacks of path/cone.h, which are forced to be.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(options COMPILE_OPTIONS)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${options}" MATCHES "-Og")
    set_source_files_properties(path/search_plain.c path/search_ruled.c path/index/sight.c PROPERTIES COMPILE_OPTIONS -O1)
endif()

function(byway_add_objects name)
    add_library(${name} OBJECT ${sources})
    target_include_directories(${name} BEFORE PRIVATE . ../include)
    target_compile_definitions(${name} PRIVATE $<$<NOT:$<BOOL:${BYWAY_THREADS}>>:BW_NO_THREADS>
                                               $<$<NOT:$<BOOL:${BYWAY_FILES}>>:BW_NO_FILES> ${ARGN})
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
        set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
endfunction()

function(byway_add_library name kind objects)
    add_library(byway_${name} ${kind} $<TARGET_OBJECTS:${objects}>)
    add_library(byway::${name} ALIAS byway_${name})
    target_include_directories(byway_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(byway_${name} PRIVATE ${threads} $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
    set_target_properties(byway_${name} PROPERTIES OUTPUT_NAME byway EXPORT_NAME ${name})
    if(PROJECT_IS_TOP_LEVEL)
        set_target_properties(byway_${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                       LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    endif()
endfunction()

byway_add_objects(byway_objects)
byway_add_library(static STATIC byway_objects)
if(MSVC)
    set_target_properties(byway_static PROPERTIES OUTPUT_NAME byway_static) # byway.lib belongs to the DLL
endif()

if(BYWAY_SHARED AND WIN32)
    # A DLL's objects say what it exports, so a program that linked them statically would export that too.
    byway_add_objects(byway_dll_objects BW_BUILDING_DLL)
    byway_add_library(shared SHARED byway_dll_objects)
    set_target_properties(byway_shared PROPERTIES PREFIX "")
elseif(BYWAY_SHARED)
    byway_add_library(shared SHARED byway_objects)
    set_target_properties(byway_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

if(BUILD_SHARED_LIBS)
    add_library(byway::byway ALIAS byway_shared)
else()
    add_library(byway::byway ALIAS byway_static)
endif()
