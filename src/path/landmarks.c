#include "path/landmarks.h"

#include "base/sort.h"
#include "base/tasks.h"
#include "path/search.h"

// On a smaller island a search ends about as soon as it has worked out its bounds.
enum {
    FEWEST_ZONES = 256
};

typedef struct survey {
    const bw_mesh *mesh;
    bwi_landmarks *landmarks;
    uint32_t (*chosen)[BWI_LANDMARK_COUNT]; // vertices, for each island that gets landmarks
    uint32_t island_count;                  // of those
    float *walked; // for each vertex, how far the nearest landmark so far is, along the zones' edges
    bwi_heap heap;
    bwi_search *searches; // for each worker
} survey;

// Lowers `walked` for a new landmark (Dijkstra, 1959). Walking along edges is rough, but good enough for choosing.
static bool walk_from(survey *s, uint32_t source) {
    const bw_mesh *mesh = s->mesh;
    s->walked[source] = 0;
    if (!bwi_heap_push(&mesh->allocator, &s->heap, bwi_key(bwi_float_rank(0), source))) return false;
    while (s->heap.count) {
        uint64_t key = bwi_heap_pop(&s->heap);
        float here = s->walked[(uint32_t)key];
        if (key >> 32 != bwi_float_rank(here)) continue;
        const bwi_vertex *vertex = &mesh->vertices[(uint32_t)key];
        uint32_t edge = vertex->edge;
        do {
            uint32_t ends[] = {mesh->edges[edge].next, bwi_previous_edge(mesh, edge)};
            for (int i = 0; i < 2; i++) {
                const bwi_edge *end = &mesh->edges[ends[i]];
                float there = here + (float)bwi_distance(vertex->at, end->from);
                if (there >= s->walked[end->vertex]) continue;
                s->walked[end->vertex] = there;
                if (!bwi_heap_push(&mesh->allocator, &s->heap, bwi_key(bwi_float_rank(there), end->vertex)))
                    return false;
            }
            edge = bwi_turn_left(mesh, edge);
        } while (edge != BW_NONE && edge != vertex->edge);
    }
    return true;
}

static uint32_t furthest_vertex(const survey *s, const uint32_t *vertices, uint32_t count) {
    uint32_t furthest = vertices[0];
    for (uint32_t i = 1; i < count; i++)
        furthest = s->walked[vertices[i]] > s->walked[furthest] ? vertices[i] : furthest;
    return furthest;
}

// Each landmark is the vertex furthest from those before it. `vertices` is scratch.
static bool choose_landmarks(survey *s, uint32_t island, uint32_t *vertices) {
    const bw_mesh *mesh = s->mesh;
    uint32_t count = 0, *chosen = s->chosen[s->island_count++];
    for (uint32_t i = mesh->island_starts[island]; i < mesh->island_starts[island + 1]; i++) {
        const bwi_zone *zone = &mesh->zones[mesh->ordered_zones[i]];
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            if (mesh->vertices[mesh->edges[e].vertex].edge == e) vertices[count++] = mesh->edges[e].vertex;
        }
    }
    uint32_t furthest = count ? vertices[0] : 0;
    for (int k = -1; k < BWI_LANDMARK_COUNT - 1; k++) { // the first walk only finds the island's rim
        for (uint32_t i = 0; k <= 0 && i < count; i++) s->walked[vertices[i]] = INFINITY;
        if (!walk_from(s, furthest)) return false;
        chosen[k + 1] = furthest = furthest_vertex(s, vertices, count);
        // No two vertices are further apart than twice the way from any one to the furthest.
        if (k < 0) s->landmarks->quanta[island] = 2.02 * s->walked[furthest] / INT16_MAX;
    }
    return true;
}

static bool measure_landmark(void *context, uint32_t job, uint32_t end, uint32_t worker) {
    (void)end;
    const survey *s = context;
    const bw_mesh *mesh = s->mesh;
    bwi_search *search = &s->searches[worker];
    if (!search->mesh && !bwi_search_init(search, mesh, &mesh->allocator)) return false;
    uint32_t k = job % BWI_LANDMARK_COUNT, landmark = s->chosen[job / BWI_LANDMARK_COUNT][k];
    uint32_t zone = mesh->edges[mesh->vertices[landmark].edge].zone;
    bwi_search_clear(search);
    bwi_search_start(search, (bwi_place){mesh->vertices[landmark].at, zone});
    if (!bwi_search_finish(search)) return false;

    double quantum = s->landmarks->quanta[mesh->zones[zone].island];
    for (uint32_t i = 0; i < search->reached.count; i++) {
        uint32_t vertex = search->reached.items[i];
        double quanta = vertex == landmark ? 0 : search->lengths[vertex] / quantum;
        s->landmarks->rows[vertex].distances[k] = (int16_t)BWI_MIN(quanta, INT16_MAX);
    }
    return true;
}

static bool is_large(const bw_mesh *mesh, uint32_t island) {
    return mesh->island_starts[island + 1] - mesh->island_starts[island] >= FEWEST_ZONES;
}

static bool survey_islands(const bw_mesh *mesh, const bw_tasks *tasks, uint32_t large_count, bwi_landmarks *landmarks) {
    bwi_arena arena = {.allocator = mesh->allocator};
    survey s = {.mesh = mesh, .landmarks = landmarks};
    s.chosen = bwi_arena_take(&arena, large_count, sizeof *s.chosen);
    s.walked = BWI_TAKE(&arena, float, mesh->vertex_count);
    s.searches = BWI_TAKE_ZEROED(&arena, bwi_search, bwi_worker_count(tasks));
    uint32_t *vertices = BWI_TAKE(&arena, uint32_t, mesh->vertex_count);
    bool done = !arena.failed;
    for (uint32_t island = 0; done && island < mesh->info.island_count; island++) {
        done = !is_large(mesh, island) || choose_landmarks(&s, island, vertices);
    }
    done = done && bwi_parallel_for(tasks, large_count * BWI_LANDMARK_COUNT, 1, measure_landmark, &s);
    for (uint32_t i = 0; s.searches && i < bwi_worker_count(tasks); i++) bwi_search_release(&s.searches[i]);
    bwi_release(&mesh->allocator, s.heap.items);
    bwi_arena_release(&arena);
    return done;
}

static bwi_landmarks *make_landmarks(const bw_mesh *mesh, const bw_tasks *tasks) {
    uint32_t large_count = 0;
    for (uint32_t island = 0; island < mesh->info.island_count; island++) large_count += is_large(mesh, island);
    size_t row_size = sizeof(bwi_landmark_row),
           head_size = sizeof(bwi_landmarks) + mesh->info.island_count * sizeof(double);
    size_t row_count = large_count ? mesh->vertex_count : 0;
    bwi_landmarks *landmarks = bwi_allocate_zeroed(&mesh->allocator, head_size / row_size + 2 + row_count, row_size);
    if (!landmarks) return NULL;
    landmarks->quanta = (double *)(landmarks + 1);
    unsigned char *rows = (unsigned char *)landmarks + head_size;
    landmarks->rows = (void *)(rows + row_size - (uintptr_t)rows % row_size); // so that none straddles two cache lines
    if (large_count == 0 || survey_islands(mesh, tasks, large_count, landmarks)) return landmarks;
    bwi_release(&mesh->allocator, landmarks);
    return NULL;
}

const bwi_landmarks *bwi_landmarks_of(const bw_mesh *mesh, const bw_tasks *tasks) {
    bwi_mesh_aids *aids = mesh->aids;
    bwi_lock(&aids->lock);
    if (!atomic_load(&aids->landmarks)) {
        // While it waits for tasks, a host may run other jobs on this thread, and one of them may come here too.
        bool waits = bwi_worker_count(tasks) > 1;
        if (waits) bwi_unlock(&aids->lock);
        bwi_landmarks *made = make_landmarks(mesh->base, tasks);
        if (waits) bwi_lock(&aids->lock);
        if (atomic_load(&aids->landmarks)) {
            bwi_release(&mesh->allocator, made);
        } else {
            atomic_store(&aids->landmarks, made);
        }
    }
    const bwi_landmarks *landmarks = atomic_load(&aids->landmarks);
    bwi_unlock(&aids->lock);
    return landmarks;
}
