// Exactly shortest paths, over ground and links. "Shortest" is measured in plan view.
#ifndef BYWAY_PATH_H
#define BYWAY_PATH_H

#include "graph.h"
#include "mesh.h"
#include "traverse.h"

// Scratch memory for searching one mesh. Use one for each thread. It grows as needed and never shrinks, so once warm
// it allocates nothing. It follows the mesh's commits, and must be destroyed before the mesh.
typedef struct bw_query bw_query;

typedef struct bw_query_def {
    size_t size;
    bw_allocator allocator; // Default: the mesh's.
    bw_tasks tasks;         // For the calls that find many paths at once.
    bool use_index;         // If the mesh has one. Default: true.
    // Where no index answers, guide the search by distances to landmarks, which is several times faster on large
    // meshes. The first query that wants them has the mesh compute them, unless bw_mesh_prepare has. Default: true.
    bool use_landmarks;
    // Of the agents that it answers for. If that is more than the mesh was made for, the query sees the ground shrunk
    // by the difference; the first query of a size derives that ground. Default: 0, which means the mesh's own.
    double radius;
} bw_query_def;

BW_API void bw_init_query_def(bw_query_def *def, size_t size);

static inline bw_query_def bw_default_query_def(void) {
    bw_query_def def;
    bw_init_query_def(&def, sizeof def);
    return def;
}

BW_API bw_query *bw_query_create(const bw_mesh *mesh, const bw_query_def *def, bw_error *error);
BW_API void bw_query_destroy(bw_query *query);

// Computes the mesh's landmarks now, on the given tasks, so that no bw_query_create has to; and the tables for its
// links, so that no search has to. `tasks` may be NULL.
BW_API bw_status bw_mesh_prepare(const bw_mesh *mesh, const bw_tasks *tasks, bw_error *error);

// As a `hook_distance`: the end is snapped by `snap_distance` instead.
#define BW_SNAP (-1.0)

// How the start or the goal finds its place.
typedef struct bw_path_end {
    // The end moves to the ground that is nearest in plan view, up to `hook_distance` away, of the ground from
    // `hook_below` under it to `hook_above` over it. With 0 it moves only up or down. Defaults: BW_SNAP, 2 and 2.
    double hook_distance, hook_below, hook_above;
    // If either id is not all zero, the end is there and its position is ignored: at a vertex of the graph, or on a
    // link, `fraction` of the way from its first end. Defaults: all zero.
    bw_vertex_id vertex;
    bw_link_id link;
    double fraction;
    uint64_t reserved[2]; // for later versions; must be 0
} bw_path_end;

typedef struct bw_path_def {
    size_t size;
    // Each end moves to the nearest point of the mesh, up to this far away in 3D. An end within a step's height of mesh
    // straight under or over it keeps its X and Z. Default: 2.
    double snap_distance;
    bool want_points;   // Without them there are only the length and the cost, which is quicker. Default: true.
    bool want_surface;  // Also fill in `surface_points` and `length_3d`. Default: false.
    bool want_corridor; // Also fill in `corridor`. Default: false.
    bool want_tags;     // Also fill in `tags`. Default: false.
    bool want_partial;  // If false, a goal that cannot be reached gives BW_PATH_NONE, sooner. Default: true.
    uint32_t profile;   // The id of the crowd's profile that an agent follows the path with. Default: 0.
    const bw_traversal *traversal; // Default: NULL, which allows all ground at a cost of 1.
    // The search keeps to a rectangle in plan view: the segment from start to goal, grown on all sides by this much.
    // Default: infinite.
    double search_margin;
    // `surface_points` leaves out what it can while it stays this near the ground in height. Default: 0.
    double surface_tolerance;
    bw_path_end start, goal;
} bw_path_def;

BW_API void bw_init_path_def(bw_path_def *def, size_t size);

static inline bw_path_def bw_default_path_def(void) {
    bw_path_def def;
    bw_init_path_def(&def, sizeof def);
    return def;
}

typedef enum bw_path_status {
    BW_PATH_COMPLETE = 0,
    BW_PATH_PARTIAL = 1,      // the goal cannot be reached; the path ends at the reachable point nearest to it
    BW_PATH_OFF_MESH = 2,     // an end is further than `snap_distance` from the mesh
    BW_PATH_IN_PROGRESS = 3,  // call bw_advance_path
    BW_PATH_FAILED = 4,       // see `error`
    BW_PATH_NONE = 5,         // there is no path, and no partial one is wanted or makes sense
    BW_PATH_FORBIDDEN = 6,    // an end is on ground that the traverse logic forbids
    BW_PATH_MESH_CHANGED = 7, // between two slices; ask again
    BW_PATH_MEMORY_LIMIT = 8, // a queue's working memory is too small for it
    BW_PATH_CANCELLED = 9,
    BW_PATH_SITES_CHANGED = 10, // its bw_mang was updated between two slices; ask again
} bw_path_status;

// Lower-case words with underscores, such as "off_mesh".
BW_API const char *bw_path_status_name(bw_path_status status);

typedef enum bw_path_fault {
    BW_FAULT_NONE = 0,
    BW_FAULT_START = 1,
    BW_FAULT_GOAL = 2,
    BW_FAULT_SEGMENT = 3, // of a polyline
} bw_path_fault;

// A link that a path crosses, or the part of one on which it starts or ends.
typedef struct bw_path_link {
    bw_link_id id;
    uint32_t segment; // it leads from points[segment] to the next point
    uint32_t tag;
    uint64_t data;
    bool is_reversed;     // it is crossed towards its first end
    uint64_t reserved[2]; // for later versions
} bw_path_link;

// Where a path starts, or comes onto ground or a link with another tag.
typedef struct bw_path_tag {
    uint32_t tag;
    uint32_t segment; // it lies between points[segment] and the next point
    double distance;  // from the start, in plan view
    bw_vec3 position;
    uint64_t reserved[2]; // for later versions
} bw_path_tag;

typedef struct bw_path {
    bw_path_status status;
    bw_path_fault fault;   // what is off the mesh, or forbidden
    const bw_error *error; // why it failed; otherwise NULL
    uint32_t bad_segment;  // with BW_FAULT_SEGMENT: the first, which leads from the point with this number

    uint32_t goal;       // which one it leads to, where there were several
    uint32_t profile;    // to follow it with, from the def
    bw_vertex_id vertex; // that a search for the best vertex chose

    bool is_exact;    // no path is cheaper, within the search's bounds. Uneven costs may prevent that.
    bool was_bounded; // the search met its bounds, so there may be a better answer beyond them
    double length;    // in plan view
    double cost;      // each stretch's length times the cost of its tag, and the costs of the links

    const bw_vec3 *points; // the start, the corners, the ends of links, and the end: at least two, if there is a path
    uint32_t point_count;
    const bw_path_link *links; // they come with `points`
    uint32_t link_count;

    double length_3d;              // along the surface
    const bw_vec3 *surface_points; // `points`, and one more wherever the slope under the path changes
    uint32_t surface_point_count;

    // The polygons that the path runs over, in order, numbered as in bw_polygons until the tiles change. Those that it
    // only touches at a vertex are left out, so there one may share no more than that vertex with the next.
    const uint32_t *corridor;
    uint32_t corridor_count;

    const bw_path_tag *tags;
    uint32_t tag_count;

    const void *keeper;      // private
    const void *reserved[4]; // for later versions
} bw_path;

// A path that never changes and outlives its query, its mesh and its maker, for any number of threads to share. If
// `path` is such a one already, as a request's is, and `allocator` is NULL or the one that it came from, it is shared
// and not copied. Otherwise NULL means malloc and free. Returns NULL when there is no memory.
BW_API const bw_path *bw_path_keep(const bw_path *path, const bw_allocator *allocator, bw_error *error);
// Call it once for each bw_path_keep. It does nothing to NULL, or to a path that belongs to a query.
BW_API void bw_path_release(const bw_path *path);

// Finds the shortest path. The result is never NULL, and is valid until this query's next search.
BW_API const bw_path *bw_find_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def);

// The same search in slices: begin, then advance while the status is BW_PATH_IN_PROGRESS. A slice does about `*work`
// units and takes them off; a unit is one step across a polygon or round a corner. Slices of any size give the answer
// of bw_find_path. To abandon a search, begin another. If the mesh changes meanwhile, it ends as BW_PATH_MESH_CHANGED.
BW_API const bw_path *bw_begin_path(bw_query *query, bw_vec3 start, bw_vec3 goal, const bw_path_def *def);
BW_API const bw_path *bw_advance_path(bw_query *query, uint32_t *work);

// The cheapest of the paths to several goals. Those that are off the mesh or forbidden are passed over. If none can be
// reached, the path is the partial one to the goal that is nearest in a straight line.
BW_API const bw_path *bw_find_path_to_nearest(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                              const bw_path_def *def);

// Makes a path of two or more known points, with no search, if the whole line lies on the mesh and the traverse logic
// allows it. A point only moves up or down to the ground, by at most `snap_distance`, and each segment is walked over
// the ground, so floors are not confused. If one fails, the status is BW_PATH_OFF_MESH or BW_PATH_FORBIDDEN, and
// `bad_segment` names the first. Of the def, `start`, `goal` and `search_margin` play no part.
BW_API const bw_path *bw_path_from_polyline(bw_query *query, const bw_vec3 *points, uint32_t count,
                                            const bw_path_def *def);

// An answer without a path, for a custom query to return. It is valid for ever.
BW_API const bw_path *bw_path_with_status(bw_path_status status);

// Many answers. It is never NULL, and is valid until the query next makes a list.
typedef struct bw_path_list {
    const bw_error *error; // NULL unless the whole call failed, when there are no paths
    const bw_path *const *paths;
    uint32_t count;
} bw_path_list;

// The path from each start to the goal with the same number, on all of the query's workers.
BW_API const bw_path_list *bw_find_paths(bw_query *query, const bw_vec3 *starts, const bw_vec3 *goals, uint32_t count,
                                         const bw_path_def *def);

// The path from one start to each goal. Without an index, one search serves them all.
BW_API const bw_path_list *bw_find_paths_from(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                              const bw_path_def *def);

#endif
