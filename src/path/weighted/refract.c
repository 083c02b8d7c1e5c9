// Sliding crossings along their borders. The cost is convex in their places, and each is coupled only to its two
// neighbours, so a step of Newton's method solves a tridiagonal system.
#include "path/weighted/bends.h"

enum {
    MOST_STEPS = 16,
    MOST_HALVINGS = 12,
};

// A step that gains less than this share of the cost is the last.
#define SETTLED 1e-6

// The knots from one that cannot slide to the next, both included.
typedef struct run {
    const bwi_bend_knot *knots;
    bwi_slider *sliders;
    uint32_t count;
} run;

// The leg to the next slider, if both are at the places tried. Its length is at least a step, which keeps the cost
// smooth where two crossings meet at a vertex.
static double leg_from(const bwi_slider *a, double *x, double *z) {
    const bwi_slider *b = a + 1;
    *x = b->x + b->tried * b->along_x - (a->x + a->tried * a->along_x);
    *z = b->z + b->tried * b->along_z - (a->z + a->tried * a->along_z);
    return sqrt(*x * *x + *z * *z + 1);
}

static double cost_as_tried(run r) {
    double cost = 0, x, z;
    for (uint32_t i = 0; i + 1 < r.count; i++) cost += r.knots[i].cost * leg_from(&r.sliders[i], &x, &z);
    return cost;
}

static void differentiate(run r) {
    r.sliders[0].slope = r.sliders[0].stiffness = 0;
    for (uint32_t i = 0; i + 1 < r.count; i++) {
        bwi_slider *a = &r.sliders[i], *b = a + 1;
        double x, z, scale = 1 / leg_from(a, &x, &z), cost = r.knots[i].cost;
        double cos_a = (x * a->along_x + z * a->along_z) * scale, cos_b = (x * b->along_x + z * b->along_z) * scale;
        a->slope -= cost * cos_a;
        b->slope = cost * cos_b;
        // A little more than the truth, so that a leg along a border does not make the system singular.
        a->stiffness += cost * scale * (1 + 1e-7 - cos_a * cos_a);
        b->stiffness = cost * scale * (1 + 1e-7 - cos_b * cos_b);
        a->coupling = cost * scale * (cos_a * cos_b - a->along_x * b->along_x - a->along_z * b->along_z);
    }
}

// Turns the slopes into the step to take backwards. A slider that is pressed against an end of its border stays there.
static void solve(run r) {
    bwi_slider *s = r.sliders;
    for (uint32_t i = 0; i < r.count; i++) {
        bool stays = s[i].slope > 0 ? s[i].gone <= s[i].least : s[i].gone >= s[i].most;
        if (!stays) continue;
        s[i].slope = s[i].coupling = 0;
        if (i > 0) s[i - 1].coupling = 0;
    }
    for (uint32_t i = 1; i < r.count; i++) {
        double share = s[i - 1].coupling / s[i - 1].stiffness;
        s[i].stiffness -= share * s[i - 1].coupling;
        s[i].slope -= share * s[i - 1].slope;
    }
    for (uint32_t i = r.count - 1; i-- > 1;)
        s[i].slope = (s[i].slope - s[i].coupling * s[i + 1].slope) / s[i].stiffness;
}

// Takes as much of the step as gains something, and gives the new cost.
static double descend(run r, double cost) {
    double share = 1;
    for (int halving = 0; halving < MOST_HALVINGS; halving++) {
        for (bwi_slider *s = r.sliders; s < r.sliders + r.count; s++) {
            s->tried = BWI_CLAMP(s->gone - share * s->slope, s->least, s->most);
        }
        double tried = cost_as_tried(r);
        if (tried < cost) {
            for (uint32_t i = 0; i < r.count; i++) r.sliders[i].gone = r.sliders[i].tried;
            return tried;
        }
        if (tried <= cost * (1 + SETTLED * SETTLED)) break;
        share /= 4;
    }
    for (uint32_t i = 0; i < r.count; i++) r.sliders[i].tried = r.sliders[i].gone;
    return cost;
}

static double settle(run r) {
    double first_cost = cost_as_tried(r), cost = first_cost;
    for (int step = 0; step < MOST_STEPS; step++) {
        differentiate(r);
        solve(r);
        double before = cost;
        cost = descend(r, cost);
        if (before - cost <= SETTLED * cost) break;
    }
    return first_cost - cost;
}

static bwi_slider slider_on(const bw_mesh *mesh, const bwi_area *area, const bwi_portal *portal) {
    bwi_point a = mesh->edges[portal->edge].from, b = bwi_edge_end(mesh, portal->edge);
    double length = bwi_distance(a, b), range[2] = {0, 1};
    if (area && !bwi_area_clip(area, a, b, range)) range[0] = range[1] = portal->fraction;
    double gone = length * BWI_CLAMP(portal->fraction, range[0], range[1]);
    return (bwi_slider){
        a.x,          a.z, (b.x - a.x) / length, (b.z - a.z) / length, gone, length * range[0], length * range[1],
        .tried = gone};
}

double bwi_refract(bwi_bending *bending, const bw_mesh *mesh, const bwi_area *area) {
    const bwi_bend_knot *knots = bending->knots.items;
    bwi_portal *portals = bending->corridor.portals.items;
    bwi_slider *sliders = bending->sliders.items;
    double gain = 0;
    for (uint32_t i = 0, first = 0; i < bending->knots.count; i++) {
        if (knots[i].is_crossing) {
            sliders[i] = slider_on(mesh, area, &portals[knots[i].portal]);
            continue;
        }
        sliders[i] = (bwi_slider){.x = knots[i].point.at.x, .z = knots[i].point.at.z};
        if (i > first + 1) gain += settle((run){knots + first, sliders + first, i - first + 1});
        while (++first < i) {
            bwi_portal *portal = &portals[knots[first].portal];
            portal->fraction =
                sliders[first].gone / bwi_distance(mesh->edges[portal->edge].from, bwi_edge_end(mesh, portal->edge));
        }
        first = i;
    }
    return gain;
}
