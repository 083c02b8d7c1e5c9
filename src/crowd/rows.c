// Sorts the agents into rows, by one or two counting sorts. The cost follows the number of agents, not the area they
// cover.
#include "crowd/field.h"

#include "base/tasks.h"

#include <string.h>

// Rows suit the search when they are about as high as the tenth neighbour is far.
static double row_height(const bwi_extremes *extremes) {
    double area = (extremes->high_x - extremes->low_x) * (extremes->high_z - extremes->low_z);
    double height = 2.2 * sqrt(area / extremes->count);
    return BWI_CLAMP(height, 0.1 * extremes->largest_reach, 0.7 * extremes->largest_reach);
}

// Returns the number of columns.
static uint32_t lay_out(bwi_field *field, const bwi_extremes *extremes) {
    double width = extremes->high_x - extremes->low_x, depth = extremes->high_z - extremes->low_z;
    double extent = BWI_MAX(width, depth) + extremes->largest_radius, quantum = 0x1p-40;
    while (extent >= BWI_MOST_QUANTA * quantum) quantum *= 2;
    field->quantum = (float)quantum;

    double most_cells = (double)extremes->count * BWI_CELLS_PER_AGENT - 1, wanted = row_height(extremes);
    double height = BWI_MAX(BWI_MAX(wanted, quantum), depth / most_cells);
    field->rows_per_quantum = quantum / height;
    field->row_count = (uint32_t)(depth / height) + 1;

    double least_width = BWI_MAX(wanted / 8, width / most_cells) / quantum;
    field->column_shift = 0;
    while (field->column_shift < 30 && (double)(1U << field->column_shift) < least_width) field->column_shift++;

    uint32_t last_x = (uint32_t)(width / quantum),
             most_in_row = extremes->count * BWI_CELLS_PER_AGENT / field->row_count;
    field->cell_shift = field->column_shift;
    while (last_x >> field->cell_shift >= most_in_row) field->cell_shift++;
    field->cells_in_row = (last_x >> field->cell_shift) + 1;
    return (last_x >> field->column_shift) + 1;
}

// Turns counts into starts, moved up by one place: handing out the seats then leaves each at its own.
static void sum_counts(uint32_t *starts, uint32_t count) {
    uint32_t sum = 0;
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t here = starts[i];
        starts[i] = sum;
        sum += here;
    }
}

static void write_plea(bwi_field *field, uint32_t seat, const bwi_intent *intent) {
    float speed = bwi_vec_length(intent->request.wish);
    bool asks = (speed > 0.02F * intent->request.speed) & ((intent->body.flags & BWI_ASKING) != 0);
    bwi_vec direction = bwi_vec_times(intent->request.wish, (float)asks / (speed + 1e-30F));
    field->pleas[seat] = (bwi_plea){intent->stance, direction, intent->own_wish, speed, intent->request.speed};
    atomic_store_explicit(&field->outcomes[seat].poked, false, memory_order_relaxed);
}

static bool copy_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bwi_field *field = context;
    for (uint32_t seat = begin; seat < end; seat++) {
        const bwi_intent *soon = &field->intents[field->seats[BWI_MIN(seat + 16, field->seat_count - 1)].slot];
        BWI_PREFETCH(&soon->body);
        BWI_PREFETCH(&soon->outlook);
        field->slots[seat] = field->seats[seat].slot;
        bwi_intent *intent = bwi_intent_at(field, seat);
        intent->seat = seat;
        field->bodies[seat] = intent->body;
        field->bodies[seat].x = field->seats[seat].x;
        field->bodies[seat].z = field->seats[seat].z;
        if (field->is_mixed)
            field->floors[seat] = (bwi_floor){intent->outlook.y, intent->outlook.half_height, intent->outlook.layers};
        if (!field->is_plain) write_plea(field, seat, intent);
    }
    return true;
}

static uint32_t cell_of(const bwi_field *field, bwi_seat seat) {
    return bwi_row_at(field, seat.z) * field->cells_in_row + (uint32_t)(seat.x >> field->cell_shift);
}

static void sort_into_columns(const bwi_field *field, uint32_t column_count) {
    uint32_t *starts = field->column_starts, shift = field->column_shift, count = field->seat_count;
    const bwi_seat *from = field->seats;
    memset(starts, 0, ((size_t)column_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[(from[i].x >> shift) + 1]++;
    sum_counts(starts, column_count);
    for (uint32_t i = 0; i < count; i++) field->spare_seats[starts[(from[i].x >> shift) + 1]++] = from[i];
}

static void sort_into_seats(bwi_field field, uint32_t slot_count, const bwi_extremes *extremes, uint32_t column_count) {
    uint32_t *starts = field.cell_starts, cell_count = field.row_count * field.cells_in_row;
    memset(starts, 0, ((size_t)cell_count + 1) * sizeof *starts);
    bool has_wide_cells = field.cell_shift != field.column_shift;
    bwi_seat *unsorted = has_wide_cells ? field.seats : field.spare_seats;
    double scale = 1 / (double)field.quantum;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        bwi_stand stand = field.stands[slot];
        if (isnan(stand.x)) continue;
        bwi_seat seat = {(int32_t)((stand.x - extremes->low_x) * scale), (int32_t)((stand.z - extremes->low_z) * scale),
                         slot};
        starts[cell_of(&field, seat) + 1]++;
        *unsorted++ = seat;
    }
    if (has_wide_cells) sort_into_columns(&field, column_count);
    sum_counts(starts, cell_count);
    for (const bwi_seat *seat = field.spare_seats; seat < field.spare_seats + field.seat_count; seat++)
        field.seats[starts[cell_of(&field, *seat) + 1]++] = *seat;
}

void bwi_seat_agents(bwi_field *field, uint32_t slot_count, const bwi_extremes *extremes, const bw_tasks *tasks) {
    field->seat_count = extremes->count;
    if (field->seat_count == 0) return;
    field->largest_radius = extremes->largest_radius;
    field->is_mixed = !extremes->common_layers || extremes->high_y - extremes->low_y > extremes->least_half_height ||
                      (!field->is_plain && extremes->least_radius < extremes->largest_radius);
    uint32_t column_count = lay_out(field, extremes);
    sort_into_seats(*field, slot_count, extremes, column_count); // a copy, which no store can change
    bwi_parallel_for(tasks, field->seat_count, 4 * BWI_BLOCK, copy_bodies, field);
}

// Two binary searches side by side, without branches.
bwi_seat_range bwi_narrow_seats(const bwi_field *field, bwi_seat_range range, const bwi_window *window) {
    uint32_t begin = range.begin, end = begin, size = range.end - begin;
    if (size == 0) return range;
    const bwi_body *bodies = field->bodies;
    int32_t low = window->low_x, high = window->high_x;
    for (; size > 1; size -= size / 2) {
        uint32_t half = size / 2;
        begin += half & -(uint32_t)(bodies[begin + half - 1].x < low);
        end += half & -(uint32_t)(bodies[end + half - 1].x <= high);
    }
    return (bwi_seat_range){begin + (bodies[begin].x < low), end + (bodies[end].x <= high)};
}
