// Seeded random levels, whose meshes are judged against the triangles themselves.
#include "support/scenery.h"
#include "support/test.h"

#include <string.h>

#define LEVEL_COUNT 40
#define TURN 6.283185307179586
#define PLOT 12.0     // the ground is made of square plots, each with one thing on it
#define STEEPEST 0.58 // the rise of anything that is meant to be walked on
#define PROBES 12     // round a point

typedef struct trial {
    uint64_t seed;
    scenery level;
    bw_bake_def def;
    bw_mesh *mesh;
    bw_query *query;
} trial;

static bw_bake_def random_def(uint64_t *seed) {
    bw_bake_def def = bw_default_bake_def();
    def.region_min_size = 0;
    if (random_below(seed, 4) == 0) return def;
    def.cell_size = random_between(seed, 0.1, 0.35);
    def.cell_height = random_between(seed, 0.05, 0.2);
    def.agent_radius = random_below(seed, 6) ? random_between(seed, 0.1, 0.8) : 0;
    def.agent_height = random_between(seed, 1.9, 2.4);
    def.agent_max_climb = random_between(seed, 0.3, 0.8);
    def.agent_max_slope = random_between(seed, 35, 50);
    def.edge_max_len = random_below(seed, 3) ? random_between(seed, 3, 20) : 0;
    def.edge_max_error = random_below(seed, 4) ? random_between(seed, 0.5, 4) : 0;
    def.verts_per_poly = 3 + random_below(seed, 6);
    def.detail_sample_distance = 1 + random_below(seed, 8);
    return def;
}

// Things stand round the middle of their plot, on ground that is within 0.3 of 0.
static void add_thing(scenery *s, uint64_t *seed) {
    double x = random_between(seed, 0.1, 3.5), z = random_between(seed, 0.1, 3.5), top = random_between(seed, 3, 5);
    switch (random_below(seed, 7)) {
    case 0: // a block, perhaps large enough to stand in
        add_block(s, (bw_vec3){-x, -1, -z}, (bw_vec3){x, top, z});
        break;
    case 1: // a step, or a ledge
        add_block(s, (bw_vec3){-x, -1, -z}, (bw_vec3){x, random_between(seed, 0.1, 1.5), z});
        break;
    case 2: // a beam, perhaps too low
        add_block(s, (bw_vec3){-x, top - 1.6, -z}, (bw_vec3){x, top, z});
        break;
    case 3: // a ramp that turns back over itself
        add_floor(s, (bw_vec3){-4, -0.3, -3}, (bw_vec3){1, 2.5, 0});
        add_floor(s, (bw_vec3){1, 2.5, -3}, (bw_vec3){4, 2.5, 3});
        add_floor(s, (bw_vec3){-4, 5.3, 0}, (bw_vec3){1, 2.5, 3});
        break;
    case 4: // a face that is too steep
        add_floor(s, (bw_vec3){-1, -0.5, -z}, (bw_vec3){1, top, z});
        break;
    case 5: // posts
        for (uint32_t i = 0; i < 10; i++) {
            x = random_between(seed, -4, 4);
            z = random_between(seed, -4, 4);
            add_block(s, (bw_vec3){x, -1, z}, (bw_vec3){x + 0.05, 8 + 3 * i, z + 0.05});
        }
        break;
    default: // a deck
        add_floor(s, (bw_vec3){-x, top, -z}, (bw_vec3){x, top, z});
    }
}

static bw_vec3 ground_corner(uint64_t seed, uint32_t x, uint32_t z) {
    seed += x * 100 + z;
    return (bw_vec3){x * PLOT, random_between(&seed, -0.3, 0.3), z * PLOT};
}

static void build_level(scenery *s, uint64_t *seed) {
    uint64_t hills = random_bits(seed);
    uint32_t size = 2 + random_below(seed, 3);
    bool is_square = random_below(seed, 4) == 0;
    scenery site = {.angle = is_square ? 0 : random_between(seed, 0, TURN)};
    site.offset = (bw_vec3){random_between(seed, -5000, 5000), random_between(seed, -5000, 5000), 0};
    s->count = 0;
    for (uint32_t i = 0; i < size * size; i++) {
        uint32_t x = i % size, z = i / size;
        s->angle = site.angle;
        s->offset = site.offset;
        add_quad(s, ground_corner(hills, x, z), ground_corner(hills, x, z + 1), ground_corner(hills, x + 1, z + 1),
                 ground_corner(hills, x + 1, z));
        if (random_below(seed, 3) == 0) {
            add_wall(s, (bw_vec3){x * PLOT, -1, z * PLOT + random_between(seed, 0, PLOT)},
                     (bw_vec3){(x + 1) * PLOT, 10, random_between(seed, 0, size * PLOT)});
        }
        s->offset = scenery_place(&site, (bw_vec3){(x + 0.5) * PLOT, 0, (z + 0.5) * PLOT});
        s->angle = is_square ? 0 : random_between(seed, 0, TURN);
        s->tag = size % 2 * (i % 3);
        add_thing(s, seed);
    }
}

static bw_vec3 between(bw_vec3 a, bw_vec3 b, double share) {
    return (bw_vec3){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

// Whether there is floor all round a point, within `rise` of its height.
static bool has_floor_round(const trial *t, bw_vec3 p, double radius, double rise) {
    for (uint32_t i = 0; i < PROBES; i++) {
        bw_vec3 probe = {p.x + radius * cos(TURN * i / PROBES), p.y, p.z + radius * sin(TURN * i / PROBES)};
        if (!(fabs(floor_near(&t->level, probe, t->def.agent_max_slope) - p.y) <= rise)) return false;
    }
    return true;
}

// `p` is on a real floor. Steps and ramps near it are allowed for by the height that they can reach.
static void check_standing_room(const trial *t, bw_vec3 p) {
    const bw_bake_def *def = &t->def;
    double clearance = def->agent_radius - def->cell_size / 2 - 1e-3;
    double slope_rise = STEEPEST * (def->agent_radius + 1.5 * def->cell_size), rise = def->agent_max_climb + slope_rise;
    CHECK(distance_to_faces(&t->level, p, p.y + def->agent_max_climb + STEEPEST * 1.5 * def->cell_size,
                            p.y + def->agent_height - 0.01) > 0);
    CHECK(!is_in_block(&t->level, (bw_vec3){p.x + 1e-4, p.y + 1.5, p.z}));
    if (clearance <= 0) return;
    CHECK(distance_to_faces(&t->level, p, p.y + rise, p.y + def->agent_height - 0.1) >= clearance);
    CHECK(has_floor_round(t, p, clearance, rise));
}

// The surface may be a step off where it smooths one over.
static void check_surface_at(const trial *t, bw_vec3 p) {
    bw_path_def def = bw_default_path_def();
    def.snap_distance = 4;
    const bw_path *path = bw_find_path(t->query, p, p, &def);
    CHECK(path->status == BW_PATH_COMPLETE);
    p = path->points[0];
    double ground = floor_near(&t->level, p, t->def.agent_max_slope);
    CHECK_NEAR(p.y, ground, t->def.agent_max_climb + STEEPEST * t->def.detail_sample_distance * t->def.cell_size);
    check_standing_room(t, (bw_vec3){p.x, ground, p.z});
}

// Ground that went on right behind a wall would be a crack.
static void check_wall(const trial *t, bw_vec3 a, bw_vec3 b) {
    double length = hypot(b.x - a.x, b.z - a.z), aside = 0.005 / length;
    if (t->def.edge_max_len > 0) CHECK(length <= t->def.edge_max_len + 1e-6);
    bw_vec3 behind = between(a, b, 0.5);
    behind.x -= aside * (b.z - a.z);
    behind.z += aside * (b.x - a.x);
    CHECK(isnan(mesh_height(t->query, behind, t->def.agent_max_climb / 2)));
}

static void check_polygons(trial *t) {
    const bw_polygons *polygons = bw_mesh_get_polygons(t->mesh);
    CHECK(polygons->polygon_count > 0);
    for (uint32_t v = 0; v < polygons->vertex_count; v++) {
        bw_vec3 p = polygons->vertices[v];
        CHECK_NEAR(p.y, floor_near(&t->level, p, t->def.agent_max_slope), t->def.cell_height);
        check_standing_room(t, p);
    }
    for (uint32_t p = 0; p < polygons->polygon_count; p++) {
        uint32_t first = polygons->starts[p], size = polygons->starts[p + 1] - first;
        CHECK(size <= t->def.verts_per_poly);
        for (uint32_t i = 0; i < size; i++) {
            bw_vec3 a = polygons->vertices[polygons->indices[first + i]];
            bw_vec3 b = polygons->vertices[polygons->indices[first + (i + 1) % size]];
            check_surface_at(t, between(a, b, random_between(&t->seed, 0, 1)));
            if (polygons->walls[first + i]) check_wall(t, a, b);
        }
    }
}

// Returns how many of the points that it tried were on open floor.
static uint32_t check_open_floor_is_covered(trial *t) {
    const bw_bake_def *def = &t->def;
    double room = def->agent_radius + (4 + 2 * def->edge_max_error) * def->cell_size;
    uint32_t open_count = 0;
    for (uint32_t i = 0; i < 40 * t->level.count; i++) {
        const bw_vec3 *corners = t->level.corners + 3 * (i / 40);
        bw_vec3 p = between(corners[0], between(corners[1], corners[2], random_between(&t->seed, 0, 1)),
                            sqrt(random_between(&t->seed, 0, 1)));
        if (!(fabs(floor_near(&t->level, p, def->agent_max_slope) - p.y) < 1e-6)) continue;
        if (distance_to_faces(&t->level, p, p.y + 0.25, p.y + def->agent_height + 0.6) < room) continue;
        if (!has_floor_round(t, p, 1.5 * room, 0.25) || is_in_block(&t->level, (bw_vec3){p.x, p.y + 1, p.z})) continue;
        CHECK_NEAR(mesh_height(t->query, p, 1), p.y, 0.25 + def->cell_height);
        open_count++;
    }
    return open_count;
}

static void meshes_fit_their_levels(void) {
    trial t = {.level = scenery_create()};
    uint32_t open_count = 0;
    // These have a tiny wall at a border between tags, and a ramp's side that is a step high to within a millimetre.
    const uint32_t rare[] = {393, 475};
    for (uint32_t i = 0; i < LEVEL_COUNT + sizeof rare / sizeof *rare; i++) {
        uint32_t seed = i < LEVEL_COUNT ? i : rare[i - LEVEL_COUNT];
        test_context("seed %u", seed);
        t.seed = seed;
        t.def = random_def(&t.seed);
        build_level(&t.level, &t.seed);
        t.mesh = scenery_bake(&t.level, &t.def);
        t.query = bw_query_create(t.mesh, NULL, NULL);
        check_polygons(&t);
        open_count += check_open_floor_is_covered(&t);
        bw_query_destroy(t.query);
        bw_mesh_destroy(t.mesh);
    }
    CHECK(open_count > 50 * LEVEL_COUNT);
}

static const bw_buffer *bake_to_bytes(const scenery *level, bw_bake_def def, uint32_t threads) {
    bw_pool *pool = bw_pool_create(threads, NULL, NULL);
    def.tasks = bw_pool_tasks(pool);
    bw_mesh *mesh = scenery_bake(level, &def);
    const bw_buffer *bytes = bw_mesh_save_memory(mesh, NULL, NULL);
    CHECK(bytes != NULL);
    bw_mesh_destroy(mesh);
    bw_pool_destroy(pool);
    return bytes;
}

static void threads_give_the_same_bytes(void) {
    scenery level = scenery_create();
    for (uint64_t number = 0; number < scaled(8); number++) {
        test_context("seed %u", (unsigned)number);
        uint64_t seed = number;
        bw_bake_def def = random_def(&seed);
        build_level(&level, &seed);
        const bw_buffer *one = bake_to_bytes(&level, def, 1);
        for (uint32_t threads = 2; threads <= 5; threads += 3) {
            const bw_buffer *many = bake_to_bytes(&level, def, threads);
            CHECK(many->size == one->size && memcmp(many->bytes, one->bytes, one->size) == 0);
            bw_buffer_destroy(many);
        }
        bw_buffer_destroy(one);
    }
}

// Few distinct coordinates give faces without area, copies, and edges that lie exactly on cell borders.
static void add_wreckage(scenery *s, uint64_t *seed, double unit, uint32_t tag_count) {
    s->count = 0;
    add_floor(s, (bw_vec3){0, 0, 0}, (bw_vec3){45, 0, 12});
    for (uint32_t i = random_below(seed, 300); i > 0; i--) {
        bw_vec3 at = {random_below(seed, 300) * 0.15, random_below(seed, 8) * 0.4, random_below(seed, 80) * 0.15}, v[4];
        for (uint32_t k = 0; k < 4; k++) {
            v[k] = (bw_vec3){at.x + random_below(seed, 4) * unit, at.y + random_below(seed, 3) * 0.3,
                             at.z + random_below(seed, 4) * unit};
        }
        s->tag = i % tag_count;
        add_quad(s, v[0], v[1], v[2], v[3]);
    }
}

// Loading checks every promise that a tile makes.
static void wreckage_gives_sound_meshes(void) {
    scenery level = scenery_create();
    for (uint64_t number = 0; number < scaled(5 * LEVEL_COUNT); number++) {
        test_context("seed %u", (unsigned)number);
        uint64_t seed = number;
        bw_bake_def def = random_def(&seed);
        def.cell_size = 0.3;
        def.edge_max_error *= 1 + 9 * random_below(&seed, 2);
        def.agent_radius *= random_below(&seed, 2);
        def.agent_height = random_between(&seed, 0.3, 2);
        add_wreckage(&level, &seed, 0.15 * (1 << random_below(&seed, 6)), 1 + number % 4);
        const bw_buffer *bytes = bake_to_bytes(&level, def, 1);
        bw_error error;
        bw_mesh *loaded = bw_mesh_load_memory(bytes->bytes, bytes->size, NULL, &error);
        if (!loaded) test_fail(__FILE__, __LINE__, "%s", error.message);
        bw_mesh_destroy(loaded);
        bw_buffer_destroy(bytes);
    }
}

TEST_MAIN(TEST(meshes_fit_their_levels), TEST(threads_give_the_same_bytes), TEST(wreckage_gives_sound_meshes))
