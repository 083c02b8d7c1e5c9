// The field: all that the agents know of each other during one step, in compact records.
//
// Steering fills in an intent for each slot. The agents that are present are then sorted into rows, and a position in
// that order is a *seat*. Avoidance, contacts and giving way work seat by seat. Each reads only what an earlier stage
// wrote, so seats can be done in any order, on any thread and in any lane.
#ifndef BWI_FIELD_H
#define BWI_FIELD_H

#include "base/compiler.h"
#include "base/thread.h"
#include "crowd/vec.h"

#include <byway/crowd.h>

#include <string.h>

enum {
    BWI_MOST_WALLS = 6,  // that limit one agent's velocity
    BWI_MOST_NEAR = 10,  // neighbours that are kept for contacts and giving way
    BWI_TILE = 8,        // seats whose near neighbours are stored together; a multiple of every WIDE_LANES
    BWI_BLOCK = 256,     // slots or seats that a worker takes at once; a multiple of BWI_TILE
    BWI_BATCH = 32,      // slots or seats that go through the parts of a stage together
    BWI_MOST_HANDS = 63, // that a claim can pass through; its lowest bits count them down
};

// Contacts may close their gap in this time, at the soonest.
#define BWI_CONTACT_TIME 0.1F
// An agent asks for room from those whose gap to it is under this share of their summed radii.
#define BWI_ASKING_GAP 0.5F
// Agents that overlap by less than this share of their summed radii may rest so.
#define BWI_RESTING_OVERLAP 0.004F

enum {
    BWI_FIXED = 1,      // it will not change its velocity for others: it rests, or the host moves it
    BWI_ASKING = 2,     // it asks those in its way for room
    BWI_WALLED = 4,     // it has walls near
    BWI_SETTLED = 8,    // it is at its goal, or has been
    BWI_YIELDING = 16,  // it is giving way
    BWI_INSISTING = 32, // it asks even those beside it, and those who go its way, to step back
    BWI_URGENT = 64,    // it is getting out of an obstacle, or out of the way of one
    BWI_HOSTED = 128,   // it keeps its velocity, whatever it is asked
};

// The rest of the flags are the upper bits of a float from 0 to 1: how wary it is of an oncoming stream.
static inline uint32_t bwi_pack_wariness(float wariness) {
    uint32_t bits;
    memcpy(&bits, &wariness, sizeof bits);
    return bits & ~0xFFU;
}

// What others see of an agent. This and the next two are records for wide_load_records.
typedef struct bwi_body {
    int32_t x, z; // in quanta
    bwi_vec velocity;
    bwi_vec heading; // where it is going, as long as the share of its top speed that it wants
    float radius;
    uint32_t flags;
} bwi_body;

// Whom it looks for.
typedef struct bwi_outlook {
    float y, half_height; // two agents are on one floor if these ranges overlap
    uint32_t layers, mask;
    float reach;
    uint32_t max_neighbours;
    uint32_t wall_count;
    float last_reach; // that was enough in the step before; it speeds the search up, and never changes the result
} bwi_outlook;

// What decides whether others look for it.
typedef struct bwi_floor {
    float y, half_height;
    uint32_t layers;
} bwi_floor;

// How it chooses its velocity.
typedef struct bwi_request {
    bwi_vec wish;
    float speed, inverse_horizon;
    float margin;       // the gap that it likes to keep
    float veer;         // the tangent of the angle that it turns aside by for an oncoming agent
    float blend;        // the share of a change of velocity that it makes in this step
    float change_limit; // and the most that this may be
} bwi_request;

// What another agent asks of this one.
typedef struct bwi_demand {
    bwi_vec velocity;
    float weight; // from 0 to 1, by how near the other is
} bwi_demand;

enum {
    BWI_OVERLAPS = 1,      // it has sunk into another
    BWI_HINDERED = 2,      // one of a lower rank, who wants to go elsewhere, is in its way
    BWI_BESIDE_SHARER = 4, // one who has settled for the same goal is in its way
    BWI_IS_ASKED = 8,      // for room, by one with a better claim than its rank
};

// Its right of way.
typedef struct bwi_stance {
    uint64_t rank;
    uint64_t claim; // what it acts with: its rank, or a better one that it has inherited
} bwi_stance;

typedef struct bwi_intent {
    bwi_body body;
    bwi_stance stance;
    bwi_vec own_wish; // before any giving way
    float wall_time;  // how far ahead its walls were judged
    uint32_t seat;
    bwi_outlook outlook; // avoidance needs only the cache line that begins here
    bwi_request request;
} bwi_intent;

// What giving way and contacts need of an agent, beside its body.
typedef struct bwi_plea {
    bwi_stance stance;
    bwi_vec direction; // of its wish; zero unless it asks, and that is strong enough to ask for
    bwi_vec own_wish;
    float speed, top_speed;
} bwi_plea;

// What the step has found out for an agent.
typedef struct bwi_outcome {
    float wariness;
    uint8_t findings;
    atomic_bool poked; // it rests, and another needs it to move
} bwi_outcome;

// The velocities v with normal . v >= offset.
typedef struct bwi_half_plane {
    bwi_vec normal;
    float offset;
} bwi_half_plane;

typedef struct bwi_walls {
    bwi_half_plane lines[BWI_MOST_WALLS];
} bwi_walls;

// Where a slot's agent stands. X is NaN if nobody is there.
typedef struct bwi_stand {
    double x, z;
} bwi_stand;

typedef struct bwi_seat {
    int32_t x, z; // in quanta
    uint32_t slot;
} bwi_seat;

// What a near neighbour can be to an agent.
typedef enum bwi_meeting_kind {
    BWI_IN_ITS_WAY, // while it asks
    BWI_ASKS_IT,
    BWI_OVERLAPS_IT,
    BWI_MEETING_KINDS,
} bwi_meeting_kind;

// The nearest neighbours of BWI_TILE seats, nearest first.
typedef struct bwi_near_tile {
    uint32_t touch_counts[BWI_TILE]; // how many may be touched in this step
    uint32_t seats[BWI_MOST_NEAR][BWI_TILE];
    uint8_t meetings[BWI_MEETING_KINDS][BWI_MOST_NEAR]; // a bit for each seat
} bwi_near_tile;

// Extremes over the agents that are present, which come out the same in any order.
typedef struct bwi_extremes {
    double low_x, low_z, high_x, high_z;
    float low_y, high_y, least_half_height;
    float least_radius, largest_radius, largest_reach;
    uint32_t common_layers; // the bits that every agent has in both its layers and its mask
    uint32_t count;
} bwi_extremes;

typedef struct bwi_field {
    // By slot.
    bwi_stand *stands;
    bwi_intent *intents;
    bwi_walls *walls;

    // By seat.
    bwi_seat *seats, *spare_seats; // only until all are seated
    uint32_t *slots;
    bwi_body *bodies;
    bwi_floor *floors; // only if `is_mixed`, and until the contacts
    bwi_plea *pleas;   // only in a crowd
    bwi_outcome *outcomes;
    bwi_near_tile *near;
    bwi_vec *velocities, *spare_velocities;
    atomic_uchar *due[2]; // whether an even or an odd sweep of contacts has to look at it
    uint32_t seat_count;

    // The seats of a row are in order of their columns, x >> column_shift. A row is split into cells, x >> cell_shift,
    // which are as narrow as the columns unless that would make too many.
    uint32_t *cell_starts, *column_starts;
    uint32_t row_count, cells_in_row, column_shift, cell_shift;
    double rows_per_quantum;
    float quantum; // a power of two

    float dt, largest_radius;
    bool is_plain; // BW_AVOID_PLAIN_ORCA
    bool is_mixed; // floors, layers or sizes have a say in who is a neighbour
} bwi_field;

// There are at most this many cells, and columns, for each agent.
#define BWI_CELLS_PER_AGENT 2

// Coordinates in quanta stay under this, so that any difference fits 32 bits.
#define BWI_MOST_QUANTA (1 << 30)

// Sorts the stands of `slot_count` slots into seats, and copies each intent's body there.
void bwi_seat_agents(bwi_field *field, uint32_t slot_count, const bwi_extremes *extremes, const bw_tasks *tasks);

// A box in quanta. It may reach past the agents.
typedef struct bwi_seat_box {
    int32_t low_x, low_z, high_x, high_z;
} bwi_seat_box;

// The whole rows and columns that a box touches.
typedef struct bwi_window {
    uint32_t first_row, last_row;
    int32_t low_x, high_x;
} bwi_window;

typedef struct bwi_seat_range {
    uint32_t begin, end;
} bwi_seat_range;

// `z` must not be negative.
static inline uint32_t bwi_row_at(const bwi_field *field, int32_t z) {
    int32_t row = (int32_t)(z * field->rows_per_quantum), last = (int32_t)field->row_count - 1;
    return (uint32_t)BWI_MIN(row, last);
}

// The box must hold a seat.
static inline bwi_window bwi_window_of(const bwi_field *field, bwi_seat_box box) {
    int32_t within_column = (int32_t)((1U << field->column_shift) - 1);
    int32_t last_x = (int32_t)((field->cells_in_row << field->cell_shift) - 1);
    return (bwi_window){bwi_row_at(field, BWI_MAX(box.low_z, 0)), bwi_row_at(field, box.high_z),
                        BWI_MAX(box.low_x, 0) & ~within_column, BWI_MIN(box.high_x | within_column, last_x)};
}

// Drops the seats of a row that are in no column of the window.
bwi_seat_range bwi_narrow_seats(const bwi_field *field, bwi_seat_range range, const bwi_window *window);

static inline bwi_seat_range bwi_row_seats(const bwi_field *field, uint32_t row, const bwi_window *window) {
    const uint32_t *starts = field->cell_starts + (size_t)row * field->cells_in_row;
    bwi_seat_range range = {starts[window->low_x >> field->cell_shift],
                            starts[(window->high_x >> field->cell_shift) + 1]};
    return field->cell_shift == field->column_shift ? range : bwi_narrow_seats(field, range, window);
}

static inline bwi_vec bwi_body_offset(const bwi_field *field, const bwi_body *from, const bwi_body *to) {
    return (bwi_vec){(float)(to->x - from->x) * field->quantum, (float)(to->z - from->z) * field->quantum};
}

static inline bwi_intent *bwi_intent_at(const bwi_field *field, uint32_t seat) {
    return &field->intents[field->slots[seat]];
}

// The bytes of scratch memory that a worker needs for avoidance, if no agent has more than `max_neighbours`.
static inline size_t bwi_avoid_scratch_size(uint32_t max_neighbours) {
    return (size_t)(BWI_MAX(max_neighbours, 16) + BWI_MOST_WALLS) * 12 * BWI_TILE * sizeof(float) + 64;
}

// Chooses the velocities of one block of seats, and lists their near neighbours.
typedef void bwi_avoid_function(bwi_field *field, uint32_t begin, uint32_t end, void *scratch, uint32_t max_neighbours);
bwi_avoid_function bwi_avoid_scalar, bwi_avoid_sse2, bwi_avoid_avx2, bwi_avoid_neon, bwi_avoid_simd128;

// Corrects the chosen velocities, so that nobody walks into another or into a wall.
void bwi_resolve_contacts(bwi_field *field, const bw_tasks *tasks);

#endif
