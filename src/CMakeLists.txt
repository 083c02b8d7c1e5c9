find_package(Threads REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

add_library(byway_objects OBJECT ${sources})
target_include_directories(byway_objects PRIVATE . ../include)
set_target_properties(byway_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

function(byway_add_library name kind)
    add_library(byway_${name} ${kind} $<TARGET_OBJECTS:byway_objects>)
    add_library(byway::${name} ALIAS byway_${name})
    target_include_directories(byway_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(byway_${name} PRIVATE Threads::Threads $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
    set_target_properties(byway_${name} PROPERTIES OUTPUT_NAME byway ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

byway_add_library(static STATIC)
if(BYWAY_SHARED)
    byway_add_library(shared SHARED)
    set_target_properties(byway_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
