// Finds the nearest neighbours of a group.
//
// Every seat in a window round the group is offered to all lanes at once. A lane keeps its best as sorted keys, each a
// squared distance whose lowest bits are replaced by a ticket, so that a row of minima and maxima inserts one. Tickets
// rise with the seat, so ties fall the same way whatever the window or the group. If the window proves too small for a
// lane, the search is repeated in a larger one.
//
// In a crowd of mixed sizes, a key is raised by how much smaller the neighbour is than the largest agent. All that
// touch an agent then have the same key, and small ones cannot hide a large one.
#ifndef BWI_WIDE_SEARCH_H
#define BWI_WIDE_SEARCH_H

#include "crowd/wide_group.h"

#include <string.h>

enum {
    TICKETS = 1024,   // ticket 0 means nobody
    USUAL_COUNT = 10, // so many keys fit in registers
};

typedef uint32_t lane_seats[WIDE_LANES];

typedef struct search {
    const bwi_field *field;
    const group *agents;
    uint32_t count; // of keys and of rows of `found`; at least USUAL_COUNT
    wide_int *keys;
    lane_seats *found; // nearest first; a lane's own seat stands for nobody
    wide y, half_height, widest_touch;
    wide_int mask, worst_key;

    // The tickets up to `count` stand for what had been found when tickets last ran out, which `earlier` holds.
    lane_seats *earlier;
    bool has_earlier;
    uint32_t ticket_count;
    uint32_t ticket_seats[TICKETS];
} search;

BWI_INLINE wide_int without_ticket(wide_int key) {
    return wide_int_but(key, wide_int_all(TICKETS - 1));
}

// The squared distance to `seat`, which is huge for the lanes that ignore it, and never too small for a normal float.
BWI_INLINE wide distance_key(const search *s, uint32_t seat, bool is_mixed) {
    const bwi_body *other = &s->field->bodies[seat];
    const wide_body *body = &s->agents->body;
    wide_vec offset = offset_to(s->field, body, wide_int_all((uint32_t)other->x), wide_int_all((uint32_t)other->z));
    wide key = wide_dot(offset, offset);
    wide_int ignored = wide_int_equal(wide_int_load(s->agents->seats), wide_int_all(seat));
    if (is_mixed) {
        const bwi_floor *outlook = &s->field->floors[seat];
        wide rise = wide_abs(wide_sub(wide_all(outlook->y), s->y));
        wide_int other_floor = wide_less(wide_add(s->half_height, wide_all(outlook->half_height)), rise);
        wide_int masked = wide_int_equal(wide_int_and(s->mask, wide_int_all(outlook->layers)), wide_int_all(0));
        ignored = wide_int_or(ignored, wide_int_or(other_floor, masked));
        wide touch = wide_square(wide_add(body->radius, wide_all(other->radius)));
        key = wide_add(key, wide_max(wide_sub(s->widest_touch, touch), wide_zero()));
    }
    return wide_add(key, wide_select(ignored, wide_all(1e36F), wide_all(1e-30F)));
}

BWI_INLINE void insert_tickets(const search *s, wide_int *restrict keys, uint32_t count, bool is_mixed) {
    for (uint32_t ticket = s->count + 1; ticket < s->ticket_count; ticket++) {
        wide_int key = without_ticket(wide_bits(distance_key(s, s->ticket_seats[ticket], is_mixed)));
        key = wide_int_or(key, wide_int_all(ticket));
        for (uint32_t rank = 0; rank < count; rank++) {
            wide_int kept = keys[rank];
            keys[rank] = wide_key_min(kept, key);
            key = wide_key_max(kept, key);
        }
    }
}

static void judge_tickets(search *s) {
    if (s->count > USUAL_COUNT) {
        insert_tickets(s, s->keys, s->count, s->field->is_mixed);
        return;
    }
    wide_int keys[USUAL_COUNT];
    for (int rank = 0; rank < USUAL_COUNT; rank++) keys[rank] = s->keys[rank];
    if (s->field->is_mixed) {
        insert_tickets(s, keys, USUAL_COUNT, true);
    } else {
        insert_tickets(s, keys, USUAL_COUNT, false);
    }
    for (int rank = 0; rank < USUAL_COUNT; rank++) s->keys[rank] = keys[rank];
}

BWI_INLINE uint32_t key_at(const search *s, uint32_t rank, uint32_t lane) {
    uint32_t key;
    memcpy(&key, (const char *)&s->keys[rank] + lane * sizeof key, sizeof key);
    return key;
}

static void redeem_tickets(search *s, uint32_t first_lane, uint32_t end_lane) {
    uint32_t count = s->count;
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        s->ticket_seats[0] = s->agents->seats[lane];
        for (uint32_t rank = 0; s->has_earlier && rank < count; rank++) {
            s->ticket_seats[rank + 1] = s->earlier[rank][lane];
        }
        for (uint32_t rank = 0; rank < count; rank++) {
            s->found[rank][lane] = s->ticket_seats[key_at(s, rank, lane) % TICKETS];
        }
    }
}

// Frees the tickets for further seats.
static void renumber_tickets(search *s, uint32_t first_lane, uint32_t end_lane) {
    judge_tickets(s);
    redeem_tickets(s, first_lane, end_lane);
    memcpy(s->earlier, s->found, s->count * sizeof *s->found);
    for (uint32_t rank = 0; rank < s->count; rank++) {
        wide_int renumbered = wide_int_or(without_ticket(s->keys[rank]), wide_int_all(rank + 1));
        s->keys[rank] = wide_key_min(renumbered, s->worst_key);
    }
    s->has_earlier = true;
    s->ticket_count = s->count + 1;
}

static void search_window(search *s, const bwi_seat_box *window, uint32_t first_lane, uint32_t end_lane) {
    for (uint32_t rank = 0; rank < s->count; rank++) s->keys[rank] = s->worst_key;
    s->has_earlier = false;
    s->ticket_count = s->count + 1;
    uint32_t last_row = bwi_row_at(s->field, window->high_z);
    for (uint32_t row = bwi_row_at(s->field, window->low_z); row <= last_row; row++) {
        bwi_seat_range range = bwi_row_seats(s->field, row, window);
        while (range.begin < range.end) {
            if (s->ticket_count == TICKETS) renumber_tickets(s, first_lane, end_lane);
            uint32_t count = BWI_MIN(range.end - range.begin, TICKETS - s->ticket_count);
            uint32_t *seats = s->ticket_seats + s->ticket_count;
            for (uint32_t i = 0; i < count; i++) seats[i] = range.begin + i;
            s->ticket_count += count;
            range.begin += count;
        }
    }
    judge_tickets(s);
}

// The window that holds each lane's `last_reach`. It is inside out if no lane looks for anybody.
static bwi_seat_box window_round(const search *s, uint32_t first_lane, uint32_t end_lane) {
    bwi_seat_box window = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    double quanta = 1 / (double)s->field->quantum;
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        const bwi_outlook *outlook = &s->agents->intents[lane]->outlook;
        if (outlook->max_neighbours == 0) continue;
        const bwi_seat *seat = &s->field->seats[s->agents->seats[lane]];
        double reach = outlook->last_reach * quanta + 1; // a tiny reach must not be lost in rounding
        window.low_x = BWI_MIN(window.low_x, seat->x - reach);
        window.low_z = BWI_MIN(window.low_z, seat->z - reach);
        window.high_x = BWI_MAX(window.high_x, seat->x + reach);
        window.high_z = BWI_MAX(window.high_z, seat->z + reach);
    }
    return window;
}

// Whether nobody outside the window can be nearer than what was found. Notes the reach for the next try or step.
static bool is_window_enough(const search *s, const bwi_seat_box *window, uint32_t first_lane, uint32_t end_lane) {
    bool is_enough = true;
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        bwi_outlook *outlook = &s->agents->intents[lane]->outlook;
        if (outlook->max_neighbours == 0) continue;
        uint32_t key = key_at(s, outlook->max_neighbours - 1, lane), next_key = key + 2 * TICKETS;
        float squared;
        memcpy(&squared, &next_key, sizeof squared);
        float needed = sqrtf(squared);

        const bwi_seat *seat = &s->field->seats[s->agents->seats[lane]];
        double across = BWI_MIN(seat->x - window->low_x, window->high_x - seat->x);
        double along = BWI_MIN(seat->z - window->low_z, window->high_z - seat->z);
        float covered = (float)BWI_MIN(across, along) * s->field->quantum;
        is_enough &= needed <= covered;
        // Where too few were found, `needed` is the whole reach, which may be far more than enough.
        float grown = 2 * covered + s->field->largest_radius + 0.01F * needed;
        outlook->last_reach = BWI_MIN(1.07F * needed, grown);
    }
    return is_enough;
}

// The end of the lanes from `first_lane` on that share a row, and so a small window.
static uint32_t end_of_run(const search *s, uint32_t first_lane) {
    uint32_t seat = s->agents->seats[first_lane];
    uint32_t left_in_row = s->field->row_starts[bwi_row_at(s->field, s->field->seats[seat].z) + 1] - seat;
    return BWI_MIN(first_lane + left_in_row, s->agents->count);
}

// Fills `found` for a group of consecutive seats. Returns each lane's max_neighbours.
static wide_int find_neighbours(search *s, uint32_t max_neighbours) {
    wide outlook[8];
    load_from_intents(s->agents, offsetof(bwi_intent, outlook), outlook);
    s->count = BWI_MAX(max_neighbours, USUAL_COUNT);
    s->y = outlook[0];
    s->half_height = outlook[1];
    s->mask = wide_bits(outlook[3]);

    wide radius = s->agents->body.radius;
    s->widest_touch =
        s->field->is_plain ? wide_zero() : wide_square(wide_add(radius, wide_all(s->field->largest_radius)));
    wide allowance = wide_max(wide_sub(s->widest_touch, wide_square(wide_add(radius, radius))), wide_all(1e-30F));
    s->worst_key = without_ticket(wide_bits(wide_add(wide_square(outlook[4]), allowance)));

    for (uint32_t rank = 0; rank < s->count; rank++) wide_int_store(s->found[rank], wide_int_load(s->agents->seats));
    for (uint32_t first = 0, end; first < s->agents->count; first = end) {
        end = end_of_run(s, first);
        bwi_seat_box window = window_round(s, first, end);
        if (window.low_x > window.high_x) continue;
        search_window(s, &window, first, end);
        while (!is_window_enough(s, &window, first, end)) {
            window = window_round(s, first, end);
            search_window(s, &window, first, end);
        }
        redeem_tickets(s, first, end);
    }
    return wide_bits(outlook[5]);
}

#endif
