#include "steiner.h"

#include "plan.h"
#include "test.h"

typedef struct point {
    double x, z;
} point;

// Fractions of the way along a segment. It is empty if `first` is the greater.
typedef struct range {
    double first, last;
} range;

typedef struct leg {
    point from, to;
    double slack;
} leg;

// Along an edge a path is in two polygons, and at a vertex in more. It is priced by one walker in each.
typedef struct walker {
    uint32_t polygon;
    double paid;
} walker;

// Each polygon has nodes of its own on its edges: those of corner c are numbered from c * (parts + 1).
struct steiner {
    const bw_polygons *mesh;
    const tariff *rules;
    uint32_t parts, node_count;
    const uint32_t *twins, *owners;
    const bool *is_barred;
    point *points;
    double *costs;
    uint32_t *heap, heap_count;
    uint32_t *slots; // for each node, its place in the heap, counted from 1; 0 if it has none
    uint32_t start_polygon;
    point start;
    walker *walkers;
    uint32_t walker_count;
};

static point plan_of(bw_vec3 v) {
    return (point){v.x, v.z};
}

static double distance(point a, point b) {
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
}

static double cost_of(const steiner *s, uint32_t polygon) {
    return s->rules->costs[s->mesh->tags[polygon]];
}

static uint32_t first_node(const steiner *s, uint32_t polygon) {
    return s->mesh->starts[polygon] * (s->parts + 1);
}

steiner *steiner_create(const bw_polygons *polygons, const tariff *rules, uint32_t parts) {
    steiner *s = test_alloc(1, sizeof *s);
    uint32_t total = polygons->starts[polygons->polygon_count];
    *s = (steiner){polygons, rules, parts, total * (parts + 1), plan_twins(polygons), .owners = plan_owners(polygons)};
    s->is_barred = tariff_barred_edges(rules, polygons);
    s->points = test_alloc(s->node_count, sizeof *s->points);
    s->costs = test_alloc(s->node_count, sizeof *s->costs);
    s->heap = test_alloc(s->node_count + 1, sizeof *s->heap);
    s->slots = test_alloc(s->node_count, sizeof *s->slots);
    s->walkers = test_alloc(polygons->polygon_count, sizeof *s->walkers);
    for (uint32_t c = 0; c < total; c++) {
        uint32_t next = c + 1 < polygons->starts[s->owners[c] + 1] ? c + 1 : polygons->starts[s->owners[c]];
        bw_vec3 a = polygons->vertices[polygons->indices[c]], b = polygons->vertices[polygons->indices[next]];
        for (uint32_t k = 0; k <= parts; k++) {
            s->points[c * (parts + 1) + k] = (point){a.x + (b.x - a.x) * k / parts, a.z + (b.z - a.z) * k / parts};
        }
    }
    return s;
}

// ---- The search

static void seat(steiner *s, uint32_t node, uint32_t slot) {
    s->heap[slot] = node;
    s->slots[node] = slot;
}

static void lower(steiner *s, uint32_t node, double cost) {
    if (cost >= s->costs[node]) return;
    s->costs[node] = cost;
    uint32_t slot = s->slots[node] ? s->slots[node] : ++s->heap_count;
    for (; slot > 1 && s->costs[s->heap[slot / 2]] > cost; slot /= 2) seat(s, s->heap[slot / 2], slot);
    seat(s, node, slot);
}

static uint32_t take_cheapest(steiner *s) {
    uint32_t cheapest = s->heap[1], last = s->heap[s->heap_count--], slot = 1;
    for (uint32_t child = 2; child <= s->heap_count; child = 2 * slot) {
        child += child < s->heap_count && s->costs[s->heap[child + 1]] < s->costs[s->heap[child]];
        if (s->costs[s->heap[child]] >= s->costs[last]) break;
        seat(s, s->heap[child], slot);
        slot = child;
    }
    seat(s, last, slot);
    s->slots[cheapest] = 0;
    return cheapest;
}

static void cross_polygon(steiner *s, uint32_t polygon, point from, double cost) {
    double rate = cost_of(s, polygon);
    for (uint32_t node = first_node(s, polygon), end = first_node(s, polygon + 1); node < end; node++) {
        if (s->costs[node] > cost) lower(s, node, cost + rate * distance(from, s->points[node]));
    }
}

void steiner_spread(steiner *s, uint32_t polygon, bw_vec3 start) {
    for (uint32_t node = 0; node < s->node_count; node++) s->costs[node] = INFINITY;
    s->start_polygon = polygon;
    s->start = plan_of(start);
    cross_polygon(s, polygon, s->start, 0);
    while (s->heap_count) {
        uint32_t node = take_cheapest(s), corner = node / (s->parts + 1), k = node % (s->parts + 1);
        cross_polygon(s, s->owners[corner], s->points[node], s->costs[node]);
        if (s->twins[corner] == BW_NONE || s->is_barred[corner]) continue;
        lower(s, s->twins[corner] * (s->parts + 1) + s->parts - k, s->costs[node]);
    }
}

double steiner_cost_to(const steiner *s, uint32_t polygon, bw_vec3 goal) {
    double rate = cost_of(s, polygon);
    double cost = polygon == s->start_polygon ? rate * distance(s->start, plan_of(goal)) : INFINITY;
    for (uint32_t node = first_node(s, polygon); node < first_node(s, polygon + 1); node++) {
        cost = fmin(cost, s->costs[node] + rate * distance(s->points[node], plan_of(goal)));
    }
    return cost;
}

// ---- Pricing a path

// Keeps the part in which a number that goes from `a` to `b` is at most `most`.
static range clip(range r, double a, double b, double most) {
    if (a == b) return a <= most ? r : (range){1, 0};
    double crossing = (most - a) / (b - a);
    return a < b ? (range){r.first, fmin(r.last, crossing)} : (range){fmax(r.first, crossing), r.last};
}

// With X along the edge from a corner, and Z out of its polygon.
static point seen_from_edge(const steiner *s, uint32_t corner, point p) {
    const point *edge = s->points + (size_t)corner * (s->parts + 1);
    point a = edge[0], b = edge[s->parts];
    double length = distance(a, b), x = (b.x - a.x) / length, z = (b.z - a.z) / length;
    return (point){(p.x - a.x) * x + (p.z - a.z) * z, (p.z - a.z) * x - (p.x - a.x) * z};
}

// The polygon's bounds keep the slack from drawing out its sharp corners.
static range part_over_polygon(const steiner *s, uint32_t polygon, leg l) {
    range r = {0, 1};
    point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t c = s->mesh->starts[polygon]; c < s->mesh->starts[polygon + 1]; c++) {
        r = clip(r, seen_from_edge(s, c, l.from).z, seen_from_edge(s, c, l.to).z, l.slack);
        point p = plan_of(s->mesh->vertices[s->mesh->indices[c]]);
        low = (point){fmin(low.x, p.x), fmin(low.z, p.z)};
        high = (point){fmax(high.x, p.x), fmax(high.z, p.z)};
    }
    r = clip(clip(r, l.from.x, l.to.x, high.x + l.slack), -l.from.x, -l.to.x, l.slack - low.x);
    return clip(clip(r, l.from.z, l.to.z, high.z + l.slack), -l.from.z, -l.to.z, l.slack - low.z);
}

static bool is_on_edge(const steiner *s, uint32_t corner, point p, double slack) {
    point seen = seen_from_edge(s, corner, p);
    double length = seen_from_edge(s, corner, s->points[corner * (s->parts + 1) + s->parts]).x;
    return fabs(seen.z) <= slack && seen.x >= -slack && seen.x <= length + slack;
}

static bool add_walker(steiner *s, uint32_t polygon, double paid) {
    uint32_t i = 0;
    while (i < s->walker_count && s->walkers[i].polygon != polygon) i++;
    if (i < s->walker_count && s->walkers[i].paid <= paid) return false;
    s->walkers[i] = (walker){polygon, paid};
    s->walker_count += i == s->walker_count;
    return true;
}

// Lets the walkers take every step that is open at a point.
static void take_steps(steiner *s, point at, double slack) {
    for (bool again = true; again;) {
        again = false;
        for (const walker *w = s->walkers; w < s->walkers + s->walker_count; w++) {
            for (uint32_t c = s->mesh->starts[w->polygon]; c < s->mesh->starts[w->polygon + 1]; c++) {
                if (s->twins[c] == BW_NONE || s->is_barred[c] || !is_on_edge(s, c, at, slack)) continue;
                again |= add_walker(s, s->owners[s->twins[c]], w->paid);
            }
        }
    }
}

// Walks on from a fraction of the leg to the next at which any of the walkers' polygons begins or ends, and gives that.
static double walk_on(steiner *s, leg l, double gone) {
    take_steps(s, (point){l.from.x + (l.to.x - l.from.x) * gone, l.from.z + (l.to.z - l.from.z) * gone}, 4 * l.slack);
    double next = 1;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->walker_count; i++) {
        range r = part_over_polygon(s, s->walkers[i].polygon, l);
        if (r.first > r.last || r.last <= gone) continue;
        next = fmin(next, r.first > gone ? r.first : r.last);
        if (r.first <= gone) s->walkers[kept++] = s->walkers[i];
    }
    s->walker_count = kept;
    for (walker *w = s->walkers; w < s->walkers + kept; w++) {
        w->paid += cost_of(s, w->polygon) * (next - gone) * distance(l.from, l.to);
    }
    return next;
}

double steiner_price(steiner *s, uint32_t first, const bw_vec3 *points, uint32_t count, uint32_t last, double slack) {
    s->walker_count = 0;
    add_walker(s, first, 0);
    for (uint32_t k = 1; k < count; k++) {
        leg l = {plan_of(points[k - 1]), plan_of(points[k]), slack};
        for (double gone = 0; gone < 1;) gone = walk_on(s, l, gone);
    }
    if (count) take_steps(s, plan_of(points[count - 1]), slack);
    for (uint32_t i = 0; i < s->walker_count; i++) {
        if (s->walkers[i].polygon == last) return s->walkers[i].paid;
    }
    return INFINITY;
}
