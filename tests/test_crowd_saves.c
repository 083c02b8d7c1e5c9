// What a saved crowd needs of the crowd that restores it, and of that crowd's mesh.
#include "support/stroll.h"
#include "support/town.h"

#include <string.h>

#define DT 0.1

enum {
    ZONES_HASH_AT = 52
};

static test_file save(const bw_crowd *crowd) {
    size_t size = bw_crowd_save(crowd, NULL, 0);
    test_file saved = {"crowd", test_alloc(size, 1), size};
    CHECK(bw_crowd_save(crowd, saved.bytes, size) == size);
    return saved;
}

// With NULL for `cause`, it must succeed.
static void check_restore(test_file saved, const bw_mesh *mesh, const bw_crowd_def *def, int profiles,
                          const char *cause) {
    bw_crowd *crowd = bw_crowd_create(mesh, def, NULL);
    while (profiles--) CHECK(bw_crowd_add_profile(crowd, NULL) != BW_NONE);
    CHECK(bw_crowd_restore(crowd, saved.bytes, saved.size) == (cause ? BW_ERROR_DATA : BW_OK));
    CHECK(bw_crowd_agent_count(crowd) == !cause);
    if (cause) CHECK_MENTIONS(bw_crowd_last_error(crowd)->message, cause);
    bw_crowd_destroy(crowd);
}

static void a_patch_may_tune_the_def_and_what_else_differs_is_named(void) {
    const rectangle floors[] = {{0, 0, 8, 8, 0, 1}, {64, 0, 72, 8, 0, 1}, {0, 0, 8, 8, 3, 4}, {0, 0, 8, 8, 1, 0}};
    stroll *s = stroll_begin(mesh_of_rectangles(floors, 1), NULL);
    CHECK(bw_crowd_add_profile(s->crowd, NULL) == 1);
    stroll_send(s, (bw_vec3){4, 0.5, 4}, (bw_vec3){4, 0.5, 7});
    test_file saved = save(s->crowd);
    for (size_t i = 0; i < 4; i++) {
        bw_mesh *mesh = mesh_of_rectangles(&floors[i], 1);
        check_restore(saved, mesh, NULL, 1, i ? "another mesh" : NULL);
        bw_mesh_destroy(mesh);
    }
    check_restore(saved, NULL, NULL, 0, "another mesh");

    bw_crowd_def def = bw_default_crowd_def();
    def.planning_work /= 2;
    def.longest_step /= 2;
    check_restore(saved, s->mesh, &def, 2, NULL);
    check_restore(saved, s->mesh, &def, 0, "more profiles");
    def.move_agents = false;
    check_restore(saved, s->mesh, &def, 1, "`move_agents`");
    def = bw_default_crowd_def();
    def.avoidance = BW_AVOID_PLAIN_ORCA;
    check_restore(saved, s->mesh, &def, 1, "`avoidance`");

    bw_obstacle_id crate = drop_obstacle(s->mesh, crate_at(1, 1, 1, 1));
    check_restore(saved, s->mesh, NULL, 1, "other obstacles");
    lift_obstacle(s->mesh, crate);
    check_restore(saved, s->mesh, NULL, 1, NULL);

    check_restore(file_of_text("", "Hello, hello, hello, hello."), s->mesh, NULL, 1, "not the saved state");
    for (size_t at = 16; at < saved.size; at += 4) {
        saved.bytes[at] ^= 2;
        check_restore(saved, s->mesh, NULL, 1, "damaged");
        saved.bytes[at] ^= 2;
    }
    stroll_end(s);
}

// As a later version sees the saves of this one, if it merges or cuts polygons in another way.
static void with_other_zones_each_place_is_found_anew(void) {
    stroll *s = stroll_begin(mesh_of_two_rooms(1.5, 2), NULL);
    drop_obstacle(s->mesh, crate_at(4, 0, 1, 3));
    for (int i = -3; i <= 3; i++) stroll_send(s, (bw_vec3){-8, 0, i}, (bw_vec3){8, 0, i});
    stroll_for(s, 3);
    test_file saved = save(s->crowd);
    uint64_t hash = bw_crowd_hash(s->crowd);
    saved.bytes[ZONES_HASH_AT] ^= 1;
    seal_snapshot((uint8_t *)saved.bytes, saved.size);
    CHECK(bw_crowd_restore(s->crowd, saved.bytes, saved.size) == BW_OK && bw_crowd_hash(s->crowd) != hash);
    saved = save(s->crowd);
    CHECK(bw_crowd_restore(s->crowd, saved.bytes, saved.size) == BW_OK);
    for (uint32_t i = 0; i < s->count; i++)
        CHECK(gap(bw_crowd_agent_position(s->crowd, s->ids[i]), s->positions[i]) == 0);
    CHECK(stroll_until_done(s, DT, 40) && s->events[BW_EVENT_ARRIVED] >= s->count);
    for (uint32_t i = 0; i < s->count; i++) CHECK(gap(s->positions[i], (bw_vec3){8, 0, i - 3.0}) < 0.4);
    stroll_end(s);
}

// Streets with enough corners for landmarks, in several tiles.
static bw_mesh *bake_streets(void) {
    bw_geometry streets = floor_of_squares(40, 2, true);
    bw_bake_def def = bw_default_bake_def();
    def.cell_size = def.agent_radius = 0.25;
    return bw_bake(&streets, &def, NULL);
}

static uint64_t hash_after_new_tiles(bool use_landmarks, bool makes_a_query) {
    bw_crowd_def def = bw_default_crowd_def();
    def.use_landmarks = use_landmarks;
    def.planning_work = 2000;
    stroll *s = stroll_begin(bake_streets(), &def);
    CHECK(!bw_mesh_remove_tiles(s->mesh, (bw_tile_block){1, 1, 1, 1}, NULL) && !bw_mesh_commit(s->mesh, NULL));
    if (makes_a_query) bw_query_destroy(bw_query_create(s->mesh, NULL, NULL));
    const bw_vec3 *points = random_points(s->mesh, 1, 80);
    for (int i = 0; i < 40; i++) stroll_send(s, points[i], points[40 + i]);
    stroll_for(s, 1);
    uint64_t hash = bw_crowd_hash(s->crowd);
    stroll_end(s);
    return hash;
}

// A change of tiles drops the mesh's landmarks, and any new query brings them back.
static void peers_agree_whoever_else_uses_the_mesh(void) {
    uint64_t with = hash_after_new_tiles(true, false), without = hash_after_new_tiles(false, false);
    CHECK(with != without);
    CHECK(hash_after_new_tiles(true, true) == with && hash_after_new_tiles(false, true) == without);
}

static void a_state_of_a_later_version_is_refused_by_name(void) {
    bw_crowd *crowd = bw_crowd_create(NULL, NULL, NULL);
    uint8_t bytes[512];
    size_t size = bw_crowd_save(crowd, bytes, sizeof bytes);
    CHECK(size <= sizeof bytes && !bw_crowd_restore(crowd, bytes, size));
    bytes[15] += 1; // the version is the second double, and this raises its exponent
    CHECK(bw_crowd_restore(crowd, bytes, size) == BW_ERROR_DATA);
    CHECK(strstr(bw_crowd_last_error(crowd)->message, "update Byway"));
    bw_crowd_destroy(crowd);
}

// The low bits of each word hold flags and kinds, not all of which go together.
static void a_forged_state_is_refused_or_can_be_stepped(void) {
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        bw_crowd_def def = bw_default_crowd_def();
        if (is_plain) def.avoidance = BW_AVOID_PLAIN_ORCA;
        stroll *s = stroll_begin(mesh_of_two_rooms(1.5, 2), &def);
        bw_agent_id walker = bw_crowd_add_agent(s->crowd, (bw_vec3){1, 0, 1}, NULL);
        bw_crowd_add_agent(s->crowd, (bw_vec3){2, 0, 1}, NULL);
        CHECK(bw_crowd_set_goal(s->crowd, walker, (bw_vec3){4, 0, 1}) == BW_OK && bw_crowd_step(s->crowd, DT) == BW_OK);
        uint8_t bytes[4096];
        size_t size = bw_crowd_save(s->crowd, bytes, sizeof bytes), refused = 0;
        CHECK(size <= sizeof bytes);
        for (size_t at = 0; at < size - 8; at += 4) {
            for (uint8_t bit = 1; bit <= 4; bit *= 2) {
                test_context("byte %zu, bit %d", at, bit);
                bytes[at] ^= bit;
                seal_snapshot(bytes, size);
                bw_status status = bw_crowd_restore(s->crowd, bytes, size);
                bytes[at] ^= bit;
                refused += status == BW_ERROR_DATA;
                CHECK(status == BW_OK || status == BW_ERROR_DATA);
                for (int i = 0; i < 3; i++) CHECK(bw_crowd_step(s->crowd, DT) == BW_OK);
                CHECK(bw_crowd_active_count(s->crowd) <= 2 && isfinite(bw_crowd_time(s->crowd)));
            }
        }
        CHECK(refused > 20 && refused < size / 2);
        stroll_end(s);
    }
}

// Nothing would ever wake it.
static void plain_orca_refuses_a_saved_agent_that_rests(void) {
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        bw_crowd_def def = bw_default_crowd_def();
        if (is_plain) def.avoidance = BW_AVOID_PLAIN_ORCA;
        stroll *s = stroll_begin(NULL, &def);
        bw_agent_id agent = bw_crowd_add_agent(s->crowd, (bw_vec3){0, 0, 0}, NULL);
        uint8_t before[1024], after[1024];
        size_t size = bw_crowd_save(s->crowd, before, sizeof before), flags = 0;
        CHECK(size <= sizeof before && bw_crowd_stop(s->crowd, agent) == BW_OK);
        CHECK(bw_crowd_save(s->crowd, after, sizeof after) == size);
        while (flags < size && before[flags] == after[flags]) flags++;
        CHECK(flags < size && after[flags] == 1);
        before[flags] = 2; // the bit after that for being stopped
        seal_snapshot(before, size);
        CHECK(bw_crowd_restore(s->crowd, before, size) == (is_plain ? BW_ERROR_DATA : BW_OK));
        stroll_end(s);
    }
}

TEST_MAIN(TEST(a_patch_may_tune_the_def_and_what_else_differs_is_named),
          TEST(with_other_zones_each_place_is_found_anew), TEST(peers_agree_whoever_else_uses_the_mesh),
          TEST(a_state_of_a_later_version_is_refused_by_name), TEST(a_forged_state_is_refused_or_can_be_stepped),
          TEST(plain_orca_refuses_a_saved_agent_that_rests))
