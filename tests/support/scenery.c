#include "scenery.h"

#include "test.h"

enum {
    MOST_TRIANGLES = 4096,
};

scenery scenery_create(void) {
    scenery s = {.corners = test_alloc(3 * MOST_TRIANGLES, sizeof(bw_vec3)),
                 .indices = test_alloc(3 * MOST_TRIANGLES, sizeof(uint32_t)),
                 .is_solid = test_alloc(MOST_TRIANGLES, sizeof(bool)),
                 .tags = test_alloc(MOST_TRIANGLES, sizeof(uint32_t))};
    for (uint32_t i = 0; i < 3 * MOST_TRIANGLES; i++) s.indices[i] = i;
    return s;
}

bw_geometry scenery_geometry(const scenery *s) {
    return (bw_geometry){.vertices = s->corners,
                         .vertex_count = 3 * s->count,
                         .indices = s->indices,
                         .index_count = 3 * s->count,
                         .face_tags = s->tags};
}

bw_mesh *scenery_bake(const scenery *s, const bw_bake_def *def) {
    bw_geometry level = scenery_geometry(s);
    bw_error error;
    bw_mesh *mesh = bw_bake(&level, def, &error);
    if (!mesh) test_fail(__FILE__, __LINE__, "%s", error.message);
    return mesh;
}

bw_vec3 scenery_place(const scenery *s, bw_vec3 p) {
    double cosine = cos(s->angle), sine = sin(s->angle);
    return (bw_vec3){s->offset.x + cosine * p.x - sine * p.z, s->offset.y + p.y,
                     s->offset.z + sine * p.x + cosine * p.z};
}

void add_quad(scenery *s, bw_vec3 a, bw_vec3 b, bw_vec3 c, bw_vec3 d) {
    CHECK(s->count + 2 <= MOST_TRIANGLES);
    const bw_vec3 corners[] = {a, b, c, a, c, d};
    for (uint32_t i = 0; i < 6; i++) s->corners[3 * s->count + i] = scenery_place(s, corners[i]);
    s->tags[s->count] = s->tags[s->count + 1] = s->tag;
    s->is_solid[s->count++] = false;
    s->is_solid[s->count++] = false;
}

void add_floor(scenery *s, bw_vec3 low, bw_vec3 high) {
    add_quad(s, low, (bw_vec3){low.x, low.y, high.z}, high, (bw_vec3){high.x, high.y, low.z});
}

void add_wall(scenery *s, bw_vec3 from, bw_vec3 to) {
    add_quad(s, from, (bw_vec3){from.x, to.y, from.z}, to, (bw_vec3){to.x, from.y, to.z});
}

void add_room(scenery *s, bw_vec3 low, bw_vec3 high) {
    const double xs[] = {low.x, low.x, high.x, high.x, low.x}, zs[] = {low.z, high.z, high.z, low.z, low.z};
    for (uint32_t i = 0; i < 4; i++)
        add_wall(s, (bw_vec3){xs[i], low.y, zs[i]}, (bw_vec3){xs[i + 1], high.y, zs[i + 1]});
    add_floor(s, low, (bw_vec3){high.x, low.y, high.z});
    add_floor(s, (bw_vec3){high.x, high.y, low.z}, (bw_vec3){low.x, high.y, high.z});
}

// A room with its floor and ceiling exchanged is inside out.
void add_block(scenery *s, bw_vec3 low, bw_vec3 high) {
    uint32_t first = s->count;
    add_room(s, (bw_vec3){low.x, high.y, low.z}, (bw_vec3){high.x, low.y, high.z});
    for (uint32_t t = first; t < s->count; t++) s->is_solid[t] = true;
}

static double plan_area(bw_vec3 a, bw_vec3 b, bw_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

// NaN if the triangle is not straight over or under the point.
static double height_in(const bw_vec3 *t, bw_vec3 p) {
    double area = plan_area(t[0], t[1], t[2]), y = 0;
    if (fabs(area) < 1e-6) return NAN;
    for (uint32_t i = 0; i < 3; i++) {
        double weight = plan_area(p, t[(i + 1) % 3], t[(i + 2) % 3]) / area;
        if (weight < -1e-7) return NAN;
        y += weight * t[i].y;
    }
    return y;
}

static double slope_degrees(const bw_vec3 *t) {
    bw_vec3 u = {t[1].x - t[0].x, t[1].y - t[0].y, t[1].z - t[0].z},
            v = {t[2].x - t[0].x, t[2].y - t[0].y, t[2].z - t[0].z};
    return atan2(hypot(u.y * v.z - u.z * v.y, u.x * v.y - u.y * v.x), plan_area(t[0], t[1], t[2])) * 45 / atan(1);
}

double floor_near(const scenery *s, bw_vec3 p, double max_slope_degrees) {
    double nearest = INFINITY;
    for (const bw_vec3 *t = s->corners; t < s->corners + 3 * s->count; t += 3) {
        double y = height_in(t, p);
        if (fabs(y - p.y) < fabs(nearest - p.y) && slope_degrees(t) <= max_slope_degrees) nearest = y;
    }
    return nearest;
}

// Keeps the part of a polygon above a height, or below it for a `sign` of -1.
static uint32_t clip(const bw_vec3 *ring, uint32_t count, double y, double sign, bw_vec3 *kept) {
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 a = ring[i], b = ring[(i + 1) % count];
        if (sign * (a.y - y) >= 0) kept[kept_count++] = a;
        if ((a.y - y) * (b.y - y) >= 0) continue;
        double share = (y - a.y) / (b.y - a.y);
        kept[kept_count++] = (bw_vec3){a.x + share * (b.x - a.x), y, a.z + share * (b.z - a.z)};
    }
    return kept_count;
}

static double squared_distance_to_edge(bw_vec3 p, bw_vec3 a, bw_vec3 b) {
    double x = b.x - a.x, z = b.z - a.z, share = ((p.x - a.x) * x + (p.z - a.z) * z) / (x * x + z * z);
    share = share > 1 ? 1 : share > 0 ? share : 0;
    x = a.x + share * x - p.x;
    z = a.z + share * z - p.z;
    return x * x + z * z;
}

double distance_to_faces(const scenery *s, bw_vec3 p, double low, double high) {
    double least = INFINITY;
    for (const bw_vec3 *t = s->corners; t < s->corners + 3 * s->count; t += 3) {
        bw_vec3 above[4], part[5];
        uint32_t count = clip(above, clip(t, 3, low, 1, above), high, -1, part);
        if (count == 0) continue;
        double y = height_in(t, p);
        if (y >= low && y <= high) return 0;
        for (uint32_t i = 0; i < count; i++)
            least = fmin(least, squared_distance_to_edge(p, part[i], part[(i + 1) % count]));
    }
    return sqrt(least);
}

bool is_in_block(const scenery *s, bw_vec3 p) {
    int winding = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        const bw_vec3 *t = s->corners + 3 * i;
        if (s->is_solid[i] && height_in(t, p) > p.y) winding += plan_area(t[0], t[1], t[2]) > 0 ? 1 : -1;
    }
    return winding > 0;
}

double mesh_height(bw_query *query, bw_vec3 p, double reach) {
    bw_path_def def = bw_default_path_def();
    def.snap_distance = reach;
    const bw_path *path = bw_find_path(query, p, p, &def);
    if (path->status != BW_PATH_COMPLETE) return NAN;
    return hypot(path->points[0].x - p.x, path->points[0].z - p.z) < 1e-3 ? path->points[0].y : NAN;
}

bool is_on_mesh(const bw_mesh *mesh, bw_vec3 p) {
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    double y = mesh_height(query, p, 0.3);
    bw_query_destroy(query);
    return !isnan(y);
}

double path_length(const bw_mesh *mesh, bw_vec3 from, bw_vec3 to) {
    bw_query *query = bw_query_create(mesh, NULL, NULL);
    const bw_path *path = bw_find_path(query, from, to, NULL);
    double length = path->status == BW_PATH_COMPLETE ? path->length : INFINITY;
    bw_query_destroy(query);
    return length;
}
