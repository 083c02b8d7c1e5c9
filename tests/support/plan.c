#include "plan.h"

#include "test.h"

#include <string.h>

typedef struct polygon_list {
    uint32_t *items, count;
} polygon_list;

// A point, and the polygons that it counts as being in.
typedef struct node {
    plan_point at;
    polygon_list in;
} node;

struct plan {
    const bw_polygons *mesh;
    double unit;
    plan_point *points;  // by vertex
    uint32_t *neighbour; // by corner
    node *corners;
    uint32_t corner_count;
    polygon_list *in_sight; // of each corner, the others
    polygon_list reached, start, goal;
    uint64_t *marks, mark; // by polygon
    double *entered;       // by polygon
    double *lengths;       // by corner
    bool *is_settled;
};

static int64_t side(plan_point a, plan_point b, plan_point p) {
    return (b.x - a.x) * (p.z - a.z) - (b.z - a.z) * (p.x - a.x);
}

static int sign(int64_t value) {
    return (value > 0) - (value < 0);
}

static double distance(plan_point a, plan_point b) {
    return hypot((double)(b.x - a.x), (double)(b.z - a.z));
}

static bool is_on_segment(plan_point a, plan_point b, plan_point p) {
    return side(a, b, p) == 0 && (a.x - p.x) * (b.x - p.x) + (a.z - p.z) * (b.z - p.z) <= 0;
}

// How far along the segment from `a` to `b` it first touches the edge from `c` to `d`, no sooner than `from`; or
// infinity.
static double first_touch(plan_point a, plan_point b, plan_point c, plan_point d, double from) {
    if (sign(side(a, b, c)) * sign(side(a, b, d)) > 0) return INFINITY;
    double first = INFINITY, last = -INFINITY;
    int64_t a_side = side(c, d, a), b_side = side(c, d, b);
    if (a_side != b_side && sign(a_side) * sign(b_side) <= 0) {
        first = last = distance(a, b) * (double)a_side / (double)(a_side - b_side);
    }
    plan_point ends[] = {a, b, c, d};
    for (int i = 0; i < 4 && a_side == 0 && b_side == 0; i++) {
        if (!is_on_segment(a, b, ends[i]) || !is_on_segment(c, d, ends[i])) continue;
        first = fmin(first, distance(a, ends[i]));
        last = fmax(last, distance(a, ends[i]));
    }
    return last >= from - 1e-6 ? fmax(first, from) : INFINITY;
}

static uint32_t vertex_after(const plan *p, uint32_t polygon, uint32_t corner, uint32_t steps) {
    uint32_t first = p->mesh->starts[polygon], end = p->mesh->starts[polygon + 1];
    return p->mesh->indices[corner + steps < end ? corner + steps : corner + steps - end + first];
}

bool plan_holds(const plan *p, uint32_t polygon, plan_point at) {
    for (uint32_t c = p->mesh->starts[polygon]; c < p->mesh->starts[polygon + 1]; c++) {
        if (side(p->points[p->mesh->indices[c]], p->points[vertex_after(p, polygon, c, 1)], at) > 0) return false;
    }
    return true;
}

// Returns whether the polygon had been reached before, but only further along.
static bool reach(plan *p, uint32_t polygon, double along) {
    bool is_known = p->marks[polygon] == p->mark;
    if (isinf(along) || (is_known && along >= p->entered[polygon] - 1e-6)) return false;
    if (!is_known) p->reached.items[p->reached.count++] = polygon;
    p->marks[polygon] = p->mark;
    p->entered[polygon] = along;
    return is_known;
}

// Marks and lists the polygons that can be reached from `from` without leaving the segment, or going back along it.
static void spread(plan *p, node from, plan_point to) {
    p->mark++;
    p->reached.count = 0;
    for (uint32_t i = 0; i < from.in.count; i++) reach(p, from.in.items[i], 0);
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < p->reached.count; i++) {
            uint32_t polygon = p->reached.items[i];
            for (uint32_t c = p->mesh->starts[polygon]; c < p->mesh->starts[polygon + 1]; c++) {
                if (p->neighbour[c] == BW_NONE) continue;
                plan_point a = p->points[p->mesh->indices[c]], b = p->points[vertex_after(p, polygon, c, 1)];
                again |= reach(p, p->neighbour[c], first_touch(from.at, to, a, b, p->entered[polygon]));
            }
        }
    }
}

static bool sees(plan *p, node from, node to) {
    spread(p, from, to.at);
    for (uint32_t i = 0; i < to.in.count; i++) {
        if (p->marks[to.in.items[i]] == p->mark) return true;
    }
    return false;
}

static polygon_list copy_of(polygon_list list) {
    uint32_t *items = test_alloc(list.count, sizeof *items);
    return (polygon_list){memcpy(items, list.items, list.count * sizeof *items), list.count};
}

uint32_t *plan_owners(const bw_polygons *polygons) {
    uint32_t *owners = test_alloc(polygons->starts[polygons->polygon_count], sizeof *owners);
    for (uint32_t polygon = 0; polygon < polygons->polygon_count; polygon++) {
        for (uint32_t c = polygons->starts[polygon]; c < polygons->starts[polygon + 1]; c++) owners[c] = polygon;
    }
    return owners;
}

uint32_t *plan_twins(const bw_polygons *polygons) {
    const plan p = {.mesh = polygons};
    uint32_t total = polygons->starts[polygons->polygon_count];
    uint32_t *last = test_alloc(polygons->vertex_count, sizeof *last), *earlier = test_alloc(total, sizeof *earlier);
    uint32_t *owner = plan_owners(polygons), *twins = test_alloc(total, sizeof *twins);
    for (uint32_t c = 0; c < total; c++) {
        earlier[c] = last[polygons->indices[c]]; // corners are counted from 1 in these chains
        last[polygons->indices[c]] = c + 1;
    }
    for (uint32_t c = 0; c < total; c++) {
        twins[c] = BW_NONE;
        for (uint32_t o = last[vertex_after(&p, owner[c], c, 1)]; o && !polygons->walls[c]; o = earlier[o - 1]) {
            if (!polygons->walls[o - 1] && vertex_after(&p, owner[o - 1], o - 1, 1) == polygons->indices[c])
                twins[c] = o - 1;
        }
    }
    return twins;
}

static double angle_at(const plan *p, uint32_t polygon, plan_point at) {
    for (uint32_t c = p->mesh->starts[polygon]; c < p->mesh->starts[polygon + 1]; c++) {
        plan_point a = p->points[p->mesh->indices[c]], b = p->points[vertex_after(p, polygon, c, 1)];
        plan_point d = p->points[vertex_after(p, polygon, c, 2)];
        if (b.x != at.x || b.z != at.z) continue;
        return atan2((double)side(b, a, d), (double)((a.x - b.x) * (d.x - b.x) + (a.z - b.z) * (d.z - b.z)));
    }
    return 0;
}

// One wall leaves each fan on the border. A path can bend there if the fan is over half a turn wide. With
// one-way edges, every part of a fan that such an edge or a wall bounds is tried.
static void find_corners(plan *p, const uint32_t *twins, const bool *is_barred) {
    for (uint32_t polygon = 0; polygon < p->mesh->polygon_count; polygon++) {
        for (uint32_t c = p->mesh->starts[polygon]; c < p->mesh->starts[polygon + 1]; c++) {
            if (p->neighbour[c] != BW_NONE && !(is_barred && is_barred[twins[c]])) continue;
            node corner = {p->points[p->mesh->indices[c]], {&polygon, 1}};
            if (is_barred) {
                p->corners[p->corner_count++] = (node){corner.at, copy_of(corner.in)};
                continue;
            }
            spread(p, corner, corner.at);
            double angle = 0;
            for (uint32_t i = 0; i < p->reached.count; i++) angle += angle_at(p, p->reached.items[i], corner.at);
            if (angle > acos(-1) + 1e-13) p->corners[p->corner_count++] = (node){corner.at, copy_of(p->reached)};
        }
    }
    p->in_sight = test_alloc(p->corner_count, sizeof *p->in_sight);
    polygon_list seen = {test_alloc(p->corner_count, sizeof(uint32_t)), 0};
    for (uint32_t i = 0; i < p->corner_count; i++) {
        seen.count = 0;
        for (uint32_t j = 0; j < p->corner_count; j++) {
            if (sees(p, p->corners[i], p->corners[j])) seen.items[seen.count++] = j;
        }
        p->in_sight[i] = copy_of(seen);
    }
}

plan_point plan_point_at(const plan *p, bw_vec3 position) {
    bw_vec3 origin = p->mesh->vertices[0];
    return (plan_point){llround((position.x - origin.x) / p->unit), llround((position.z - origin.z) / p->unit)};
}

plan *plan_create(const bw_polygons *polygons, double unit) {
    return plan_create_one_way(polygons, unit, NULL);
}

plan *plan_create_one_way(const bw_polygons *polygons, double unit, const bool *is_barred) {
    plan *p = test_alloc(1, sizeof *p);
    uint32_t total = polygons->starts[polygons->polygon_count];
    *p = (plan){.mesh = polygons, .unit = unit};
    p->points = test_alloc(polygons->vertex_count, sizeof *p->points);
    p->neighbour = test_alloc(total, sizeof *p->neighbour);
    p->corners = test_alloc(total, sizeof *p->corners);
    p->lengths = test_alloc(total, sizeof *p->lengths);
    p->is_settled = test_alloc(total, sizeof *p->is_settled);
    p->marks = test_alloc(polygons->polygon_count, sizeof *p->marks);
    p->entered = test_alloc(polygons->polygon_count, sizeof *p->entered);
    p->reached.items = test_alloc(polygons->polygon_count, sizeof(uint32_t));
    p->start.items = test_alloc(polygons->polygon_count, sizeof(uint32_t));
    p->goal.items = test_alloc(polygons->polygon_count, sizeof(uint32_t));
    for (uint32_t v = 0; v < polygons->vertex_count; v++) p->points[v] = plan_point_at(p, polygons->vertices[v]);
    const uint32_t *twins = plan_twins(polygons), *owners = plan_owners(polygons);
    for (uint32_t c = 0; c < total; c++) {
        p->neighbour[c] = twins[c] == BW_NONE || (is_barred && is_barred[c]) ? BW_NONE : owners[twins[c]];
    }
    find_corners(p, twins, is_barred);
    return p;
}

plan_place plan_random_place(const plan *p, uint64_t *seed, bool may_be_on_edge, bw_vec3 *position) {
    for (;;) {
        uint32_t polygon = random_below(seed, p->mesh->polygon_count), first = p->mesh->starts[polygon];
        uint32_t corner = first + random_below(seed, p->mesh->starts[polygon + 1] - first);
        uint32_t kind = random_below(seed, 4), a = 1 + random_below(seed, 7), b = 1 + random_below(seed, 7);
        uint32_t weights[3] = {a, b, 16 - a - b};
        if (kind == 0 || (kind == 1 && may_be_on_edge)) {
            weights[1] = kind == 0 ? 0 : 8;
            weights[0] = 16 - weights[1];
            weights[2] = 0;
        }
        *position = (bw_vec3){0, 0, 0};
        for (uint32_t k = 0; k < 3; k++) {
            bw_vec3 v = p->mesh->vertices[vertex_after(p, polygon, corner, k)];
            double weight = weights[k] / 16.0;
            *position = (bw_vec3){position->x + weight * v.x, position->y + weight * v.y, position->z + weight * v.z};
        }
        plan_place place = {plan_point_at(p, *position), polygon};
        if (plan_holds(p, polygon, place.at)) return place;
    }
}

// NAN if the point is not on the polygon's border.
static double height_on_border(const plan *p, uint32_t polygon, plan_point at) {
    for (uint32_t c = p->mesh->starts[polygon]; c < p->mesh->starts[polygon + 1]; c++) {
        uint32_t a = p->mesh->indices[c], b = vertex_after(p, polygon, c, 1);
        if (!is_on_segment(p->points[a], p->points[b], at)) continue;
        double fraction = distance(p->points[a], at) / distance(p->points[a], p->points[b]);
        return p->mesh->vertices[a].y + (p->mesh->vertices[b].y - p->mesh->vertices[a].y) * fraction;
    }
    return NAN;
}

static node node_at(const plan *p, plan_place place, polygon_list room) {
    double y = height_on_border(p, place.polygon, place.at);
    room.count = 0;
    room.items[room.count++] = place.polygon;
    for (uint32_t other = 0; !isnan(y) && other < p->mesh->polygon_count; other++) {
        if (other != place.polygon && fabs(height_on_border(p, other, place.at) - y) < 1e-9)
            room.items[room.count++] = other;
    }
    return (node){place.at, room};
}

bool plan_is_one_piece(plan *p, plan_place place) {
    spread(p, (node){place.at, {&place.polygon, 1}}, place.at);
    return p->reached.count == node_at(p, place, p->start).in.count;
}

double plan_distance(plan *p, plan_place start_place, plan_place goal_place) {
    node start = node_at(p, start_place, p->start), goal = node_at(p, goal_place, p->goal);
    if (sees(p, start, goal)) return distance(start.at, goal.at) * p->unit;
    for (uint32_t i = 0; i < p->corner_count; i++) {
        p->lengths[i] = sees(p, start, p->corners[i]) ? distance(start.at, p->corners[i].at) : INFINITY;
        p->is_settled[i] = false;
    }
    for (double best = INFINITY;;) {
        uint32_t nearest = BW_NONE;
        double least = best;
        for (uint32_t i = 0; i < p->corner_count; i++) {
            if (!p->is_settled[i] && p->lengths[i] < least) least = p->lengths[nearest = i];
        }
        if (nearest == BW_NONE) return best * p->unit;
        p->is_settled[nearest] = true;
        node here = p->corners[nearest];
        if (sees(p, here, goal)) best = fmin(best, least + distance(here.at, goal.at));
        for (uint32_t i = 0; i < p->in_sight[nearest].count; i++) {
            uint32_t other = p->in_sight[nearest].items[i];
            p->lengths[other] = fmin(p->lengths[other], least + distance(here.at, p->corners[other].at));
        }
    }
}

bool plan_is_walkable(plan *p, plan_place start, const bw_vec3 *points, uint32_t count, plan_place goal) {
    node here = node_at(p, start, p->start);
    for (uint32_t i = 0; i + 1 < count; i++) {
        plan_point next = plan_point_at(p, points[i]);
        spread(p, here, next);
        here.at = next;
        here.in.count = 0;
        for (uint32_t k = 0; k < p->reached.count; k++) {
            if (plan_holds(p, p->reached.items[k], next)) here.in.items[here.in.count++] = p->reached.items[k];
        }
    }
    plan_point last = plan_point_at(p, points[count - 1]);
    return last.x == goal.at.x && last.z == goal.at.z && sees(p, here, node_at(p, goal, p->goal));
}
