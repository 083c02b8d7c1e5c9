// Planning among agents, with the Multi-agent Navigation Graph (Sud, Andersen, Curtis, Lin and Manocha, 2007).
//
// Walls, agents and moving obstacles are *sites*. Ways run between neighbouring sites, through *gates*, and a gate
// that is too narrow for the mover is closed. One graph serves all movers for a round. A crowd keeps its own, for the
// agents whose profile has bw_mang_table(); the calls here are for movers of yours, and for drawing.
#ifndef BYWAY_MANG_H
#define BYWAY_MANG_H

#include "crowd.h"
#include "request.h"

// Between updates, any number of threads may search one at once, each with its own query.
typedef struct bw_mang bw_mang;

typedef struct bw_mang_def {
    size_t size;
    bw_allocator allocator; // Default: the mesh's.
    double radius;          // The size that it is for, as in bw_query_def; its queries must have the same. Default: 0.
    // Sites stand at most this far apart along walls and between tags. Default: 0, which means twice the mesh's radius,
    // or 0.6 if that is not known; and more where that would make over 262,144 of them.
    double spacing;
    double snap_distance; // A site that is further than this from the mesh is left out. Default: 1.
} bw_mang_def;

BW_API void bw_init_mang_def(bw_mang_def *def, size_t size);

static inline bw_mang_def bw_default_mang_def(void) {
    bw_mang_def def;
    bw_init_mang_def(&def, sizeof def);
    return def;
}

// It starts as after an update without sites. Destroy it before the mesh.
BW_API bw_mang *bw_mang_create(const bw_mesh *mesh, const bw_mang_def *def, bw_error *error);
BW_API void bw_mang_destroy(bw_mang *mang);

// The `radius` that its queries must have, which for a crowd's graph is that of a size class. 0 for NULL.
BW_API double bw_mang_radius(const bw_mang *mang);

// An agent, or any other disc in the way. Fields that you leave zero make it solid, and of no group.
typedef struct bw_site {
    bw_vec3 position;
    double radius;
    // If it gives way, a gate that it closes can still be passed, for an extra cost of `delay`: a length.
    double delay;
    bool gives_way;
    uint32_t group;    // It closes no gate for movers of the same group, unless that is 0.
    uint64_t reserved; // for later versions; must be 0
} bw_site;

// Begins a round, with these sites and the mesh's moving obstacles. Their order changes no path. After a commit that
// raises the mesh's revision, it triangulates the mesh again, and until then searches fail. If it fails itself, the
// last round stays.
BW_API bw_status bw_mang_update(bw_mang *mang, const bw_site *sites, uint32_t count, bw_error *error);

// ---- Paths

typedef struct bw_mover {
    size_t size;
    const bw_mang *mang;
    uint32_t site;  // The number of its own site, which is not in its way. Default: BW_NONE.
    uint32_t group; // Default: 0.
    double radius;  // Default: 0.3.
    // How much it dislikes narrow ways: a length costs 1 + caution * radius / (the free width there). Default: 1.
    double caution;
    // The gap that it keeps from walls and sites, where there is room. With a large one, it keeps to the middle.
    // Default: 0.
    double clearance;
    // It keeps to the plain path's side of everything, unless another way is cheaper by this share. The other way
    // is found sooner by letting it cost up to twice this share more than the best. From 0, and below 1. Default: 0.1.
    double least_gain;
} bw_mover;

BW_API void bw_init_mover(bw_mover *mover, size_t size);

static inline bw_mover bw_default_mover(const bw_mang *mang) {
    bw_mover mover;
    bw_init_mover(&mover, sizeof mover);
    mover.mang = mang;
    return mover;
}

// As bw_find_path, but round the sites and through no closed gate. If they close every way, it gives the plain path.
// The path's `cost` leaves out what narrow gates and delays add, and it `is_exact` only where it is the plain path.
BW_API const bw_path *bw_find_path_among(bw_query *query, const bw_mover *mover, bw_vec3 start, bw_vec3 goal,
                                         const bw_path_def *def);

// The same as a request, whose `user` is a bw_mover. An update between two slices ends it as BW_PATH_SITES_CHANGED.
//
// As the `table` of a crowd's profile it has the crowd's own graph guide the agents, if `table_user` is NULL or a
// bw_mover without a graph. That is copied, and gives `caution`, `clearance` and `least_gain`.
BW_API const bw_request_table *bw_mang_table(void);

// ---- The graph, for inspecting and drawing

// The crowd's own graph for agents of this one's size, as it was last built; NULL if it has not been. An agent's site
// has the index of its id. It is valid until the crowd is next changed.
BW_API const bw_mang *bw_crowd_mang(const bw_crowd *crowd, bw_agent_id agent);

typedef enum bw_site_kind {
    BW_SITE_WALL = 0,
    BW_SITE_BORDER = 1, // between tags; it is in the way only if one of them is forbidden
    BW_SITE_GIVEN = 2,
    BW_SITE_OBSTACLE = 3,
} bw_site_kind;

typedef struct bw_diagram_site {
    bw_site_kind kind;
    uint32_t number;  // of a given site; of several at one point, the lowest. Otherwise BW_NONE.
    bw_vec3 position; // on the mesh
    double radius;
} bw_diagram_site;

// It is equally far from its three sites, and no site in sight of them is nearer. It may lie off the mesh.
typedef struct bw_diagram_vertex {
    bw_vec3 position;
    uint32_t sites[3]; // BW_NONE for the start or the goal
} bw_diagram_vertex;

// Its ends are on the ground. It stops at a wall before a vertex that lies behind that, and has no length if all of it
// would.
typedef struct bw_diagram_edge {
    bw_vec3 from, to;
    uint32_t sites[2]; // the ends of the gate that it crosses; BW_NONE if it joins the start or the goal
    double width;      // the gap between those two
} bw_diagram_edge;

// It is never NULL, and is valid until the query next makes one.
typedef struct bw_diagram {
    const bw_error *error; // NULL unless the call failed, when it is empty
    const bw_diagram_site *sites;
    const bw_diagram_vertex *vertices;
    const bw_diagram_edge *edges;
    uint32_t site_count, vertex_count, edge_count;
} bw_diagram;

// Red, for all movers: the borders between the sites' cells. For this and the next, the query may have any radius.
BW_API const bw_diagram *bw_mang_red(bw_query *query, const bw_mang *mang);
// Black, for one given site: the borders that would appear in its cell if it left. Those that reach the cell's own
// border go on along red ones. It is empty for a site that was left out.
BW_API const bw_diagram *bw_mang_black(bw_query *query, const bw_mang *mang, uint32_t site);
// Green, for one search: the mover's black part, the start joined to each vertex of that, and the goal joined to each
// red vertex of its cell. A mover without a site is joined like the goal. With the goal in the mover's own cell there
// is only the edge between the two. The start is the first vertex, and the goal the second.
BW_API const bw_diagram *bw_mang_green(bw_query *query, const bw_mover *mover, bw_vec3 start, bw_vec3 goal);

#endif
