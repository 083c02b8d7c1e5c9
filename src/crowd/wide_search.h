// Finds the nearest neighbours of a group.
//
// Each lane has a *reach*, which was enough in the step before. Every seat in a window round the group is measured by
// all lanes at once, and gets a ticket if it is within the reach of any. A lane keeps its best as sorted keys, each a
// squared distance in quanta whose lowest bits are replaced by a ticket, so that minima and maxima can sort them.
// Tickets rise with the seat, so ties fall the same way whatever the reach or the group. A lane whose reach proves too
// short searches again with a longer one.
//
// In a crowd of mixed sizes, a key is raised by how much smaller the neighbour is than the largest agent. All that
// touch an agent then have the same key, and small ones cannot hide a large one.
#ifndef BWI_WIDE_SEARCH_H
#define BWI_WIDE_SEARCH_H

#include "crowd/wide_group.h"

#include <string.h>

enum {
    TICKETS = 1024,     // ticket 0 means nobody
    USUAL_COUNT = 10,   // so many keys fit in registers
    BATCH = 4,          // and so many more, that are merged into those at once
    MOST_WAITING = 128, // tickets that have not been judged
};

// Keys stay between these, so that they are normal floats.
#define LEAST_KEY 1e-30F
#define IGNORED_KEY 1e36F
// A reach is this much longer than what was last needed.
#define SPARE_REACH 1.07F

typedef uint32_t lane_seats[WIDE_LANES];

typedef struct search {
    const bwi_field *field;
    const group *agents;
    uint32_t count; // of keys and of rows of `found`; at least USUAL_COUNT
    uint32_t lanes; // a bit for each that is searching
    wide_int *keys;
    lane_seats *found; // nearest first; a lane's own seat stands for nobody
    wide y, half_height, radius, widest_touch;
    wide_int mask, worst_key;
    float quanta; // in a unit of length

    // The tickets up to `count` stand for what had been found when tickets last ran out, which `earlier` holds.
    lane_seats *earlier;
    bool has_earlier;
    uint32_t judged_count, waiting_count;
    wide waiting[MOST_WAITING + BATCH]; // the squared distances of the tickets after the judged ones
    uint32_t ticket_seats[TICKETS + BATCH];
} search;

BWI_INLINE wide_int without_ticket(wide_int key) {
    return wide_int_but(key, wide_int_all(TICKETS - 1));
}

// Floors, layers and sizes have their say.
static void weigh_waiting(search *s) {
    for (uint32_t i = 0; i < s->waiting_count; i++) {
        uint32_t seat = s->ticket_seats[s->judged_count + i];
        const bwi_floor *other = &s->field->floors[seat];
        wide rise = wide_abs(wide_sub(wide_all(other->y), s->y));
        wide_int other_floor = wide_less(wide_add(s->half_height, wide_all(other->half_height)), rise);
        wide_int masked = wide_int_equal(wide_int_and(s->mask, wide_int_all(other->layers)), wide_int_all(0));
        wide touch = wide_square(wide_add(s->radius, wide_all(s->field->bodies[seat].radius * s->quanta)));
        wide key = wide_add(s->waiting[i], wide_max(wide_sub(s->widest_touch, touch), wide_zero()));
        s->waiting[i] = wide_select(wide_int_or(other_floor, masked), wide_all(IGNORED_KEY), key);
    }
}

BWI_INLINE wide_int waiting_key(const search *s, uint32_t index) {
    uint32_t ticket = s->judged_count + index;
    wide_int is_self = wide_int_equal(wide_int_load(s->agents->seats), wide_int_all(s->ticket_seats[ticket]));
    wide key = wide_max(s->waiting[index], wide_select(is_self, wide_all(IGNORED_KEY), wide_all(LEAST_KEY)));
    return wide_int_or(without_ticket(wide_bits(key)), wide_int_all(ticket));
}

BWI_INLINE void put_in_order(wide_int *keys, int low, int high) {
    wide_int least = wide_key_min(keys[low], keys[high]);
    keys[high] = wide_key_max(keys[low], keys[high]);
    keys[low] = least;
}

// Keeps the least ten of both. Those first rise and then fall, so half of a sorting network orders them (Batcher,
// 1968).
BWI_INLINE void merge_batch(wide_int keys[USUAL_COUNT], wide_int batch[BATCH]) {
    put_in_order(batch, 0, 1);
    put_in_order(batch, 2, 3);
    put_in_order(batch, 0, 2);
    put_in_order(batch, 1, 3);
    put_in_order(batch, 1, 2);
    for (int i = 0; i < BATCH; i++) keys[9 - i] = wide_key_min(keys[9 - i], batch[i]);
    for (int i = 0; i < 2; i++) put_in_order(keys, i, i + 8);
    for (int i = 2; i < 6; i++) put_in_order(keys, i, i + 4);
    for (int i = 2; i < 4; i++) put_in_order(keys, i, i + 2);
    for (int i = 6; i < 8; i++) put_in_order(keys, i, i + 2);
    for (int i = 0; i < 10; i += 2) put_in_order(keys, i, i + 1);
}

static void merge_waiting(search *s) {
    for (uint32_t i = s->waiting_count; i < s->waiting_count + BATCH - 1; i++) {
        s->waiting[i] = wide_all(IGNORED_KEY);
        s->ticket_seats[s->judged_count + i] = 0;
    }
    wide_int keys[USUAL_COUNT];
    for (int rank = 0; rank < USUAL_COUNT; rank++) keys[rank] = s->keys[rank];
    for (uint32_t i = 0; i < s->waiting_count; i += BATCH) {
        wide_int batch[BATCH] = {waiting_key(s, i), waiting_key(s, i + 1), waiting_key(s, i + 2),
                                 waiting_key(s, i + 3)};
        merge_batch(keys, batch);
    }
    for (int rank = 0; rank < USUAL_COUNT; rank++) s->keys[rank] = keys[rank];
}

static void insert_waiting(search *s) {
    for (uint32_t i = 0; i < s->waiting_count; i++) {
        wide_int key = waiting_key(s, i), *end = s->keys + s->count;
        for (wide_int *kept = s->keys; kept < end; kept++) {
            wide_int least = wide_key_min(*kept, key);
            key = wide_key_max(*kept, key);
            *kept = least;
        }
    }
}

static void judge_tickets(search *s) {
    if (s->field->is_mixed) weigh_waiting(s);
    if (s->count == USUAL_COUNT) {
        merge_waiting(s);
    } else {
        insert_waiting(s);
    }
    s->judged_count += s->waiting_count;
    s->waiting_count = 0;
}

BWI_INLINE void redeem_ranks(search *s, uint32_t lanes, uint32_t count) {
    const char *keys = (const char *)s->keys;
    lane_seats *found = s->found;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = bwi_lowest_bit(lanes), key;
        s->ticket_seats[0] = s->agents->seats[lane];
        for (uint32_t rank = 0; s->has_earlier && rank < s->count; rank++) {
            s->ticket_seats[rank + 1] = s->earlier[rank][lane];
        }
        for (uint32_t rank = 0; rank < count; rank++) {
            memcpy(&key, keys + rank * sizeof(wide_int) + lane * sizeof key, sizeof key);
            found[rank][lane] = s->ticket_seats[key % TICKETS];
        }
    }
}

static void redeem_tickets(search *s, uint32_t lanes) {
    if (s->count == USUAL_COUNT) {
        redeem_ranks(s, lanes, USUAL_COUNT);
    } else {
        redeem_ranks(s, lanes, s->count);
    }
}

// Frees the tickets for further seats.
static void renumber_tickets(search *s) {
    redeem_tickets(s, s->lanes);
    memcpy(s->earlier, s->found, s->count * sizeof *s->found);
    for (uint32_t rank = 0; rank < s->count; rank++) {
        wide_int renumbered = wide_int_or(without_ticket(s->keys[rank]), wide_int_all(rank + 1));
        s->keys[rank] = wide_key_min(renumbered, s->worst_key);
    }
    s->has_earlier = true;
    s->judged_count = s->count + 1;
}

// Hands out the tickets without a branch, which would often be mispredicted. There must be room for all.
BWI_INLINE void offer_seats(search *s, bwi_seat_range range, wide reach_squared) {
    const bwi_body *bodies = s->field->bodies;
    wide_int x = s->agents->body.x, z = s->agents->body.z;
    uint32_t *seats = s->ticket_seats + s->judged_count;
    size_t count = s->waiting_count;
    for (size_t seat = range.begin; seat < range.end; seat++) {
        wide_vec offset = {wide_from_signed(wide_int_sub(wide_int_all((uint32_t)bodies[seat].x), x)),
                           wide_from_signed(wide_int_sub(wide_int_all((uint32_t)bodies[seat].z), z))};
        wide squared = s->waiting[count] = wide_dot(offset, offset);
        seats[count] = (uint32_t)seat;
        count += wide_any(wide_less(squared, reach_squared));
    }
    s->waiting_count = (uint32_t)count;
}

// It holds the reach of each lane that has one.
BWI_INLINE bwi_seat_box window_round(const search *s, wide reach) {
    float lengths[WIDE_LANES];
    uint32_t xs[WIDE_LANES], zs[WIDE_LANES];
    wide rounded_up = wide_min(wide_add(wide_mul(reach, wide_all(1.001F)), wide_all(1)), wide_all(BWI_MOST_QUANTA));
    wide_store(lengths, wide_select(wide_less(wide_zero(), reach), rounded_up, wide_all(-BWI_MOST_QUANTA)));
    wide_int_store(xs, s->agents->body.x);
    wide_int_store(zs, s->agents->body.z);
    bwi_seat_box window = {INT32_MAX, INT32_MAX, 0, 0};
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        int32_t x = (int32_t)xs[lane], z = (int32_t)zs[lane], length = (int32_t)lengths[lane];
        window.low_x = BWI_MIN(window.low_x, x - length);
        window.low_z = BWI_MIN(window.low_z, z - length);
        window.high_x = BWI_MAX(window.high_x, x + length);
        window.high_z = BWI_MAX(window.high_z, z + length);
    }
    return window;
}

static void search_within(search *s, wide reach) {
    for (uint32_t rank = 0; rank < s->count; rank++) s->keys[rank] = s->worst_key;
    s->has_earlier = false;
    s->judged_count = s->count + 1;
    s->waiting_count = 0;
    bwi_window window = bwi_window_of(s->field, window_round(s, reach));
    for (uint32_t row = window.first_row; row <= window.last_row; row++) {
        bwi_seat_range range = bwi_row_seats(s->field, row, &window);
        while (range.begin < range.end) {
            if (s->waiting_count > MOST_WAITING / 2) {
                judge_tickets(s);
                if (s->judged_count + MOST_WAITING + BATCH > TICKETS) renumber_tickets(s);
            }
            uint32_t end = BWI_MIN(range.end, range.begin + MOST_WAITING / 2);
            offer_seats(s, (bwi_seat_range){range.begin, end}, wide_square(reach));
            range.begin = end;
        }
    }
    judge_tickets(s);
}

// Those of `lanes` that share a row with the first, and so a small window.
static uint32_t first_run(const search *s, uint32_t lanes) {
    const bwi_field *field = s->field;
    uint32_t seat = s->agents->seats[0], row = bwi_row_at(field, field->bodies[seat + bwi_lowest_bit(lanes)].z);
    uint32_t end = field->cell_starts[(row + 1) * field->cells_in_row] - seat;
    return end < WIDE_LANES ? lanes & ((1U << end) - 1) : lanes;
}

BWI_INLINE wide_int mask_of(uint32_t lanes) {
    static const uint32_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return wide_int_equal(wide_int_and(wide_int_all(lanes), wide_int_load(bits)), wide_int_load(bits));
}

// No key that ties with the last one that a lane wants is greater than this.
BWI_INLINE wide last_wanted_key(const search *s, wide_int max_neighbours) {
    wide_int key = s->keys[0];
    for (uint32_t rank = 1; rank < s->count; rank++)
        key = wide_int_select(wide_int_less(wide_int_all(rank), max_neighbours), s->keys[rank], key);
    return wide_from_bits(wide_int_or(key, wide_int_all(TICKETS - 1)));
}

// Returns the reach for the next step.
BWI_INLINE wide search_until_enough(search *s, wide reach, wide_int max_neighbours) {
    uint32_t lanes = wide_lanes(wide_int_less(wide_int_all(0), max_neighbours)) & ((1U << s->agents->count) - 1);
    while (lanes) {
        s->lanes = first_run(s, lanes);
        wide_int searches = mask_of(s->lanes);
        search_within(s, wide_where(searches, reach));
        wide key = last_wanted_key(s, max_neighbours), needed = wide_sqrt(key);
        uint32_t finished = s->lanes & wide_lanes(wide_less(key, wide_square(reach)));
        redeem_tickets(s, finished);
        lanes &= ~finished;
        // Where too few were found, `needed` is as far as it may look, which can be far more than enough.
        wide least_growth = wide_add(wide_all(s->field->largest_radius * s->quanta), wide_mul(needed, wide_all(0.01F)));
        wide grown = wide_add(wide_add(reach, reach), least_growth);
        reach = wide_select(searches, wide_min(wide_mul(needed, wide_all(SPARE_REACH)), grown), reach);
    }
    return reach;
}

BWI_INLINE wide in_quanta(const search *s, wide length) {
    return wide_min(wide_mul(length, wide_all(s->quanta)), wide_all(2.0F * BWI_MOST_QUANTA));
}

// Fills `found` for a group of consecutive seats. Returns each lane's max_neighbours.
static wide_int find_neighbours(search *s, uint32_t max_neighbours) {
    wide outlook[8];
    load_from_intents(s->agents, offsetof(bwi_intent, outlook), outlook);
    s->count = BWI_MAX(max_neighbours, USUAL_COUNT);
    s->y = outlook[0];
    s->half_height = outlook[1];
    s->mask = wide_bits(outlook[3]);

    wide radius = s->radius = in_quanta(s, s->agents->body.radius);
    wide largest = wide_all(s->field->largest_radius * s->quanta);
    s->widest_touch = s->field->is_plain ? wide_zero() : wide_square(wide_add(radius, largest));
    wide allowance = wide_max(wide_sub(s->widest_touch, wide_square(wide_add(radius, radius))), wide_all(LEAST_KEY));
    s->worst_key = without_ticket(wide_bits(wide_add(wide_square(in_quanta(s, outlook[4])), allowance)));

    for (uint32_t rank = 0; rank < s->count; rank++) wide_int_store(s->found[rank], wide_int_load(s->agents->seats));
    wide reach = search_until_enough(s, wide_max(in_quanta(s, outlook[7]), wide_all(1)), wide_bits(outlook[5]));
    reach = wide_mul(reach, wide_all(s->field->quantum));
    for (uint32_t lane = 0; lane < s->agents->count; lane++)
        s->agents->intents[lane]->outlook.last_reach = wide_lane(&reach, lane);
    return wide_bits(outlook[5]);
}

#endif
