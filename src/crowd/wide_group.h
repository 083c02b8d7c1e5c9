// A group: WIDE_LANES agents, one in each lane, and their records field by field.
#ifndef BWI_WIDE_GROUP_H
#define BWI_WIDE_GROUP_H

#include "base/wide.h"
#include "crowd/field.h"

typedef struct wide_body {
    wide_int x, z;
    wide_vec velocity, heading;
    wide radius;
    wide_int flags;
} wide_body;

typedef struct wide_request {
    wide_vec wish;
    wide speed, inverse_horizon, margin, veer, blend, change_limit;
} wide_request;

typedef struct group {
    uint32_t seats[WIDE_LANES];
    bwi_intent *intents[WIDE_LANES];
    uint32_t count; // the lanes after these repeat the first agent
    wide_body body;
} group;

BWI_INLINE wide_body load_bodies(const bwi_field *field, const uint32_t seats[WIDE_LANES]) {
    const void *records[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++) records[lane] = &field->bodies[seats[lane]];
    wide f[8];
    wide_load_records(records, f);
    return (wide_body){wide_bits(f[0]), wide_bits(f[1]), {f[2], f[3]}, {f[4], f[5]}, f[6], wide_bits(f[7])};
}

// In which the seats ask for room.
BWI_INLINE wide_vec load_directions(const bwi_field *field, const uint32_t seats[WIDE_LANES]) {
    const void *records[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++) records[lane] = &field->pleas[seats[lane]];
    wide f[8];
    wide_load_records(records, f);
    return (wide_vec){f[offsetof(bwi_plea, direction) / 4], f[offsetof(bwi_plea, direction) / 4 + 1]};
}

// The record that lies `offset` bytes into each intent.
BWI_INLINE void load_from_intents(const group *agents, size_t offset, wide fields[8]) {
    const void *records[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++) records[lane] = (const char *)agents->intents[lane] + offset;
    wide_load_records(records, fields);
}

BWI_INLINE wide_request load_requests(const group *agents) {
    wide f[8];
    load_from_intents(agents, offsetof(bwi_intent, request), f);
    return (wide_request){{f[0], f[1]}, f[2], f[3], f[4], f[5], f[6], f[7]};
}

// Completes a group whose first `count` seats are set.
BWI_INLINE void load_group(const bwi_field *field, group *agents) {
    for (uint32_t lane = agents->count; lane < WIDE_LANES; lane++) agents->seats[lane] = agents->seats[0];
    for (int lane = 0; lane < WIDE_LANES; lane++) agents->intents[lane] = bwi_intent_at(field, agents->seats[lane]);
    agents->body = load_bodies(field, agents->seats);
}

BWI_INLINE wide_vec offset_to(const bwi_field *field, const wide_body *from, wide_int x, wide_int z) {
    wide_vec quanta = {wide_from_signed(wide_int_sub(x, from->x)), wide_from_signed(wide_int_sub(z, from->z))};
    return wide_times(quanta, wide_all(field->quantum));
}

#endif
