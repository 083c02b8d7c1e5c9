# Examples link the shared library where there is one, which shows that it exports what they use. Each is a test of what
# it prints.
function(byway_add_example name output)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE $<IF:$<BOOL:${BYWAY_SHARED}>,byway_shared,byway_static>)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}$")
endfunction()

byway_add_example(first_program "a path of 13 m\narrived at 10, 2\n")
byway_add_example(flee "runs [78] m, round 1 corner, to z = [678]\nafter 9 frames\n")
byway_add_example(one_way_door "out: 6.0 m\nback in: 16.6 m\nback in, with a key: 6.0 m\n")
byway_add_example(ladder "up: complete, climbs from y = 0 to 4\ndown: complete, jumps from y = 4 to 0\nthe dog: partial\n")
byway_add_example(take_cover "spot 0 is in sight\nthe way to spot 1 leads past the sniper\nruns 12 m to spot 2\n")
byway_add_example(streaming "at the start: 1 of 6 tiles, 33 m of way\nstreamed in: 6 of 6 tiles, 144 m of way\nwithout the wall: 6 of 6 tiles, 190 m of way\n")
byway_add_example(two_doors "shortest paths: 0 by the wide door\namong agents: [3-8][0-9] by the wide door, [2-7][0-9]% sooner\n")
byway_add_example(game_loop "the scout's path is complete, with 1 link\nthe guard is shut out\nthe scout climbs\nthe door opens\ndrew [1-9][0-9]+ lines\nthe guard has arrived\nthe squad has stopped\nthe saved game ends the same\n")
