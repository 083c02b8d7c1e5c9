# The extension module, byway._c. `pip install .` drives this; see pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/byway/*.h native/glue/*.h)
add_custom_command(OUTPUT generated.c DEPENDS native/generate.py ${headers}
                   COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/native/generate.py generated.c ${headers})
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/generated.c PROPERTIES
                            COMPILE_DEFINITIONS PyInit__c=bwpy_init_generated
                            COMPILE_OPTIONS "$<IF:$<C_COMPILER_ID:MSVC>,/w,-w;-O1>")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.c)
Python_add_library(byway_python MODULE generated.c ${sources})
target_link_libraries(byway_python PRIVATE byway::static)
target_compile_definitions(byway_python PRIVATE Py_LIMITED_API=0x030B0000)
set_target_properties(byway_python PROPERTIES OUTPUT_NAME _c C_VISIBILITY_PRESET hidden)
if(NOT WIN32)
    set_target_properties(byway_python PROPERTIES SUFFIX .abi3.so)
endif()
if(NOT MSVC)
    # Python's tables of slots hold functions as void pointers, which ISO C does not allow.
    target_compile_options(byway_python PRIVATE -Wno-pedantic)
endif()
install(TARGETS byway_python LIBRARY DESTINATION byway COMPONENT python)
