#include "debug/frame.h"

#include "base/scalar.h"

#include <float.h>

enum {
    HAS_DESTINATION = 1,
    HAS_BOUNDS = 2,
    POINT_BYTES = 3 * 4,
};

// What a custom query gives may be anything, and must not spoil the frame: NaN becomes the lowest float.
static void move_float(bwi_frame_file *f, double *value, double origin) {
    double offset = *value - origin;
    float narrow = offset > -FLT_MAX ? (float)BWI_MIN(offset, FLT_MAX) : -FLT_MAX;
    BWI_MOVE(&f->file, narrow);
    f->is_unsound |= !isfinite(narrow);
    if (!f->file.writer) *value = origin + narrow;
}

static void move_point(bwi_frame_file *f, bw_vec3 *point) {
    move_float(f, &point->x, f->origin.x);
    move_float(f, &point->y, f->origin.y);
    move_float(f, &point->z, f->origin.z);
}

static void move_direction(bwi_frame_file *f, bw_vec3 *direction) {
    move_float(f, &direction->x, 0);
    move_float(f, &direction->z, 0);
}

static void move_text(bwi_frame_file *f, const char **text) {
    if (f->file.writer) {
        bwi_put_bytes(f->file.writer, *text, strlen(*text) + 1);
        return;
    }
    const char *end = memchr(f->file.at, 0, f->file.left);
    f->file.ran_out |= !end;
    if (!end) return;
    *text = f->file.at;
    f->file.left -= (size_t)(end + 1 - f->file.at);
    f->file.at = end + 1;
}

void bwi_move_time(bwi_frame_file *f, double *time) {
    BWI_MOVE(&f->file, *time);
    BWI_MOVE(&f->file, f->origin.x);
    BWI_MOVE(&f->file, f->origin.y);
    BWI_MOVE(&f->file, f->origin.z);
    f->is_unsound |= !isfinite(*time) || !bwi_is_finite(f->origin);
}

static void move_points(bwi_frame_file *f, bw_recorded_query *query) {
    BWI_MOVE(&f->file, query->point_count);
    for (uint32_t i = 0; f->file.writer && i < query->point_count; i++) {
        bw_vec3 point = query->points[i];
        move_point(f, &point);
    }
    if (f->file.writer) return;
    f->file.ran_out |= query->point_count > f->file.left / POINT_BYTES;
    bw_vec3 *points = f->file.ran_out ? NULL : BWI_TAKE_ZEROED(f->arena, bw_vec3, query->point_count);
    for (uint32_t i = 0; points && i < query->point_count; i++) move_point(f, &points[i]);
    query->points = points;
}

void bwi_move_query(bwi_frame_file *f, bw_recorded_query *query) {
    uint32_t flags = (query->has_destination ? HAS_DESTINATION : 0U) | (query->has_bounds ? HAS_BOUNDS : 0U);
    BWI_MOVE(&f->file, query->type);
    BWI_MOVE(&f->file, flags);
    query->has_destination = flags & HAS_DESTINATION;
    query->has_bounds = flags & HAS_BOUNDS;
    if (query->has_destination) move_point(f, &query->destination);
    for (int i = 0; query->has_bounds && i < 4; i++) move_point(f, &query->bounds.corners[i]);
    if (query->has_bounds) move_float(f, &query->bounds.radius, 0);
    move_text(f, &query->status);
    move_text(f, &query->description);
    move_points(f, query);
}

void bwi_move_agent(bwi_frame_file *f, bw_recorded_agent *agent) {
    uint32_t state = agent->state, has_query = agent->query != NULL;
    BWI_MOVE(&f->file, agent->id.index);
    BWI_MOVE(&f->file, agent->id.generation);
    BWI_MOVE(&f->file, state);
    agent->state = state <= BW_AGENT_STRANDED ? (bw_agent_state)state : BW_AGENT_NONE;
    move_float(f, &agent->radius, 0);
    move_point(f, &agent->position);
    move_direction(f, &agent->velocity);
    move_direction(f, &agent->facing);
    BWI_MOVE(&f->file, has_query);
    if (!has_query) return;
    bw_recorded_query query = agent->query ? *agent->query : (bw_recorded_query){0};
    bwi_move_query(f, &query);
    bw_recorded_query *kept = f->file.writer ? NULL : BWI_TAKE(f->arena, bw_recorded_query, 1);
    if (kept) *kept = query;
    agent->query = kept;
}
