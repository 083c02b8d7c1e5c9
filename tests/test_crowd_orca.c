// Plain ORCA against an oracle in doubles that tries every neighbour and every vertex of the feasible region.
#include "support/stroll.h"

#define DT 0.1
enum {
    MOST_LINES = 24
};

typedef struct vec {
    double x, z;
} vec;

// The velocities v with normal . v >= offset.
typedef struct line {
    vec normal;
    double offset;
} line;

static double dot(vec a, vec b) {
    return a.x * b.x + a.z * b.z;
}

static vec along(vec a, vec b, double factor) {
    return (vec){a.x + b.x * factor, a.z + b.z * factor};
}

static vec flat(bw_vec3 a) {
    return (vec){a.x, a.z};
}

static vec at_angle(double angle) {
    return (vec){cos(angle), sin(angle)};
}

// The outward normals of the velocity obstacle are those within an angle of pointing back at the agent.
static line orca_line(vec offset, vec own, vec other, double touch, double horizon) {
    double distance = sqrt(dot(offset, offset)), time = distance > touch ? horizon : DT;
    vec from_tip = along(along(own, other, -1), offset, -1 / time);
    double back = atan2(-offset.z, -offset.x), turn = remainder(atan2(from_tip.z, from_tip.x) - back, 4 * acos(0));
    if (distance > touch) turn = copysign(fmin(fabs(turn), acos(touch / distance)), turn);
    vec normal = at_angle(back + turn);
    return (line){normal, dot(normal, own) + (touch / time - dot(normal, from_tip)) / 2};
}

static uint32_t lines_of(const stroll *s, uint32_t agent, line *lines) {
    const bw_agent_def *def = &s->defs[agent];
    bool is_taken[MOST_STROLLERS] = {false};
    is_taken[agent] = true;
    for (uint32_t count = 0;; count++) {
        uint32_t nearest = BW_NONE;
        double least = def->neighbour_distance;
        for (uint32_t i = 0; i < s->count; i++) {
            double gap = plan_gap(s->positions[agent], s->positions[i]);
            if (is_taken[i] || gap >= least) continue;
            least = gap;
            nearest = i;
        }
        if (nearest == BW_NONE || count == def->max_neighbours) return count;
        is_taken[nearest] = true;
        lines[count] =
            orca_line(along(flat(s->positions[nearest]), flat(s->positions[agent]), -1), flat(s->velocities[agent]),
                      flat(s->velocities[nearest]), def->radius + s->defs[nearest].radius, def->time_horizon);
    }
}

typedef struct contest {
    const line *lines;
    uint32_t count;
    double speed, slack; // every line is moved back by the slack
    vec wish;
    double least_miss; // of the allowed candidates; infinite without one
} contest;

static double worst_violation(const contest *c, vec v) {
    double worst = -INFINITY;
    for (uint32_t i = 0; i < c->count; i++) worst = fmax(worst, c->lines[i].offset - dot(c->lines[i].normal, v));
    return worst;
}

static void enter(contest *c, vec v) {
    if (!(sqrt(dot(v, v)) <= c->speed + 1e-9 && worst_violation(c, v) <= c->slack + 1e-9)) return;
    c->least_miss = fmin(c->least_miss, hypot(v.x - c->wish.x, v.z - c->wish.z));
}

static double least_miss(contest c, double slack) {
    c.slack = slack;
    c.least_miss = INFINITY;
    enter(&c, along((vec){0}, c.wish, fmin(1, c.speed / sqrt(dot(c.wish, c.wish)))));
    for (const line *a = c.lines; a < c.lines + c.count; a++) {
        double offset = a->offset - slack, half_chord = sqrt(c.speed * c.speed - offset * offset);
        vec foot = along((vec){0}, a->normal, offset), way = {-a->normal.z, a->normal.x};
        enter(&c, along(foot, way, dot(c.wish, way)));
        enter(&c, along(foot, way, half_chord));
        enter(&c, along(foot, way, -half_chord));
        for (const line *b = c.lines; b < a; b++) {
            enter(&c, along(foot, way, (b->offset - slack - dot(b->normal, foot)) / dot(b->normal, way)));
        }
    }
    return c.least_miss;
}

// A straggler makes the cells of the crowd's grid wider than its columns.
static void scatter(stroll *s, uint64_t *seed, bool has_straggler, vec *wishes) {
    double side = random_between(seed, 8, 25), origin = random_below(seed, 2) * 100000.0;
    for (uint32_t i = 0; i < 150; i++) {
        bw_agent_def def = bw_default_agent_def();
        def.radius = random_between(seed, 0.1, 0.4);
        def.speed = random_between(seed, 1, 2);
        def.neighbour_distance = random_between(seed, 1, 6);
        def.max_neighbours = random_below(seed, side < 16 ? 11 : MOST_LINES);
        def.time_horizon = random_between(seed, 0.5, 3);
        s->positions[i] = (bw_vec3){origin + random_between(seed, 0, side), 0, random_between(seed, 0, side)};
        if (has_straggler && i == 0) s->positions[i] = (bw_vec3){origin - 200, 0, -300};
        s->velocities[i] = (bw_vec3){random_between(seed, -0.7, 0.7), 0, random_between(seed, -0.7, 0.7)};
        wishes[i] = (vec){random_between(seed, -2, 2), random_between(seed, -2, 2)};
        bw_agent_id id = stroll_add(s, s->positions[i], &def);
        CHECK(bw_crowd_set_velocity(s->crowd, id, s->velocities[i]) == BW_OK);
        CHECK(bw_crowd_set_preferred_velocity(s->crowd, id, (bw_vec3){wishes[i].x, 0, wishes[i].z}) == BW_OK);
    }
}

static bw_crowd_def plain_def(void) {
    bw_crowd_def def = bw_default_crowd_def();
    def.avoidance = BW_AVOID_PLAIN_ORCA;
    return def;
}

static void velocities_are_the_oracles(void) {
    uint32_t infeasible = 0;
    for (uint64_t scene = 0; scene < 20; scene++) {
        bw_crowd_def def = plain_def();
        def.move_agents = false;
        stroll *s = stroll_begin(NULL, &def);
        vec wishes[MOST_STROLLERS];
        uint64_t seed = scene;
        scatter(s, &seed, scene % 3 == 0, wishes);
        CHECK(bw_crowd_step(s->crowd, DT) == BW_OK);
        for (uint32_t i = 0; i < s->count; i++) {
            test_context("scene %u, agent %u", (unsigned)scene, i);
            CHECK(stroll_gap(s, s->ids[i], s->positions[i]) == 0);
            line lines[MOST_LINES];
            contest c = {lines, lines_of(s, i, lines), s->defs[i].speed, .wish = wishes[i]};
            vec v = flat(bw_crowd_agent_velocity(s->crowd, s->ids[i]));
            double worst = worst_violation(&c, v), miss = least_miss(c, 0);
            CHECK(sqrt(dot(v, v)) <= c.speed + 1e-4);
            if (isinf(miss)) {
                CHECK(isinf(least_miss(c, worst - 1e-3))); // no velocity is less bad
                infeasible++;
            } else {
                CHECK(worst < 1e-4);
                CHECK_NEAR(hypot(v.x - c.wish.x, v.z - c.wish.z), miss, 1e-3);
            }
        }
        stroll_end(s);
    }
    CHECK(infeasible > 100);
}

static void outlines_are_solid(void) {
    const bw_vec3 cup[] = {{0, 0, -2}, {3, 0, -2}, {3, 0, 2}, {0, 0, 2}, {0, 0, 1}, {2, 0, 1}, {2, 0, -1}, {0, 0, -1}};
    const bw_vec3 thin_wall[] = {{1, 0, 5}, {1, 0, 9}};
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        bw_crowd_def def = is_plain ? plain_def() : bw_default_crowd_def();
        stroll *s = stroll_begin(NULL, &def);
        CHECK(bw_crowd_add_outline(s->crowd, cup, 8) == BW_OK && bw_crowd_add_outline(s->crowd, thin_wall, 2) == BW_OK);
        CHECK(bw_crowd_add_outline(s->crowd, cup, 1) == BW_ERROR_ARGUMENT);
        const double lanes[] = {0, 7, -2.2};
        for (int i = 0; i < 3; i++) {
            bw_crowd_set_preferred_velocity(s->crowd, stroll_add(s, (bw_vec3){-3, 0, lanes[i]}, NULL),
                                            (bw_vec3){1.4, 0, 0});
        }
        stroll_for(s, 12);
        CHECK_NEAR(s->positions[0].x, 1.7, 1e-3);
        CHECK_NEAR(s->positions[1].x, 0.7, 1e-3);
        CHECK(s->positions[2].x > 6 && s->positions[2].z < -2.29);
        stroll_end(s);
    }
}

// A throng with everything in it: mixed sizes, a flock, waypoints, a chase, a late entry and a removal.
static stroll *throng(const bw_crowd_def *def) {
    stroll *s = stroll_begin(mesh_of_two_rooms(1.5, 2), def);
    bw_flock_id flock = bw_crowd_add_flock(s->crowd, NULL);
    for (uint32_t i = 0; i < 380; i++) {
        uint32_t column = i / 2 % 14, row = i / 28;
        double side = i % 2 ? 1 : -1;
        bw_vec3 at = {side * (1.5 + 0.62 * column), 0, -4.5 + 0.65 * row}, stops[] = {{0, 0, 0}, {-at.x, 0, at.z}};
        bw_agent_def agent = bw_default_agent_def();
        agent.radius = i % 7 ? 0.15 : 0.25;
        agent.max_neighbours = i % 50 ? 10 : 14;
        agent.entry_time = i % 31 ? 0 : 2;
        bw_agent_id id = stroll_add(s, at, &agent);
        if (i % 6 == 1) CHECK(bw_flock_join(s->crowd, flock, id) == BW_OK);
        if (i % 6 == 2) CHECK(bw_crowd_chase(s->crowd, id, s->ids[i - 1]) == BW_OK);
        if (i % 6 > 2) CHECK(bw_crowd_set_waypoints(s->crowd, id, stops, 2) == BW_OK);
    }
    CHECK(bw_flock_set_goal(s->crowd, flock, (bw_vec3){-7, 0, 0}) == BW_OK);
    CHECK(bw_crowd_remove_agent(s->crowd, s->ids[7]) == BW_OK);
    return s;
}

static uint64_t hash_after(const stroll *s, int steps) {
    for (int i = 0; i < steps; i++) CHECK(bw_crowd_step(s->crowd, 0.1) == BW_OK);
    return bw_crowd_hash(s->crowd);
}

static void threads_and_instructions_change_nothing(void) {
    const uint32_t workers[] = {1, 2, 5, 2, 1, 3};
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        uint64_t expected = 0;
        for (bw_simd simd = BW_SIMD_BEST; simd <= BW_SIMD_NEON; simd++) {
            if (!bw_simd_available(simd)) continue;
            test_context("plain %d, instruction set %d", is_plain, simd);
            bw_pool *pool = bw_pool_create(workers[simd], NULL, NULL);
            bw_crowd_def def = is_plain ? plain_def() : bw_default_crowd_def();
            def.tasks = bw_pool_tasks(pool);
            def.simd = simd;
            def.planning_work = 2000;
            stroll *s = throng(&def);
            uint64_t before = hash_after(s, 0), hash = hash_after(s, 100);
            if (!expected) expected = hash;
            CHECK(hash == expected && hash != before);
            stroll_end(s);
            bw_pool_destroy(pool);
        }
    }
}

static void a_restored_run_continues_bit_for_bit(void) {
    stroll *s = throng(NULL), *copy = stroll_begin(mesh_of_two_rooms(1.5, 2), NULL);
    for (int round = 0; round < 6; round++) {
        size_t size = bw_crowd_save(s->crowd, NULL, 0);
        uint8_t *bytes = test_alloc(size, 1);
        CHECK(bw_crowd_save(s->crowd, bytes, size) == size);
        CHECK(bw_crowd_restore(copy->crowd, bytes, size) == BW_OK);
        CHECK(hash_after(copy, 20) == hash_after(s, 20));

        uint64_t seed = size, hash = hash_after(copy, 3);
        CHECK(bw_crowd_restore(copy->crowd, bytes, random_below(&seed, (uint32_t)size)) == BW_ERROR_DATA);
        for (int flips = 0; flips < 10; flips++) {
            bytes[random_below(&seed, (uint32_t)size)] ^= 0x40;
            CHECK(bw_crowd_restore(copy->crowd, bytes, size) == BW_ERROR_DATA);
        }
        CHECK(bw_crowd_hash(copy->crowd) == hash);
    }
    CHECK(bw_crowd_agent_state(copy->crowd, s->ids[7]) == BW_AGENT_NONE);
    stroll_end(copy);
    stroll_end(s);
}

// More on one spot than the neighbour search has tickets for.
static void a_heap_of_agents_is_the_same_in_every_lane(void) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        bw_crowd_def def = bw_default_crowd_def();
        def.simd = i ? BW_SIMD_SCALAR : BW_SIMD_BEST;
        stroll *s = stroll_begin(NULL, &def);
        uint64_t seed = 1;
        for (int n = 0; n < 1500; n++)
            bw_crowd_add_agent(s->crowd, (bw_vec3){random_below(&seed, 40) * 1e-3, 0, 0}, NULL);
        hashes[i] = hash_after(s, 2);
        stroll_end(s);
    }
    CHECK(hashes[0] == hashes[1]);
}

TEST_MAIN(TEST(velocities_are_the_oracles), TEST(outlines_are_solid), TEST(threads_and_instructions_change_nothing),
          TEST(a_restored_run_continues_bit_for_bit), TEST(a_heap_of_agents_is_the_same_in_every_lane))
