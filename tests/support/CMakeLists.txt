file(GLOB support CONFIGURE_DEPENDS *.c)
add_library(byway_test_support STATIC ${support})
target_link_libraries(byway_test_support PUBLIC byway::byway $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
