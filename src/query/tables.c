// The tables of the built-in queries that need no state but the working memory.
#include "path/query.h"

#include "base/error.h"

#include <byway/best_vertex.h>
#include <byway/request.h>

#include <stdio.h>

static bool is_on_graph(const bw_path_end *end) {
    return end->vertex.generation || end->link.generation;
}

static const bw_path *advance_path(const bw_request_job *job, bw_query *query, uint32_t *work) {
    if (job->slice == 0) bw_begin_path(query, job->start, job->goal, job->def);
    return bw_advance_path(query, work);
}

static bool destination_of_path(const bw_request_job *job, bw_vec3 *point) {
    *point = job->goal;
    return !is_on_graph(&job->def->goal);
}

// By the ends as they were given, before they are snapped.
static bool bounds_of_path(const bw_request_job *job, bw_request_bounds *bounds) {
    const bw_path_def *def = job->def;
    bw_vec3 a = job->start, b;
    if (!isfinite(def->search_margin) || is_on_graph(&def->start) || !destination_of_path(job, &b)) return false;
    double length = bwi_length(b.x - a.x, b.z - a.z);
    double x = def->search_margin * (length > 0 ? (b.x - a.x) / length : 1);
    double z = def->search_margin * (length > 0 ? (b.z - a.z) / length : 0);
    *bounds = (bw_request_bounds){{{a.x - x + z, a.y, a.z - z - x},
                                   {a.x - x - z, a.y, a.z - z + x},
                                   {b.x + x - z, b.y, b.z + z + x},
                                   {b.x + x + z, b.y, b.z + z - x}},
                                  0};
    return true;
}

static const char *searching(const bw_request_job *job) {
    (void)job;
    return "searching";
}

static void describe_path(const bw_request_job *job, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "the %s path to a goal", job->def->traversal ? "cheapest" : "shortest");
}

const bw_request_table *bw_path_table(void) {
    static const bw_request_table table = {.size = sizeof table,
                                           .type = BW_REQUEST_PATH,
                                           .advance = advance_path,
                                           .destination = destination_of_path,
                                           .bounds = bounds_of_path,
                                           .status = searching,
                                           .describe = describe_path};
    return &table;
}

static const bw_path *advance_nearest(const bw_request_job *job, bw_query *query, uint32_t *work) {
    if (job->slice == 0) bwi_begin_choice(query, job->start, job->points, job->point_count, job->def);
    return bwi_advance_choice(query, job->points, job->point_count, work);
}

static void describe_nearest(const bw_request_job *job, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "the path to the nearest of %u goals", job->point_count);
}

const bw_request_table *bw_nearest_table(void) {
    static const bw_request_table table = {.size = sizeof table,
                                           .type = BW_REQUEST_NEAREST,
                                           .advance = advance_nearest,
                                           .status = searching,
                                           .describe = describe_nearest};
    return &table;
}

static const bw_path *advance_polyline(const bw_request_job *job, bw_query *query, uint32_t *work) {
    if (job->slice == 0) bwi_begin_polyline(query, job->points, job->point_count, job->def);
    return bwi_advance_polyline(query, job->points, job->point_count, work);
}

static bool destination_of_polyline(const bw_request_job *job, bw_vec3 *point) {
    if (job->point_count) *point = job->points[job->point_count - 1];
    return job->point_count > 0;
}

static const char *walking(const bw_request_job *job) {
    (void)job;
    return "walking";
}

static void describe_polyline(const bw_request_job *job, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "a polyline of %u points", job->point_count);
}

const bw_request_table *bw_polyline_table(void) {
    static const bw_request_table table = {.size = sizeof table,
                                           .type = BW_REQUEST_POLYLINE,
                                           .advance = advance_polyline,
                                           .destination = destination_of_polyline,
                                           .status = walking,
                                           .describe = describe_polyline};
    return &table;
}

static const bw_path *advance_best_vertex(const bw_request_job *job, bw_query *query, uint32_t *work) {
    if (job->slice == 0) bwi_begin_best_vertex(query, job->start, job->user, job->def);
    return bwi_advance_best_vertex(query, work);
}

static bool bounds_of_best_vertex(const bw_request_job *job, bw_request_bounds *bounds) {
    bw_best_vertex_def def = bw_default_best_vertex_def();
    if (bwi_read_def(&def, sizeof def, job->user, "bw_best_vertex_def", NULL)) return false;
    *bounds = (bw_request_bounds){{job->start, job->start, job->start, job->start}, def.radius};
    return isfinite(def.radius) && !is_on_graph(&job->def->start);
}

static void describe_best_vertex(const bw_request_job *job, char *text, size_t capacity) {
    (void)job;
    (void)snprintf(text, capacity, "the path to the best vertex of the graph");
}

const bw_request_table *bw_best_vertex_table(void) {
    static const bw_request_table table = {.size = sizeof table,
                                           .type = BW_REQUEST_BEST_VERTEX,
                                           .advance = advance_best_vertex,
                                           .bounds = bounds_of_best_vertex,
                                           .status = searching,
                                           .describe = describe_best_vertex};
    return &table;
}
