// The avoidance kernel: optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, "Reciprocal n-body
// collision avoidance", 2011), with one agent in each lane.
//
// An agent's lines are its walls, which end at BWI_MOST_WALLS, and then one for each neighbour.
#ifndef BWI_WIDE_AVOID_H
#define BWI_WIDE_AVOID_H

#include "crowd/wide_program.h"
#include "crowd/wide_search.h"

// Agents that overlap part in about this time, unless plain ORCA has them do it in one step.
#define PARTING_TIME 0.2F
// Another is oncoming only if it is within so many summed radii of the line ahead. The cosines between this agent's
// heading and the way to the other, and between it and the reverse of the other's, must be at least the next two.
#define LANE_WIDTH 2.0F
#define LEAST_AHEAD 0.3F
#define LEAST_OPPOSED 0.4F
// The least cosine between the wish of an asker and the way to one whom it asks, unless it insists.
#define LEAST_IN_THE_WAY 0.2F
// The share of its wariness that an agent passes to the one behind.
#define CONTAGION 0.95F

// Agents without any allowed velocity. Their programs take long, so they wait here until they fill the lanes.
typedef struct backlog {
    group agents;
    wide_line *lines;
    uint32_t first, end;
    uint32_t failed_at[WIDE_LANES];
    float x[WIDE_LANES], z[WIDE_LANES];
} backlog;

typedef struct kernel {
    bwi_field *field;
    group agents;
    wide_request request;
    wide_line *lines, *spare_lines;
    uint32_t most_lines;
    search search;
    backlog backlog;
} kernel;

// One neighbour of each lane.
typedef struct pair {
    wide_int exists, flags;
    wide_vec offset, closing; // the other's position, and this agent's velocity, relative to the other's
    wide_vec heading;
    wide distance_squared, distance, touch;

    // The cone of velocities that collide.
    wide apart, rate; // what it keeps between the centres, and the inverse of the time for which it does
    wide_vec from_tip, outward;
    wide_int on_side;
    wide root;
} pair;

// Stands in for the offset between two on one spot. It differs from pair to pair, and is opposite for the two.
BWI_INLINE wide_vec parting_offset(wide_int seat, wide_int other_seat, wide touch) {
    wide sign = wide_select(wide_int_less(seat, other_seat), wide_all(1e-3F), wide_all(-1e-3F));
    wide slant = wide_from_signed(wide_int_and(wide_int_xor(seat, other_seat), wide_int_all(7)));
    wide_vec direction = {wide_all(1), wide_sub(slant, wide_all(2.5F))};
    return wide_times(direction, wide_mul(sign, wide_add(touch, wide_all(1e-6F))));
}

BWI_INLINE void load_pair(const kernel *k, uint32_t rank, wide_int max_neighbours, pair *p) {
    const wide_body *body = &k->agents.body;
    wide_int seat = wide_int_load(k->agents.seats), other_seat = wide_int_load(k->search.found[rank]);
    wide_body other = load_bodies(k->field, k->search.found[rank]);
    p->exists = wide_int_but(wide_int_less(wide_int_all(rank), max_neighbours), wide_int_equal(seat, other_seat));
    p->flags = other.flags;
    p->heading = other.heading;
    p->closing = wide_minus(body->velocity, other.velocity);
    p->touch = wide_add(body->radius, other.radius);
    wide_vec offset = offset_to(k->field, body, other.x, other.z);
    wide_int coincides = wide_int_and(wide_int_equal(body->x, other.x), wide_int_equal(body->z, other.z));
    if (wide_any(coincides)) offset = wide_vec_select(coincides, parting_offset(seat, other_seat, p->touch), offset);
    p->offset = offset;
    p->distance_squared = wide_dot(offset, offset);
    p->apart = p->touch;
}

// The relative velocities that collide within the horizon form a cone with a round tip. This finds out which part of
// that is nearest to the present relative velocity. `overlap_parts` has all bits set unless agents may pass through.
BWI_INLINE void face_cone(const kernel *k, pair *p, wide parting_rate, wide_int overlap_parts) {
    wide apart_squared = wide_square(p->apart);
    wide_int is_clear = wide_less(apart_squared, p->distance_squared);
    p->rate = wide_select(is_clear, k->request.inverse_horizon, parting_rate);
    wide_vec from_tip = p->from_tip = wide_minus(p->closing, wide_times(p->offset, p->rate));
    wide squared = wide_dot(from_tip, from_tip), ahead = wide_dot(from_tip, p->offset);
    wide_int faces_tip =
        wide_int_and(wide_less(ahead, wide_zero()), wide_less(wide_mul(apart_squared, squared), wide_square(ahead)));

    // Where the velocity gives no direction, or overlapping agents should not pass through, they part straight.
    wide_int parts = wide_int_or(wide_less(squared, wide_all(1e-30F)), wide_int_but(overlap_parts, is_clear));
    p->outward = wide_vec_select(parts, (wide_vec){wide_negate(p->offset.x), wide_negate(p->offset.z)}, from_tip);
    p->on_side = wide_int_but(is_clear, wide_int_or(faces_tip, parts));
    p->root = wide_select(p->on_side, wide_sub(p->distance_squared, apart_squared),
                          wide_select(parts, p->distance_squared, squared));
}

BWI_INLINE wide_vec normal_of_cone(const pair *p) {
    wide root = wide_sqrt(p->root);
    wide side = wide_select(wide_less(wide_zero(), wide_cross(p->offset, p->outward)), root, wide_negate(root));
    wide_vec side_normal = wide_minus(wide_times(wide_left(p->offset), side), wide_times(p->offset, p->apart));
    wide scale = wide_div(wide_all(1), wide_select(p->on_side, p->distance_squared, root));
    wide_vec normal = wide_times(wide_vec_select(p->on_side, side_normal, p->outward), scale);
    return (wide_vec){wide_where(p->exists, normal.x), wide_where(p->exists, normal.z)};
}

// The line touches the cone, and each agent makes its share of the change that this asks for.
BWI_INLINE wide offset_of_line(const kernel *k, const pair *p, wide_vec normal, wide_int has_inertia, wide most) {
    wide depth = wide_sub(wide_mul(p->apart, p->rate), wide_dot(normal, p->from_tip));
    // An agent with inertia takes up only part of any room in a step, so it may aim for all of it.
    wide_int takes_all =
        wide_int_or(wide_has(p->flags, BWI_FIXED), wide_int_and(has_inertia, wide_less(depth, wide_zero())));
    wide share = wide_select(takes_all, depth, wide_mul(depth, wide_all(0.5F)));
    wide offset = wide_min(wide_add(wide_dot(normal, k->agents.body.velocity), share), most);
    return wide_select(p->exists, offset, wide_all(NO_LIMIT));
}

// Each loop is short, so that the processor can work on several ranks at once.
static void write_lines(const kernel *k, pair *pairs, uint32_t count, wide_line *lines) {
    bool is_plain = k->field->is_plain;
    wide_int is_crowd = wide_int_all(is_plain ? 0 : UINT32_MAX);
    wide parting_rate = wide_all(1 / (is_plain ? k->field->dt : BWI_MAX(k->field->dt, PARTING_TIME)));
    wide most = is_plain ? wide_all(INFINITY) : wide_mul(k->request.speed, wide_all(0.9F)); // never ask the impossible
    for (uint32_t i = 0; i < count; i++) face_cone(k, &pairs[i], parting_rate, is_crowd);
    for (uint32_t i = 0; i < count; i++) lines[i].normal = normal_of_cone(&pairs[i]);
    for (uint32_t i = 0; i < count; i++)
        lines[i].offset = offset_of_line(k, &pairs[i], lines[i].normal, is_crowd, most);
}

BWI_INLINE wide wariness_in(wide_int flags) {
    return wide_from_bits(wide_int_but(flags, wide_int_all(0xFF)));
}

// From 0 to 1: how squarely the other comes towards this agent, in its lane. One who goes the same way passes on its
// own wariness, so that a whole stream makes room, and not only its front.
BWI_INLINE wide wariness_from(const kernel *k, const pair *p) {
    wide_vec heading = k->agents.body.heading;
    wide alike = wide_dot(heading, p->heading);
    wide aside = wide_div(wide_abs(wide_cross(heading, p->offset)), wide_add(p->touch, wide_all(1e-20F)));
    wide in_lane = wide_min(wide_sub(wide_all(LANE_WIDTH), aside), wide_all(1));
    wide opposed = wide_mul(wide_sub(wide_all(-LEAST_OPPOSED), alike), wide_all(1 / (1 - LEAST_OPPOSED)));
    wide_int is_ahead = wide_less(wide_mul(p->distance, wide_all(LEAST_AHEAD)), wide_dot(heading, p->offset));
    wide caught = wide_mul(wide_mul(alike, wariness_in(p->flags)), wide_all(CONTAGION));
    return wide_where(wide_int_and(is_ahead, p->exists),
                      wide_max(caught, wide_mul(wide_max(opposed, wide_zero()), in_lane)));
}

// `ahead` is how far the other is in the direction in which the one with these flags asks.
BWI_INLINE wide_int is_in_the_way(wide_int flags, wide ahead, wide distance) {
    wide least =
        wide_select(wide_has(flags, BWI_INSISTING), wide_zero(), wide_mul(distance, wide_all(LEAST_IN_THE_WAY)));
    return wide_less(least, ahead);
}

BWI_INLINE wide_int is_within_asking(const pair *p) {
    return wide_int_and(p->exists, wide_less(p->distance, wide_mul(p->touch, wide_all(1 + BWI_ASKING_GAP))));
}

static void note_meetings(const kernel *k, const pair *pairs, uint32_t count, bwi_near_tile *tile) {
    uint32_t column = k->agents.seats[0] % BWI_TILE, lanes = (1U << k->agents.count) - 1;
    if (column == 0) memset(tile->meetings, 0, sizeof tile->meetings);
    wide_vec direction = load_directions(k->field, k->agents.seats);
    for (uint32_t rank = 0; rank < count; rank++) {
        const pair *p = &pairs[rank];
        wide ahead = wide_dot(direction, p->offset);
        wide behind = wide_negate(wide_dot(load_directions(k->field, k->search.found[rank]), p->offset));
        wide_int kinds[BWI_MEETING_KINDS] = {
            [BWI_IN_ITS_WAY] = is_in_the_way(k->agents.body.flags, ahead, p->distance),
            [BWI_ASKS_IT] = is_in_the_way(p->flags, behind, p->distance),
            [BWI_OVERLAPS_IT] = wide_less(p->distance, wide_mul(p->touch, wide_all(1 - BWI_RESTING_OVERLAP))),
        };
        uint32_t near_lanes = wide_lanes(is_within_asking(p)) & lanes;
        for (int kind = 0; kind < BWI_MEETING_KINDS; kind++)
            tile->meetings[kind][rank] |= (uint8_t)((wide_lanes(kinds[kind]) & near_lanes) << column);
    }
}

// Notes the nearest neighbours for the stages that follow.
static void note_near(const kernel *k, const pair *pairs, uint32_t count) {
    uint32_t seat = k->agents.seats[0], meeting_count = 0;
    bwi_near_tile *tile = &k->field->near[seat / BWI_TILE];
    wide time = wide_all(BWI_MAX(k->field->dt, BWI_CONTACT_TIME)), swerve = wide_mul(k->request.speed, wide_all(0.6F));
    wide_int touch_counts = wide_int_all(0);
    lane_seats *found = k->search.found;
    for (uint32_t rank = 0; rank < count; rank++) {
        const pair *p = &pairs[rank];
        wide_int_store(&tile->seats[rank][seat % BWI_TILE], wide_int_load(found[rank]));
        wide closing = wide_max(wide_div(wide_dot(p->closing, p->offset), p->distance), wide_zero());
        wide_int may_touch = wide_less(wide_sub(p->distance, p->touch), wide_mul(wide_add(closing, swerve), time));
        touch_counts = wide_int_select(wide_int_and(p->exists, may_touch), wide_int_all(rank + 1), touch_counts);
        meeting_count = BWI_MAX(meeting_count, (rank + 1) * wide_any(is_within_asking(p)));
    }
    wide_int_store(&tile->touch_counts[seat % BWI_TILE], touch_counts);
    note_meetings(k, pairs, meeting_count, tile);
}

// Widens what the agents keep between them, and returns how wary they are.
static wide mind_manners(const kernel *k, pair *pairs, uint32_t count, wide wariness) {
    for (pair *p = pairs; p < pairs + count; p++) {
        p->distance = wide_sqrt(p->distance_squared);
        // Within the margin they only stop closing in.
        p->apart =
            wide_clamp(wide_mul(p->distance, wide_all(1.0001F)), p->touch, wide_add(p->touch, k->request.margin));
    }
    for (const pair *p = pairs; p < pairs + count; p++) wariness = wide_max(wariness_from(k, p), wariness);
    return wariness;
}

// Turns the wishes aside for oncoming agents. All turn the same way, so lanes form.
static void veer(kernel *k, wide wariness) {
    for (uint32_t lane = 0; lane < k->agents.count; lane++)
        k->field->outcomes[k->agents.seats[lane]].wariness = wide_lane(&wariness, lane);
    wide_vec wish = k->request.wish;
    wide_vec turned = wide_plus(wish, wide_times(wide_left(wish), wide_mul(wariness, k->request.veer)));
    k->request.wish = wide_limited(turned, wide_sqrt(wide_dot(wish, wish)));
}

static void add_neighbour_lines(kernel *k, uint32_t neighbour_count, wide_int max_neighbours) {
    bool is_crowd = !k->field->is_plain;
    wide wariness = wariness_in(k->agents.body.flags);
    pair pairs[BWI_MOST_NEAR];
    for (uint32_t first = 0; first == 0 || first < neighbour_count; first += BWI_MOST_NEAR) {
        uint32_t count = BWI_MIN(neighbour_count - first, BWI_MOST_NEAR);
        for (uint32_t i = 0; i < count; i++) load_pair(k, first + i, max_neighbours, &pairs[i]);
        if (is_crowd) wariness = mind_manners(k, pairs, count, wariness);
        if (is_crowd && first == 0) note_near(k, pairs, count);
        write_lines(k, pairs, count, k->lines + BWI_MOST_WALLS + first);
    }
    if (is_crowd) veer(k, wariness);
}

static void clear_lines(wide_line *lines, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) lines[i] = (wide_line){{wide_zero(), wide_zero()}, wide_all(NO_LIMIT)};
}

BWI_INLINE void set_line(wide_line *lines, uint32_t lane, bwi_half_plane line) {
    wide_set_lane(&lines->normal.x, lane, line.normal.x);
    wide_set_lane(&lines->normal.z, lane, line.normal.z);
    wide_set_lane(&lines->offset, lane, line.offset);
}

BWI_INLINE bwi_half_plane get_line(const wide_line *lines, uint32_t lane) {
    return (bwi_half_plane){{wide_lane(&lines->normal.x, lane), wide_lane(&lines->normal.z, lane)},
                            wide_lane(&lines->offset, lane)};
}

static void add_wall_lines(kernel *k, uint32_t count) {
    clear_lines(k->lines, BWI_MOST_WALLS - count, BWI_MOST_WALLS);
    for (uint32_t lane = 0; lane < k->agents.count; lane++) {
        const bwi_walls *walls = &k->field->walls[k->field->slots[k->agents.seats[lane]]];
        for (uint32_t i = 0; i < k->agents.intents[lane]->outlook.wall_count; i++) {
            set_line(&k->lines[BWI_MOST_WALLS - 1 - i], lane, walls->lines[i]);
        }
    }
}

// Stores the velocities that the agents reach in this step, on their way to the chosen ones.
BWI_INLINE void accelerate(bwi_field *field, const group *agents, const wide_request *request, wide_vec chosen) {
    wide_vec change = wide_times(wide_minus(chosen, agents->body.velocity), request->blend);
    wide_vec reached = wide_plus(agents->body.velocity, wide_limited(change, request->change_limit));
    // What dies away must not go on through the subnormal floats, which are slow.
    reached.x = wide_where(wide_less(wide_all(1e-18F), wide_abs(reached.x)), reached.x);
    reached.z = wide_where(wide_less(wide_all(1e-18F), wide_abs(reached.z)), reached.z);
    for (uint32_t lane = 0; lane < agents->count; lane++) {
        field->velocities[agents->seats[lane]] = (bwi_vec){wide_lane(&reached.x, lane), wide_lane(&reached.z, lane)};
    }
}

static void empty_backlog(kernel *k) {
    backlog *b = &k->backlog;
    b->agents.count = 0;
    b->first = b->end = BWI_MOST_WALLS;
    clear_lines(b->lines, 0, k->most_lines);
}

static void solve_backlog(kernel *k) {
    backlog *b = &k->backlog;
    load_group(k->field, &b->agents);
    wide_request request = load_requests(&b->agents);
    program p = {b->lines, b->first, b->end, request.speed};
    wide_vec so_far = {wide_load(b->x), wide_load(b->z)};
    wide_vec chosen = solve_least_bad(&p, BWI_MOST_WALLS, wide_int_load(b->failed_at), so_far, k->spare_lines);
    accelerate(k->field, &b->agents, &request, chosen);
    empty_backlog(k);
}

static void add_to_backlog(kernel *k, const program *p, wide_int failed_at, wide_vec so_far) {
    backlog *b = &k->backlog;
    uint32_t failures[WIDE_LANES];
    wide_int_store(failures, failed_at);
    uint32_t lanes = wide_lanes(wide_int_less(failed_at, wide_int_all(p->end))) & ((1U << k->agents.count) - 1);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = bwi_lowest_bit(lanes), to = b->agents.count++;
        b->agents.seats[to] = k->agents.seats[lane];
        b->failed_at[to] = failures[lane];
        b->x[to] = wide_lane(&so_far.x, lane);
        b->z[to] = wide_lane(&so_far.z, lane);
        b->first = BWI_MIN(b->first, p->first);
        b->end = BWI_MAX(b->end, p->end);
        for (uint32_t i = p->first; i < p->end; i++) set_line(&b->lines[i], to, get_line(&p->lines[i], lane));
        if (b->agents.count == WIDE_LANES) solve_backlog(k);
    }
}

static void avoid_group(kernel *k) {
    uint32_t neighbour_count = 0, wall_count = 0;
    for (uint32_t lane = 0; lane < WIDE_LANES; lane++) {
        neighbour_count = BWI_MAX(neighbour_count, k->agents.intents[lane]->outlook.max_neighbours);
        wall_count = BWI_MAX(wall_count, k->agents.intents[lane]->outlook.wall_count);
    }
    for (uint32_t lane = 0; wall_count && lane < WIDE_LANES; lane++) {
        bool is_walled = k->agents.intents[lane]->outlook.wall_count; // the others fetch what is there already
        BWI_PREFETCH(k->field->walls + (size_t)is_walled * k->field->slots[k->agents.seats[lane]]);
    }
    k->request = load_requests(&k->agents);
    wide_int max_neighbours = neighbour_count ? find_neighbours(&k->search, neighbour_count) : wide_int_all(0);
    if (wall_count) add_wall_lines(k, wall_count);
    add_neighbour_lines(k, neighbour_count, max_neighbours);

    program p = {k->lines, BWI_MOST_WALLS - wall_count, BWI_MOST_WALLS + neighbour_count, k->request.speed};
    wide_vec chosen;
    wide_int failed_at = solve(&p, k->request.wish, false, wide_int_all(UINT32_MAX), &chosen);
    accelerate(k->field, &k->agents, &k->request, chosen);
    // In a crowd the nearest neighbours count, and the rest are left to the contacts: that keeps a throng flowing.
    if (k->field->is_plain) add_to_backlog(k, &p, failed_at, chosen);
}

// Shares out the scratch memory: 12 wide numbers for each line.
static void begin_kernel(kernel *k, bwi_field *field, void *scratch, uint32_t max_neighbours) {
    uint32_t count = BWI_MOST_WALLS + BWI_MAX(max_neighbours, USUAL_COUNT);
    k->field = field;
    k->agents = (group){.count = 0};
    k->most_lines = count;
    k->lines = (wide_line *)((char *)scratch + (64 - (uintptr_t)scratch % 64));
    k->spare_lines = k->lines + count;
    k->backlog = (backlog){.lines = k->spare_lines + count};
    k->search.field = field;
    k->search.quanta = 1 / field->quantum;
    k->search.agents = &k->agents;
    k->search.keys = (wide_int *)(k->backlog.lines + count);
    k->search.found = (lane_seats *)(k->search.keys + count);
    k->search.earlier = k->search.found + count;
    empty_backlog(k);
}

static void avoid_block(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours) {
    kernel k;
    begin_kernel(&k, field, scratch, max_neighbours);
    for (uint32_t first = begin; first < end; first += WIDE_LANES) {
        k.agents.count = BWI_MIN(WIDE_LANES, end - first);
        for (uint32_t lane = 0; lane < k.agents.count; lane++) {
            k.agents.seats[lane] = first + lane;
            const bwi_intent *soon = bwi_intent_at(field, BWI_MIN(first + lane + 2 * BWI_TILE, field->seat_count - 1));
            BWI_PREFETCH(&soon->outlook);
        }
        load_group(field, &k.agents);
        avoid_group(&k);
    }
    if (k.backlog.agents.count) solve_backlog(&k);
}

#endif
