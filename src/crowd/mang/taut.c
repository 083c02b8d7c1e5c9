// Pulls a way taut through its narrowed gates. Where it bends at a site that is not firm, the trail is moved to the
// other side of that, and pulled again.
#include "crowd/mang/gate.h"

#include "mesh/walk.h"

// A way goes round a site in steps of at most 45 degrees, whose cosine this is.
#define WIDEST_STEP 0.707

enum {
    MOST_STEPS = 4, // between two gates, which are less than half a turn apart
};

typedef struct puller {
    bwi_scout *scout;
    const bwi_perch *perches;
    bool from_start;
    uint32_t last_knot;
} puller;

// A knot's label says which end of which exit it is.
static uint32_t label_for(uint32_t out, int side) {
    return 2 * out + (uint32_t)side;
}

static uint32_t point_of(const bwi_scout *scout, uint32_t label) {
    return scout->exits.items[label / 2].points[label % 2];
}

// There is no going round a site that the way squeezes past anyway.
static bwi_post post_on_way(const bwi_scout *scout, uint32_t point) {
    bwi_post post = bwi_post_at(scout, point);
    post.is_firm &= scout->marks.items[point] != scout->stamp;
    return post;
}

static void mark_squeezed(bwi_scout *scout) {
    uint32_t stamp = bwi_new_stamp(scout);
    for (uint32_t i = 0; i < scout->exits.count; i++) {
        const uint32_t *points = scout->exits.items[i].points;
        bwi_post posts[2] = {bwi_post_at(scout, points[0]), bwi_post_at(scout, points[1])};
        if (bwi_is_solid(posts[0]) && bwi_is_solid(posts[1])) continue;
        const bwi_point *places = scout->mang->cdt.points;
        if (bwi_distance(places[points[0]], places[points[1]]) > posts[0].reach + posts[1].reach) continue;
        for (int side = 0; side < 2; side++) {
            if (!bwi_is_solid(posts[side])) scout->marks.items[points[side]] = stamp;
        }
    }
}

// A polygon round a circle has its corners at 1 / cos(half the angle between them) times the radius.
static double berth_at(const bwi_cdt *cdt, uint32_t spoke, double length) {
    bwi_point at = bwi_cdt_start(cdt, spoke), along = bwi_minus(bwi_cdt_start(cdt, spoke ^ 1), at);
    uint32_t beside[2] = {bwi_cdt_turn_left(cdt, spoke), bwi_cdt_turn_right(cdt, spoke)};
    double cosine = 1;
    for (int i = 0; i < 2; i++) {
        if (cdt->edges[beside[i]].triangle == BW_NONE || cdt->edges[beside[i] ^ 1].triangle == BW_NONE) continue;
        bwi_point end = bwi_cdt_start(cdt, beside[i] ^ 1);
        double other = (double)bwi_dot(along, bwi_minus(end, at)) / (length * bwi_distance(at, end));
        cosine = BWI_MIN(cosine, other);
    }
    return sqrt(2 / (1 + BWI_MAX(cosine, WIDEST_STEP)));
}

static bwi_mang_gate gate_on_way(const bwi_scout *scout, const bwi_exit *out) {
    bwi_mang_gate gate;
    for (int side = 0; side < 2; side++) {
        gate.ends[side] = scout->mang->cdt.points[out->points[side]];
        gate.posts[side] = post_on_way(scout, out->points[side]);
    }
    bwi_measure_gate(scout, &gate);
    double more[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        uint32_t spoke = side == BWI_LEFT ? out->edge ^ 1 : out->edge;
        if (gate.insets[side] > 0) more[side] = gate.insets[side] * (berth_at(out->cdt, spoke, gate.length) - 1);
    }
    bwi_widen_insets(&gate, more[BWI_LEFT], more[BWI_RIGHT]);
    return gate;
}

// Where the string goes round a site within one triangle.
typedef struct arc {
    const bwi_cdt *cdt;
    uint32_t triangle, label;
    bwi_point centre;
    double radius;
} arc;

// Adds tips between two points, so that the string does not cut across the site's disc.
static void follow_arc(bwi_scout *scout, bwi_funnel *funnel, const arc *a, bwi_point from, bwi_point to) {
    double lengths[2] = {bwi_distance(a->centre, from), bwi_distance(a->centre, to)};
    bwi_point ends[2] = {bwi_minus(from, a->centre), bwi_minus(to, a->centre)};
    if ((double)bwi_dot(ends[0], ends[1]) >= WIDEST_STEP * lengths[0] * lengths[1]) return;
    int stride = bwi_dot(ends[0], ends[1]) >= 0 ? 2 : 1;
    double x[MOST_STEPS + 1] = {ends[0].x / lengths[0], [MOST_STEPS] = ends[1].x / lengths[1]};
    double z[MOST_STEPS + 1] = {ends[0].z / lengths[0], [MOST_STEPS] = ends[1].z / lengths[1]};
    for (int half = MOST_STEPS / 2; half >= stride; half /= 2) {
        for (int i = half; i < MOST_STEPS; i += 2 * half) {
            double length = bwi_length(x[i - half] + x[i + half], z[i - half] + z[i + half]);
            if (length == 0) return;
            x[i] = (x[i - half] + x[i + half]) / length;
            z[i] = (z[i - half] + z[i + half]) / length;
        }
    }
    double radius = BWI_MIN(a->radius, BWI_MIN(lengths[0], lengths[1]));
    for (int i = stride; i < MOST_STEPS; i += stride) {
        bwi_point tip = {a->centre.x + bwi_round(x[i] * radius), a->centre.z + bwi_round(z[i] * radius)};
        if (!bwi_triangle_holds(a->cdt, a->triangle, tip)) continue;
        bwi_funnel_reach(&scout->knots, funnel, (int)(a->label % 2), tip, 1, a->label);
    }
}

// Leads the string through one exit. `tips` are those of the exit before, and then of this one.
static void thread_exit(const puller *p, bwi_funnel *funnel, uint32_t number, bwi_point tips[2]) {
    bwi_scout *scout = p->scout;
    const bwi_exit *out = &scout->exits.items[number];
    bwi_mang_gate gate = gate_on_way(scout, out);
    bool leaves_black =
        p->from_start && scout->has_black && out->cdt != &scout->black.cdt && (number == 0 || out[-1].cdt != out->cdt);
    const bwi_cdt *cdt = leaves_black ? &scout->black.cdt : out->cdt;
    uint32_t triangle = cdt->edges[leaves_black ? bwi_black_edge(&scout->black, out->edge) : out->edge].triangle;
    arc arcs[2];
    for (int side = 0; side < 2; side++) {
        arcs[side] = (arc){cdt, triangle, label_for(number, side), gate.ends[side], gate.insets[side]};
        bool goes_round = gate.insets[side] > 0 && (number == 0 || out[-1].points[side] == out->points[side]);
        if (goes_round) follow_arc(scout, funnel, &arcs[side], tips[side], bwi_gate_tip(&gate, side));
    }
    for (int side = 0; side < 2; side++) {
        tips[side] = bwi_gate_tip(&gate, side);
        bwi_funnel_reach(&scout->knots, funnel, side, tips[side], 1, arcs[side].label);
    }
    for (int side = 0; side < 2 && number + 1 == scout->exits.count; side++) {
        arcs[side].cdt = out->cdt;
        arcs[side].triangle = out->cdt->edges[out->edge ^ 1].triangle;
        if (gate.insets[side] > 0) follow_arc(scout, funnel, &arcs[side], tips[side], p->perches[1].at);
    }
}

// Threads the string through the trail, and returns its length; infinite when there is no memory.
static double thread(puller *p, const bwi_trail *trail) {
    bwi_scout *scout = p->scout;
    scout->knots.count = 0;
    if (!bwi_list_exits(scout, trail, p->from_start)) return INFINITY;
    if (!bwi_reserve_knots(scout, 2 * MOST_STEPS * ((size_t)scout->exits.count + 1))) return INFINITY;
    mark_squeezed(scout);
    bwi_funnel funnel = bwi_tally_from(scout, p->perches[0].at, 0, 1).funnel;
    bwi_point tips[2] = {p->perches[0].at, p->perches[0].at};
    for (uint32_t i = 0; i < scout->exits.count; i++) thread_exit(p, &funnel, i, tips);
    bwi_funnel_reach(&scout->knots, &funnel, BWI_LEFT, p->perches[1].at, 1, BW_NONE);
    bwi_knot *knots = scout->knots.items;
    uint32_t last = funnel.tips[BWI_LEFT];
    // From here on a knot's `parent` is the one after it, and the list of bends begins at knot 0.
    for (uint32_t knot = last, after = BW_NONE, before; knot != BW_NONE; after = knot, knot = before) {
        before = knots[knot].parent;
        knots[knot].parent = after;
    }
    p->last_knot = last;
    return knots[last].cost;
}

static uint32_t next_bend(const puller *p, uint32_t knot) {
    uint32_t next = p->scout->knots.items[knot].parent;
    return next == p->last_knot ? BW_NONE : next;
}

// Whether moving the trail over `point` may take it across one of that point's edges.
static bool may_move_across(const bwi_scout *scout, uint32_t edge, uint32_t point, double dearest) {
    const bwi_cdt_edge *edges = scout->mang->cdt.edges;
    uint32_t other = edges[edge].from == point ? edges[edge ^ 1].from : edges[edge].from;
    bwi_mang_gate gate;
    if (!bwi_may_cross(scout, edge) || !bwi_open_gate(scout, point, other, &gate)) return false;
    if (edges[edge].fence && bwi_triangle_cost(scout, edges[edge ^ 1].triangle) > dearest) return false;
    bool enters_throng = gate.width <= 0 && !bwi_is_solid(gate.posts[1]) && post_on_way(scout, other).is_firm;
    return !enters_throng || scout->marks.items[point] == scout->stamp;
}

// Adds to the other trail the way round `point` that replaces the edges from `first` to `last`, if that is open.
static bool move_over(bwi_scout *scout, uint32_t point, int side, const uint32_t *first, const uint32_t *last) {
    const bwi_cdt *cdt = &scout->mang->cdt;
    uint32_t from = cdt->edges[*first].triangle, to = cdt->edges[*last ^ 1].triangle;
    double dearest = bwi_triangle_cost(scout, from);
    for (const uint32_t *edge = first; scout->rules && edge <= last; edge++) {
        double cost = bwi_triangle_cost(scout, cdt->edges[*edge ^ 1].triangle);
        if (cost < dearest) return false;
    }
    for (int is_open = 0; is_open < 2; is_open++) {
        for (uint32_t entry = *first; cdt->edges[entry].triangle != to;) {
            uint32_t out = side == BWI_LEFT ? cdt->edges[entry].next : bwi_cdt_previous(cdt, entry);
            if (!is_open && !may_move_across(scout, out, point, dearest)) return false;
            if (is_open) bwi_extend_trail(&scout->other_trail, out);
            entry = out ^ 1;
        }
    }
    return true;
}

static bool has_on_side(const bwi_cdt *cdt, uint32_t edge, int side, uint32_t point) {
    return cdt->edges[side == BWI_LEFT ? edge ^ 1 : edge].from == point;
}

// Makes the other trail a copy that passes the soft bends on their other sides. Returns false if there are none.
static bool move_trail(const puller *p) {
    bwi_scout *scout = p->scout;
    const bwi_cdt *cdt = &scout->mang->cdt;
    const uint32_t *edges = scout->trail.edges.items;
    uint32_t count = scout->trail.edges.count, copied = 0;
    bool has_moved = false;
    scout->other_trail.edges.count = 0;
    for (uint32_t knot = next_bend(p, 0); knot != BW_NONE; knot = next_bend(p, knot)) {
        uint32_t label = scout->knots.items[knot].label, point = point_of(scout, label), out = label / 2;
        int side = (int)(label % 2);
        if (post_on_way(scout, point).is_firm) continue;
        // Exits and edges are the same from the end, up to the black part.
        while (scout->exits.items[out].cdt != cdt) out++;
        uint32_t first = count - (scout->exits.count - out), last = first;
        if (!has_on_side(cdt, edges[first], side, point)) continue;
        while (first > 0 && has_on_side(cdt, edges[first - 1], side, point)) first--;
        while (last + 1 < count && has_on_side(cdt, edges[last + 1], side, point)) last++;
        if (first < copied) continue;
        while (copied < first) bwi_extend_trail(&scout->other_trail, edges[copied++]);
        if (!move_over(scout, point, side, edges + first, edges + last)) continue;
        copied = last + 1;
        has_moved = true;
    }
    while (has_moved && copied < count) bwi_extend_trail(&scout->other_trail, edges[copied++]);
    return has_moved;
}

static bool sees(const bwi_scout *scout, bwi_place from, bwi_place to) {
    return bwi_walk_arrives(scout->mang->mesh, bwi_walk_under(from, to.at, scout->rules, INFINITY), to.zone);
}

// Adds a stage that is needed, and drops the `*spare` ones before it unless the mesh shows that they are too.
static bool add_bend(bwi_scout *scout, bwi_stage stage, bool is_spare, uint32_t *spare) {
    bwi_stages *way = &scout->way;
    if (!is_spare && *spare && sees(scout, way->items[way->count - 1 - *spare].place, stage.place))
        way->count -= *spare;
    *spare = is_spare ? *spare + 1 : 0;
    return BWI_PUSH(&scout->allocator, way, stage);
}

static bwi_stage stage_beside(const bwi_scout *scout, bwi_place place, bwi_point at) {
    return bwi_stage_at(bwi_slide(scout->mang->mesh, place, at), BW_NONE);
}

// Only rounding makes a way bend at a site partway along a wall, or where a perch is beside its end.
static bool write_bends(const puller *p, const bwi_stage ends[2]) {
    bwi_scout *scout = p->scout;
    const bw_mang *mang = scout->mang;
    uint32_t spare = 0;
    bool has_memory = bwi_same(ends[0].place.at, p->perches[0].at) ||
                      add_bend(scout, stage_beside(scout, ends[0].place, p->perches[0].at), true, &spare);
    for (uint32_t knot = next_bend(p, 0); knot != BW_NONE && has_memory; knot = next_bend(p, knot)) {
        bwi_point at = scout->knots.items[knot].at;
        uint32_t point = point_of(scout, scout->knots.items[knot].label);
        bwi_origin origin = mang->origins[point];
        bwi_post post = bwi_post_at(scout, point);
        bool is_on_site = bwi_same(at, origin.place.at);
        if (is_on_site && origin.vertex == BW_NONE && mang->sites[point].kind == BW_SITE_BORDER) {
            origin.place = bwi_place_on_cheaper_side(scout, point);
        }
        // From a pole a direction may lead to several floors, but from the bend before it leads to one.
        if (!is_on_site && bwi_is_pole(mang->mesh, origin.vertex))
            origin.place = scout->way.items[scout->way.count - 1].place;
        bool is_spare = is_on_site && origin.vertex == BW_NONE && post.is_firm && point < mang->terrain.cdt.point_count;
        bwi_stage stage =
            is_on_site ? bwi_stage_at(origin.place, origin.vertex) : stage_beside(scout, origin.place, at);
        has_memory = add_bend(scout, stage, is_spare, &spare);
    }
    if (has_memory && !bwi_same(ends[1].place.at, p->perches[1].at)) {
        has_memory = add_bend(scout, stage_beside(scout, ends[1].place, p->perches[1].at), true, &spare);
    }
    if (!has_memory || !add_bend(scout, ends[1], false, &spare)) return false;
    scout->way.count--;
    return true;
}

bool bwi_pull_taut(bwi_scout *scout, const bwi_stage ends[2], const bwi_perch perches[2], bool from_start,
                   uint32_t *work) {
    puller p = {scout, perches, from_start, 0};
    double length = thread(&p, &scout->trail);
    while (!scout->failed && move_trail(&p)) {
        bwi_spend(work, scout->exits.count);
        double moved = thread(&p, &scout->other_trail);
        if (moved >= length) {
            thread(&p, &scout->trail);
            break;
        }
        length = moved;
        bwi_trail swapped = scout->trail;
        scout->trail = scout->other_trail;
        scout->other_trail = swapped;
    }
    bwi_spend(work, scout->exits.count);
    return !scout->failed && write_bends(&p, ends);
}
