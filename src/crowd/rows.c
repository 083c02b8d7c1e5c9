// Sorts the agents into rows, by two counting sorts. The cost follows the number of agents, not the area they cover.
#include "crowd/field.h"

#include "base/tasks.h"

#include <string.h>

// Coordinates in quanta stay under this, so that any difference fits 32 bits.
#define MOST_QUANTA 1073741824.0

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
    while (extent >= MOST_QUANTA * quantum) quantum *= 2;
    field->quantum = (float)quantum;

    double most_cells = (double)extremes->count * BWI_CELLS_PER_AGENT - 1, wanted = row_height(extremes);
    double height = BWI_MAX(BWI_MAX(wanted, quantum), depth / most_cells);
    field->rows_per_quantum = quantum / height;
    field->row_count = (uint32_t)(depth / height) + 1;

    double least_width = BWI_MAX(wanted / 8, width / most_cells) / quantum;
    field->column_shift = 0;
    while (field->column_shift < 30 && (double)(1U << field->column_shift) < least_width) field->column_shift++;
    return ((uint32_t)(width / quantum) >> field->column_shift) + 1;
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
    float scale = speed > 0.02F * intent->request.speed ? 1 / speed : 0;
    field->pleas[seat] =
        (bwi_plea){intent->stance, bwi_vec_times(intent->request.wish, scale), speed, intent->request.speed};
    field->outcomes[seat].findings = 0;
    atomic_store_explicit(&field->outcomes[seat].poked, false, memory_order_relaxed);
}

static bool copy_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    bwi_field *field = context;
    for (uint32_t seat = begin; seat < end; seat++) {
        const bwi_intent *soon = bwi_intent_at(field, BWI_MIN(seat + 16, field->seat_count - 1));
        BWI_PREFETCH(&soon->body);
        BWI_PREFETCH(&soon->request);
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

void bwi_seat_agents(bwi_field *field, uint32_t slot_count, const bwi_extremes *extremes, const bw_tasks *tasks) {
    uint32_t count = field->seat_count = extremes->count;
    if (count == 0) return;
    field->largest_radius = extremes->largest_radius;
    field->is_mixed = !extremes->common_layers || extremes->high_y - extremes->low_y > extremes->least_half_height ||
                      (!field->is_plain && extremes->least_radius < extremes->largest_radius);

    uint32_t column_count = lay_out(field, extremes), shift = field->column_shift;
    uint32_t *rows = field->row_starts, *columns = field->column_starts;
    memset(rows, 0, ((size_t)field->row_count + 1) * sizeof *rows);
    memset(columns, 0, ((size_t)column_count + 1) * sizeof *columns);

    bwi_seat *seats = field->seats, *spare = field->spare_seats;
    double scale = 1 / (double)field->quantum;
    for (uint32_t slot = 0, i = 0; slot < slot_count; slot++) {
        bwi_stand stand = field->stands[slot];
        if (isnan(stand.x)) continue;
        bwi_seat seat = {(int32_t)((stand.x - extremes->low_x) * scale), (int32_t)((stand.z - extremes->low_z) * scale),
                         slot};
        columns[(seat.x >> shift) + 1]++;
        rows[bwi_row_at(field, seat.z) + 1]++;
        seats[i++] = seat;
    }
    sum_counts(columns, column_count);
    sum_counts(rows, field->row_count);
    for (uint32_t i = 0; i < count; i++) spare[columns[(seats[i].x >> shift) + 1]++] = seats[i];
    for (uint32_t i = 0; i < count; i++) seats[rows[bwi_row_at(field, spare[i].z) + 1]++] = spare[i];
    bwi_parallel_for(tasks, count, 4 * BWI_BLOCK, copy_bodies, field);
}

bwi_seat_range bwi_row_seats(const bwi_field *field, uint32_t row, const bwi_seat_box *window) {
    uint32_t begin = field->row_starts[row], end = begin, size = field->row_starts[row + 1] - begin;
    if (size == 0) return (bwi_seat_range){begin, end};
    int32_t within_column = (int32_t)((1U << field->column_shift) - 1);
    int32_t low = (int32_t)BWI_MAX(window->low_x, 0.0) & ~within_column;
    int32_t high = (int32_t)BWI_MIN(window->high_x, MOST_QUANTA) | within_column;

    // Two binary searches side by side, without branches.
    const bwi_seat *seats = field->seats;
    for (; size > 1; size -= size / 2) {
        uint32_t half = size / 2;
        begin += half & -(uint32_t)(seats[begin + half - 1].x < low);
        end += half & -(uint32_t)(seats[end + half - 1].x <= high);
    }
    return (bwi_seat_range){begin + (seats[begin].x < low), end + (seats[end].x <= high)};
}
