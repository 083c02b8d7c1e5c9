// Contacts: keeps agents from sinking into each other where avoidance and their inertia fall short.
//
// Two neighbours may close the gap between them no faster than within BWI_CONTACT_TIME. Each sweep takes the excess
// off, half from each, reading one buffer of velocities and writing the other (Jacobi's method). Only the seats that
// changed, and those they press on, are due in the next sweep.
#include "crowd/field.h"

#include "base/tasks.h"

#include <string.h>

enum {
    MOST_SWEEPS = 48,   // an even number
    FEW_CHANGES = 16,   // after these, a sweep is over sooner than workers are woken
    USUAL_CONTACTS = 4, // of one agent
    SWEEP_BLOCK = 4 * BWI_BLOCK,
};

_Static_assert(sizeof(atomic_uchar) == 1, "marks are read and written eight at a time");

// An excess under this share of the top speed is let pass.
#define TOLERANCE 0.01F

typedef struct sweep {
    const bwi_field *field;
    const bwi_vec *before;
    bwi_vec *after;
    atomic_uchar *due, *due_next;
    float rate; // the inverse of the time in which a gap may close
    atomic_uint changed_count;
} sweep;

static void make_due(sweep *s, uint32_t seat) {
    atomic_store_explicit(&s->due_next[seat], 1, memory_order_relaxed);
}

// Slides along the walls that would be reached in this step, and slows down if they form a corner.
static bwi_vec keep_to_walls(const bwi_field *field, uint32_t seat, bwi_vec velocity) {
    const bwi_intent *intent = bwi_intent_at(field, seat);
    const bwi_half_plane *lines = field->walls[field->slots[seat]].lines;
    float steps = intent->wall_time / field->dt, share = 1;
    for (uint32_t i = 0; i < intent->outlook.wall_count; i++) {
        float excess = lines[i].offset * steps - bwi_vec_dot(lines[i].normal, velocity);
        if (excess > 0) velocity = bwi_vec_along(velocity, lines[i].normal, excess);
    }
    for (uint32_t i = 0; i + 1 < intent->outlook.wall_count; i++) {
        float away = bwi_vec_dot(lines[i].normal, velocity), least = lines[i].offset * steps;
        if (away < least - 1e-5F * intent->request.speed) share = BWI_MIN(share, least / away);
    }
    return bwi_vec_times(velocity, share);
}

// Two who may touch.
typedef struct contact {
    uint32_t seat, other;
    float excess; // of the speed at which they close in, times their distance
    float distance;
} contact;

// Lists the contacts of the seats, each one's together. Returns how many there are.
static uint32_t list_contacts(const sweep *s, const uint32_t *seats, uint32_t seat_count, contact *contacts) {
    const bwi_near_tile *near = s->field->near;
    uint32_t count = 0;
    for (const uint32_t *seat = seats; seat < seats + seat_count; seat++) {
        const bwi_near_tile *tile = &near[*seat / BWI_TILE];
        uint32_t column = *seat % BWI_TILE, touch_count = tile->touch_counts[column];
        // Writing the usual few, whether they count or not, spares a branch.
        for (uint32_t rank = 0; rank < USUAL_CONTACTS || rank < touch_count; rank++) {
            contacts[count + rank].seat = *seat;
            contacts[count + rank].other = tile->seats[rank][column];
        }
        count += s->field->bodies[*seat].flags & BWI_FIXED ? 0 : touch_count;
    }
    return count;
}

// Keeps those that press, and returns how many there are.
static uint32_t keep_pressing(const sweep *s, contact *contacts, uint32_t count) {
    const bwi_field *field = s->field;
    for (contact *c = contacts; c < contacts + count; c++) {
        const bwi_body *body = &field->bodies[c->seat], *other = &field->bodies[c->other];
        bwi_vec offset = bwi_body_offset(field, body, other);
        float distance = bwi_vec_length(offset), gap = distance - body->radius - other->radius;
        float closing = bwi_vec_dot(bwi_vec_minus(s->before[c->seat], s->before[c->other]), offset);
        c->excess = closing - gap * s->rate * distance;
        c->distance = distance;
    }
    uint32_t kept = 0;
    for (const contact *c = contacts; c < contacts + count; c++) {
        bool presses = c->excess > TOLERANCE * field->pleas[c->seat].top_speed * c->distance;
        contacts[kept] = *c;
        kept += presses;
    }
    return kept;
}

// Adds the pushes to the velocities.
static void push_apart(sweep *s, const contact *contacts, uint32_t count) {
    const bwi_field *field = s->field;
    for (const contact *c = contacts, *end = contacts + count; c < end;) {
        uint32_t seat = c->seat;
        bwi_vec push = {0, 0};
        float shares = 0;
        for (; c < end && c->seat == seat; c++) {
            const bwi_body *other = &field->bodies[c->other];
            float share = other->flags & BWI_FIXED ? 1 : 0.5F;
            bwi_vec offset = bwi_body_offset(field, &field->bodies[seat], other);
            push = bwi_vec_along(push, offset, -share * c->excess / (c->distance * c->distance));
            shares += share;
            make_due(s, c->other);
        }
        // Many pushes at once would overshoot.
        if (shares > 1) push = bwi_vec_times(push, 1 / shares);
        s->after[seat] = bwi_vec_capped(bwi_vec_plus(s->before[seat], push), field->pleas[seat].top_speed);
    }
}

// Each loop is short and has few branches, so that the processor can work ahead. Returns how many velocities change.
static uint32_t correct_seats(sweep *s, const uint32_t *seats, uint32_t count) {
    const bwi_field *field = s->field;
    uint32_t walled[BWI_BATCH], walled_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        atomic_store_explicit(&s->due[seats[i]], 0, memory_order_relaxed);
        s->after[seats[i]] = s->before[seats[i]];
        walled[walled_count] = seats[i];
        walled_count += !!(field->bodies[seats[i]].flags & BWI_WALLED);
    }
    for (uint32_t i = 0; i < walled_count; i++) {
        BWI_PREFETCH(bwi_intent_at(field, walled[i]));
        BWI_PREFETCH(&bwi_intent_at(field, walled[i])->outlook);
        BWI_PREFETCH(&field->walls[field->slots[walled[i]]]);
    }
    contact contacts[BWI_BATCH * BWI_MOST_NEAR];
    push_apart(s, contacts, keep_pressing(s, contacts, list_contacts(s, seats, count, contacts)));
    for (uint32_t i = 0; i < walled_count; i++)
        s->after[walled[i]] = keep_to_walls(field, walled[i], s->after[walled[i]]);

    uint32_t changed[BWI_BATCH] = {0}, changed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        bwi_vec before = s->before[seats[i]], after = s->after[seats[i]];
        changed[changed_count] = seats[i];
        changed_count += fabsf(after.x - before.x) + fabsf(after.z - before.z) > 0;
    }
    for (uint32_t i = 0; i < changed_count; i++) make_due(s, changed[i]);
    return changed_count;
}

// Lists the seats that are due: first each run of eight that has any, and then those. It needs no branches, which would
// often be mispredicted.
static uint32_t list_due(const atomic_uchar *due, uint32_t begin, uint32_t end, uint32_t seats[SWEEP_BLOCK]) {
    uint32_t runs[SWEEP_BLOCK / 8], run_count = 0, count = 0;
    for (uint32_t seat = begin; seat < end; seat += 8) {
        uint64_t eight;
        memcpy(&eight, due + seat, sizeof eight);
        runs[run_count] = seat;
        run_count += eight != 0;
    }
    for (uint32_t i = 0; i < run_count; i++) {
        uint8_t eight[8];
        memcpy(eight, due + runs[i], sizeof eight);
        for (uint32_t k = 0; k < 8; k++) {
            seats[count] = runs[i] + k;
            count += eight[k];
        }
    }
    return count;
}

static bool sweep_block(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    sweep *s = context;
    uint32_t changed_count = 0;
    uint32_t seats[SWEEP_BLOCK], count = list_due(s->due, begin, end, seats);
    for (uint32_t first = 0; first < count; first += BWI_BATCH)
        changed_count += correct_seats(s, seats + first, BWI_MIN(count - first, BWI_BATCH));
    if (changed_count) atomic_fetch_add(&s->changed_count, changed_count);
    return true;
}

static bool mark_block(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bwi_field *field = context;
    memcpy(field->spare_velocities + begin, field->velocities + begin, (end - begin) * sizeof(bwi_vec));
    uint8_t due[SWEEP_BLOCK] = {0};
    for (uint32_t seat = begin; seat < end; seat++) {
        uint32_t count = field->near[seat / BWI_TILE].touch_counts[seat % BWI_TILE];
        due[seat - begin] = (count | (field->bodies[seat].flags & BWI_WALLED)) != 0;
    }
    size_t size = (end - begin + 7) / 8 * 8; // the arrays end with a whole cache line
    memcpy(field->due[0] + begin, due, size);
    memset(field->due[1] + begin, 0, size);
    return true;
}

void bwi_resolve_contacts(bwi_field *field, const bw_tasks *tasks) {
    bwi_parallel_for(tasks, field->seat_count, SWEEP_BLOCK, mark_block, field);
    float rate = 1 / BWI_MAX(field->dt, BWI_CONTACT_TIME);
    static const bw_tasks alone = {0};
    // The result is in the first buffer after an even number of sweeps, and in both after one that has changed nothing.
    bwi_vec *buffers[] = {field->velocities, field->spare_velocities};
    for (int i = 0; i < MOST_SWEEPS; i++) {
        bwi_vec *before = buffers[i % 2], *after = buffers[1 - i % 2];
        sweep s = {field, before, after, field->due[i % 2], field->due[1 - i % 2], rate, 0};
        bwi_parallel_for(tasks, field->seat_count, SWEEP_BLOCK, sweep_block, &s);
        uint32_t changed_count = atomic_load(&s.changed_count);
        if (changed_count == 0) break;
        if (changed_count < FEW_CHANGES) tasks = &alone;
    }
}
