#include "network.h"

#include "test.h"

#include <string.h>

static bw_mesh *lay_ground(network *n, uint64_t *seed, const bw_polygons *maze, double forbidden_share) {
    uint32_t *tags = test_alloc(maze->polygon_count, sizeof *tags),
             *kept = test_alloc(maze->polygon_count, sizeof *kept);
    uint32_t *indices = test_alloc(maze->polygon_count, 3 * sizeof *indices);
    bool *walls = test_alloc(maze->polygon_count, 3 * sizeof *walls);
    bw_polygons *open = test_alloc(1, sizeof *open);
    *open = *maze;
    open->indices = indices;
    open->walls = walls;
    open->polygon_count = 0;
    for (size_t p = 0; p < maze->polygon_count; p++) {
        tags[p] = p > 0 && random_between(seed, 0, 1) < forbidden_share ? TAG_FORBIDDEN : TAG_OPEN;
        if (tags[p] == TAG_FORBIDDEN) continue;
        size_t at = open->polygon_count++;
        memcpy(indices + 3 * at, maze->indices + 3 * p, 3 * sizeof *indices);
        memcpy(walls + 3 * at, maze->walls + 3 * p, 3 * sizeof *walls);
        kept[at] = (uint32_t)p;
    }
    n->whole_polygons = kept;
    n->open = plan_create(open, MAZE_UNIT);
    n->whole = open->polygon_count < maze->polygon_count ? plan_create(maze, MAZE_UNIT) : n->open;
    bw_geometry geometry = geometry_of(maze);
    geometry.face_tags = tags;
    bw_mesh_def def = bw_default_mesh_def();
    def.weld = false;
    def.walls = maze->walls;
    return bw_mesh_create(&geometry, &def, NULL);
}

static void make_rules(network *n, uint64_t *seed) {
    n->ground_cost = random_below(seed, 2) ? 1 : 1.5;
    bw_tag_cost *costs = test_alloc(TAG_COUNT, sizeof *costs);
    costs[TAG_OPEN] = (bw_tag_cost){TAG_OPEN, n->ground_cost};
    costs[TAG_FORBIDDEN] = (bw_tag_cost){TAG_FORBIDDEN, BW_FORBIDDEN};
    costs[TAG_DEAR] = (bw_tag_cost){TAG_DEAR, 3};
    costs[TAG_CHEAP] = (bw_tag_cost){TAG_CHEAP, random_below(seed, 3) ? n->ground_cost : 0.25};
    n->rules = test_alloc(1, sizeof *n->rules);
    *n->rules = bw_default_traversal();
    n->rules->costs = costs;
    n->rules->cost_count = TAG_COUNT;
}

// Where pieces of ground only touch, a vertex is stitched to one of them, and the oracle cannot know which.
spot spot_on_ground(const network *n, uint64_t *seed) {
    for (;;) {
        spot s = {.vertex = BW_NONE, .link = BW_NONE};
        s.place = plan_random_place(n->open, seed, true, &s.position);
        plan_place in_whole = {s.place.at, n->whole_polygons[s.place.polygon]};
        if (plan_is_one_piece(n->open, s.place) && plan_is_one_piece(n->whole, in_whole)) return s;
    }
}

static void add_vertex(network *n, uint64_t *seed, uint32_t v) {
    spot s = v > 0 && random_below(seed, 12) == 0 ? n->vertices[v - 1] : spot_on_ground(n, seed);
    bw_vertex_def def = bw_default_vertex_def();
    def.stitch = s.place.polygon != BW_NONE && random_below(seed, 6) > 0;
    def.data = v;
    if (!def.stitch) s.place.polygon = BW_NONE;
    s.vertex = v;
    n->vertices[v] = s;
    n->ids[v] = bw_mesh_add_vertex(n->mesh, s.position, &def, NULL);
    CHECK(n->ids[v].generation == 1 && n->ids[v].index == v);
}

static void add_link(network *n, uint64_t *seed, uint32_t l, bool has_teleports) {
    uint32_t from = random_below(seed, n->vertex_count);
    uint32_t to = (from + 1 + random_below(seed, n->vertex_count - 1)) % n->vertex_count;
    bw_link_def def = bw_default_link_def();
    def.one_way = random_below(seed, 2);
    def.tag = random_below(seed, 2) ? TAG_OPEN : random_below(seed, TAG_COUNT);
    def.data = l;
    double cost = gap(n->vertices[from].position, n->vertices[to].position);
    if (random_below(seed, 2)) def.cost = cost *= has_teleports ? 0.25 * random_below(seed, 6) : 1.25;
    if (n->rules) cost = def.tag == TAG_FORBIDDEN ? INFINITY : cost * n->rules->costs[def.tag].cost;
    bw_link_id id = bw_mesh_link_vertices(n->mesh, n->ids[from], n->ids[to], &def, NULL);
    CHECK(id.generation == 1 && id.index == l);
    n->links[l] = (network_link){id, {from, to}, def.one_way, def.tag, cost};
}

static double on_foot(const network *n, spot from, spot to) {
    if (from.place.polygon == BW_NONE || to.place.polygon == BW_NONE) return INFINITY;
    return n->ground_cost * plan_distance(n->open, from.place, to.place);
}

static void measure_between(network *n) {
    size_t count = n->vertex_count;
    double *d = n->between = test_alloc(count * count, sizeof *d);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) d[a * count + b] = d[b * count + a] = on_foot(n, n->vertices[a], n->vertices[b]);
    }
    for (const network_link *link = n->links; link < n->links + n->link_count; link++) {
        for (int side = 0; side < 2 - link->is_one_way; side++) {
            double *known = &d[link->ends[side] * count + link->ends[!side]];
            *known = fmin(*known, link->cost);
        }
    }
    for (size_t k = 0; k < count; k++) {
        for (size_t a = 0; a < count; a++) {
            for (size_t b = 0; b < count; b++)
                d[a * count + b] = fmin(d[a * count + b], d[a * count + k] + d[k * count + b]);
        }
    }
}

network network_create(uint64_t *seed, maze_style style, uint32_t vertex_count, uint32_t link_count, bool has_rules) {
    CHECK(vertex_count >= 2);
    network n = {.ground_cost = 1, .vertex_count = vertex_count, .link_count = link_count};
    const bw_polygons *maze = maze_create(seed, style);
    n.mesh = lay_ground(&n, seed, maze, has_rules ? 0.05 * random_below(seed, 4) : 0);
    CHECK(n.mesh);
    if (has_rules) make_rules(&n, seed);
    n.vertices = test_alloc(vertex_count, sizeof *n.vertices);
    n.ids = test_alloc(vertex_count, sizeof *n.ids);
    n.links = test_alloc(link_count + 1, sizeof *n.links);
    bool has_teleports = random_below(seed, 2);
    for (uint32_t v = 0; v < vertex_count; v++) add_vertex(&n, seed, v);
    for (uint32_t l = 0; l < link_count; l++) add_link(&n, seed, l, has_teleports);
    CHECK(bw_mesh_commit(n.mesh, NULL) == BW_OK);
    measure_between(&n);
    return n;
}

spot random_spot(const network *n, uint64_t *seed) {
    uint32_t kind = random_below(seed, 6), l = n->link_count ? random_below(seed, n->link_count) : 0;
    if (kind == 0) return n->vertices[random_below(seed, n->vertex_count)];
    if (kind > 1 || n->link_count == 0 || isinf(n->links[l].cost)) return spot_on_ground(n, seed);
    bw_vec3 a = n->vertices[n->links[l].ends[0]].position, b = n->vertices[n->links[l].ends[1]].position;
    double f = random_below(seed, 5) / 4.0;
    return (spot){
        {a.x + (b.x - a.x) * f, a.y + (b.y - a.y) * f, a.z + (b.z - a.z) * f}, {{0, 0}, BW_NONE}, BW_NONE, l, f};
}

bw_path_end end_at(const network *n, spot s) {
    bw_path_end end = bw_default_path_def().start;
    if (s.vertex != BW_NONE) end.vertex = n->ids[s.vertex];
    if (s.link != BW_NONE) end.link = n->links[s.link].id;
    end.fraction = s.fraction;
    return end;
}

// Between a spot and a vertex, by no other vertex.
static double direct_cost(const network *n, spot s, uint32_t vertex, bool is_goal) {
    if (s.vertex != BW_NONE) return s.vertex == vertex ? 0 : INFINITY;
    if (s.link == BW_NONE) return on_foot(n, s, n->vertices[vertex]);
    const network_link *link = &n->links[s.link];
    if (vertex == link->ends[0] && (is_goal || !link->is_one_way)) return link->cost * s.fraction;
    if (vertex == link->ends[1] && (!is_goal || !link->is_one_way)) return link->cost * (1 - s.fraction);
    return INFINITY;
}

double network_cost(const network *n, spot start, spot goal) {
    double least = on_foot(n, start, goal);
    if (start.link != BW_NONE && start.link == goal.link) {
        const network_link *link = &n->links[start.link];
        if (goal.fraction >= start.fraction || !link->is_one_way)
            least = link->cost * fabs(goal.fraction - start.fraction);
    }
    double *rests = test_alloc(n->vertex_count, sizeof *rests);
    for (uint32_t b = 0; b < n->vertex_count; b++) rests[b] = direct_cost(n, goal, b, true);
    for (size_t a = 0; a < n->vertex_count; a++) {
        double rest = INFINITY;
        for (uint32_t b = 0; b < n->vertex_count; b++)
            rest = fmin(rest, n->between[a * n->vertex_count + b] + rests[b]);
        if (rest < least) least = fmin(least, direct_cost(n, start, (uint32_t)a, false) + rest);
    }
    return least;
}

static double check_walk(const network *n, const bw_path *path, uint32_t first, uint32_t last, spot from, spot to) {
    CHECK(gap(path->points[first], from.position) < 1e-5 && gap(path->points[last], to.position) < 1e-5);
    double length = 0;
    for (uint32_t i = first; i < last; i++) length += plan_gap(path->points[i], path->points[i + 1]);
    if (length == 0 && from.vertex == to.vertex) return 0;
    CHECK(from.place.polygon != BW_NONE && to.place.polygon != BW_NONE);
    CHECK(plan_is_walkable(n->open, from.place, path->points + first, last - first + 1, to.place));
    return length * n->ground_cost;
}

void check_network_path(const network *n, const bw_path *path, spot start, spot goal) {
    double cost = 0;
    spot here = start;
    uint32_t point = 0;
    for (uint32_t i = 0; i < path->link_count; i++) {
        const bw_path_link *crossed = &path->links[i];
        const network_link *link = &n->links[crossed->id.index];
        CHECK(crossed->data == crossed->id.index && crossed->tag == link->tag);
        CHECK(!(crossed->is_reversed && link->is_one_way));
        bool starts_on = i == 0 && start.link != BW_NONE, ends_on = i + 1 == path->link_count && goal.link != BW_NONE;
        CHECK((!starts_on || start.link == crossed->id.index) && (!ends_on || goal.link == crossed->id.index));
        spot mouth = starts_on ? start : n->vertices[link->ends[crossed->is_reversed]];
        cost += check_walk(n, path, point, crossed->segment, here, mouth);
        double from = starts_on ? start.fraction : crossed->is_reversed;
        double to = ends_on ? goal.fraction : !crossed->is_reversed;
        cost += link->cost * (crossed->is_reversed ? from - to : to - from);
        here = ends_on ? goal : n->vertices[link->ends[!crossed->is_reversed]];
        point = crossed->segment + 1;
    }
    cost += check_walk(n, path, point, path->point_count - 1, here, goal);
    CHECK_NEAR(cost, path->cost, 1e-5);
}
