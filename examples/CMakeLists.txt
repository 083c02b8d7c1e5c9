# Examples link the shared library where there is one, which shows that it exports what they use.
add_executable(first_program first_program.c)
target_link_libraries(first_program PRIVATE $<IF:$<BOOL:${BYWAY_SHARED}>,byway_shared,byway_static>)
add_test(NAME first_program COMMAND first_program)
set_tests_properties(first_program PROPERTIES PASS_REGULAR_EXPRESSION "^a path of 13 m\narrived at 10, 2\n$")
