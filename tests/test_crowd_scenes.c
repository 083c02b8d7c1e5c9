// Seeded scenes in which every agent must arrive. BYWAY_SCENES says how many to run.
//
// A scene is a star: two to four passages at any angles, each with a room at its end. Two short ones make a door, two
// long ones a corridor with a bend, and more a junction. A passage may be wide enough for only one.
#include "support/stroll.h"

#include <stdio.h>

enum {
    MOST_ARMS = 4,
    ROOM_SIDE = 5, // in places, each for one start and one goal
    PLACES = ROOM_SIDE * ROOM_SIDE,
};

static const double turn = 6.283185307179586;

typedef struct arm {
    double angle, width, length;
} arm;

typedef struct star {
    arm arms[MOST_ARMS];
    uint32_t arm_count;
    double least_radius, largest_radius;
    double pitch; // between places
    double hub;   // where the passages begin
} star;

static bw_vec3 on_arm(const arm *a, double along, double across) {
    return (bw_vec3){along * cos(a->angle) - across * sin(a->angle), 0, along * sin(a->angle) + across * cos(a->angle)};
}

static star random_star(uint64_t *seed) {
    star s = {.arm_count = 2 + random_below(seed, 5) / 2, .least_radius = random_between(seed, 0.2, 0.3)};
    s.largest_radius = s.least_radius * (random_below(seed, 2) ? 1 : 2);
    s.pitch = 4 * s.largest_radius;
    bool is_door = s.arm_count == 2 && random_below(seed, 2);
    double angle = random_between(seed, 0, turn);
    for (uint32_t i = 0; i < s.arm_count; i++) {
        double play = is_door ? 0 : s.arm_count == 2 ? 0.12 : 0.025, roominess = random_between(seed, 0, 1);
        s.arms[i] = (arm){
            .angle = angle + turn * ((double)i / s.arm_count + random_between(seed, -play, play)),
            .width = is_door && i ? s.arms[0].width : s.largest_radius * (0.8 + 10 * roominess * roominess),
            .length = is_door ? random_between(seed, 0.3, 1) : s.pitch * random_between(seed, 4, 7),
        };
        s.hub = is_door ? 0.1 : fmax(s.hub, 0.8 * s.arms[i].width);
    }
    return s;
}

static bw_mesh *mesh_of_star(const star *s) {
    double corners[MOST_ARMS * 16], room = ROOM_SIDE * s->pitch, *next = corners;
    for (const arm *a = s->arms; a < s->arms + s->arm_count; a++) {
        const double along[4] = {s->hub, a->length, a->length, a->length + room};
        const double across[4] = {a->width / 2, a->width / 2, room / 2, room / 2};
        for (int i = 0; i < 8; i++) {
            bw_vec3 p = i < 4 ? on_arm(a, along[i], -across[i]) : on_arm(a, along[7 - i], across[7 - i]);
            *next++ = p.x;
            *next++ = p.z;
        }
    }
    return mesh_in_outline(corners, 8 * s->arm_count);
}

static bw_vec3 place_at(const star *s, uint32_t index) {
    const arm *a = &s->arms[index / PLACES];
    uint32_t row = index % PLACES / ROOM_SIDE, column = index % ROOM_SIDE;
    return on_arm(a, a->length + (row + 0.8) * s->pitch, (column + 0.5 - ROOM_SIDE / 2.0) * s->pitch);
}

// Gives agents a share of the places as starts, and each a goal of its own in another room.
static void fill(stroll *walk, const star *s, uint64_t *seed, bw_vec3 *goals) {
    bool is_goal[MOST_ARMS * PLACES] = {false};
    uint32_t place_count = s->arm_count * PLACES, start_count = random_below(seed, 4) ? place_count : PLACES;
    CHECK(place_count > PLACES);
    double share = random_between(seed, 0.2, 1), fastest = random_below(seed, 2) ? 1.4 : 2.5;
    for (uint32_t start = 0; start < start_count; start++) {
        uint32_t goal = (start / PLACES * PLACES + PLACES + random_below(seed, place_count - PLACES)) % place_count;
        if (is_goal[goal] || random_between(seed, 0, 1) > share) continue;
        is_goal[goal] = true;
        bw_agent_def def = bw_default_agent_def();
        def.radius = random_between(seed, s->least_radius, s->largest_radius);
        def.speed = random_between(seed, 1, fastest);
        def.hold_goal = true;
        bw_vec3 *end = &goals[walk->count];
        *end = place_at(s, goal);
        CHECK(bw_crowd_set_goal(walk->crowd, stroll_add(walk, place_at(s, start), &def), *end) == BW_OK);
    }
}

static void check_scene(uint64_t scene, bool prints) {
    static const double steps[] = {1.0 / 120, 1.0 / 60, 1.0 / 30, 1.0 / 20, 1.0 / 10};
    test_context("scene %u", (unsigned)scene);
    uint64_t seed = scene;
    star s = random_star(&seed);
    stroll *walk = stroll_begin(mesh_of_star(&s), NULL);
    bw_vec3 goals[MOST_ARMS * PLACES] = {{0}};
    fill(walk, &s, &seed, goals);
    CHECK(stroll_until_done(walk, steps[scene % 5], 60 + 8 * walk->count));
    for (uint32_t i = 0; i < walk->count; i++) CHECK(stroll_gap(walk, walk->ids[i], goals[i]) < 0.15);
    CHECK(walk->events[BW_EVENT_ARRIVED] == walk->count);
    CHECK(walk->overlap < 0.1);
    if (prints) {
        printf("scene %3u: %2u agents, %5.1f s, overlap %.3f, jitter %.2f\n", (unsigned)scene, walk->count,
               bw_crowd_time(walk->crowd), walk->overlap, stroll_jitter(walk));
    }
    stroll_end(walk);
}

static void every_agent_arrives(void) {
    for (uint64_t scene = 0; scene < scaled(10); scene++) check_scene(scene, scaled(10) > 10);
}

// In this scene, rounding makes a corner of a vertex in a straight wall, and an agent is pressed against that wall.
static void a_nearly_straight_corner_is_passed(void) {
    check_scene(172, false);
}

TEST_MAIN(TEST(every_agent_arrives), TEST(a_nearly_straight_corner_is_passed))
