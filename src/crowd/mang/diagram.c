// The red, black and green parts as Voronoi diagrams, for inspecting and drawing. Searches use only their duals.
#include "crowd/mang/desk.h"

#include "geom/space.h"
#include "mesh/geometry.h"
#include "mesh/walk.h"
#include "path/query.h"

typedef struct pen {
    const bw_mang *mang;
    const bw_allocator *allocator;
    bwi_drawing *drawing;
    bool has_all_sites; // under the numbers of their points
    bool failed;        // for lack of memory
} pen;

static bw_diagram_site site_at(const bw_mang *mang, uint32_t point) {
    const bwi_lattice *lattice = &mang->mesh->settings.lattice;
    const bwi_site *site = &mang->sites[point];
    bwi_point at = mang->cdt.points[point];
    bw_vec3 position = bwi_to_world(lattice, at.x, bwi_height(mang->mesh, mang->origins[point].place, NULL), at.z);
    return (bw_diagram_site){site->kind, site->number, position, site->radius * lattice->step};
}

// Its number in the diagram, to which it is added if need be.
static uint32_t site_of(pen *p, uint32_t point) {
    bwi_drawing *d = p->drawing;
    if (p->has_all_sites) return point;
    for (uint32_t i = d->sites.count; i-- > 0;) {
        if (d->points.items[i] == point) return i;
    }
    p->failed = p->failed || !BWI_PUSH(p->allocator, &d->points, point) ||
                !BWI_PUSH(p->allocator, &d->sites, site_at(p->mang, point));
    return d->sites.count - 1;
}

// The centre of the circle through three points of the graph, at their mean height.
static bw_diagram_vertex vertex_of(pen *p, uint32_t first, uint32_t second, uint32_t third) {
    bw_diagram_vertex vertex = {0};
    const uint32_t points[] = {first, second, third};
    for (int i = 0; i < 3; i++) vertex.sites[i] = site_of(p, points[i]);
    if (p->failed) return vertex;
    const bwi_point *at = p->mang->cdt.points;
    bwi_point a = at[first], b = bwi_minus(at[second], a), c = bwi_minus(at[third], a);
    double bb = (double)bwi_dot(b, b), cc = (double)bwi_dot(c, c), twice = 2 * (double)bwi_cross(b, c), y = 0;
    for (int i = 0; i < 3; i++) y += p->drawing->sites.items[vertex.sites[i]].position.y;
    vertex.position = bwi_to_world(&p->mang->mesh->settings.lattice, a.x + (c.z * bb - b.z * cc) / twice, y / 3,
                                   a.z + (b.x * cc - c.x * bb) / twice);
    return vertex;
}

// Of the triangle that an edge has.
static bw_diagram_vertex red_vertex(pen *p, uint32_t edge) {
    const bwi_cdt *cdt = &p->mang->cdt;
    edge = cdt->triangles[cdt->edges[edge].triangle].edge;
    return vertex_of(p, cdt->edges[edge].from, cdt->edges[edge ^ 1].from, cdt->edges[bwi_cdt_previous(cdt, edge)].from);
}

static bw_diagram_vertex black_vertex(pen *p, uint32_t edge) {
    const bwi_black *black = &p->drawing->black;
    edge = black->cdt.triangles[black->cdt.edges[edge].triangle].edge;
    return vertex_of(p, bwi_black_point(p->mang, black, edge), bwi_black_point(p->mang, black, edge ^ 1),
                     bwi_black_point(p->mang, black, bwi_cdt_previous(&black->cdt, edge)));
}

static void add_vertex(pen *p, bw_diagram_vertex vertex) {
    p->failed = p->failed || !BWI_PUSH(p->allocator, &p->drawing->vertices, vertex);
}

// Beside a wall, a triangle's circle can have its centre any distance behind that. This moves `*end` back to the first
// wall on the way from `start`, and onto the ground. Returns whether there was a wall.
static bool stop_at_wall(const bw_mesh *mesh, bwi_place start, bw_vec3 *end) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    double x = (end->x - lattice->origin_x) / lattice->step - start.at.x;
    double z = (end->z - lattice->origin_z) / lattice->step - start.at.z;
    double room_x = BWI_LATTICE_REACH - (x < 0 ? -start.at.x : start.at.x);
    double room_z = BWI_LATTICE_REACH - (z < 0 ? -start.at.z : start.at.z);
    double share = BWI_MIN(fabs(x) > room_x ? room_x / fabs(x) : 1, fabs(z) > room_z ? room_z / fabs(z) : 1);
    bwi_walk walk =
        bwi_walk_to(mesh, start, (bwi_point){start.at.x + bwi_round(x * share), start.at.z + bwi_round(z * share)});
    share *= walk.fraction;
    if (share < 1) *end = bwi_to_world(lattice, start.at.x + x * share, 0, start.at.z + z * share);
    end->y = bwi_height(mesh, bwi_place_in_zone(mesh, walk.zone, *end), NULL);
    return share < 1;
}

// A pole cannot tell on which floor a gate lies, so the other end has to.
static bwi_place middle_of_gate(const bw_mang *mang, uint32_t left, uint32_t right) {
    bwi_point a = mang->cdt.points[left], b = mang->cdt.points[right];
    uint32_t end = bwi_is_pole(mang->mesh, mang->origins[left].vertex) ? right : left;
    return bwi_slide(mang->mesh, mang->origins[end].place, (bwi_point){(a.x + b.x) / 2, (a.z + b.z) / 2});
}

// It crosses the gate between two points of the graph, or would if it went on.
static void add_edge(pen *p, bw_vec3 from, bw_vec3 to, uint32_t left, uint32_t right) {
    const bw_mang *mang = p->mang;
    bwi_place middle = middle_of_gate(mang, left, right);
    bw_vec3 at = bwi_to_world(&mang->mesh->settings.lattice, middle.at.x, 0, middle.at.z);
    bool is_on_one_side = (from.x - at.x) * (to.x - at.x) + (from.z - at.z) * (to.z - at.z) > 0;
    bool is_from_hidden = stop_at_wall(mang->mesh, middle, &from);
    if (stop_at_wall(mang->mesh, middle, &to) && is_from_hidden && is_on_one_side) to = from;
    double steps = bwi_distance(mang->cdt.points[left], mang->cdt.points[right]) -
                   ((double)mang->sites[left].radius + mang->sites[right].radius);
    bw_diagram_edge edge = {from, to, {site_of(p, left), 0}, steps * mang->mesh->settings.lattice.step};
    edge.sites[1] = site_of(p, right);
    p->failed = p->failed || !BWI_PUSH(p->allocator, &p->drawing->edges, edge);
}

static void join(pen *p, const bwi_location *from, bw_vec3 to) {
    stop_at_wall(p->mang->mesh, from->place, &to);
    bw_diagram_edge edge = {from->position, to, {BW_NONE, BW_NONE}, 0};
    p->failed = p->failed || !BWI_PUSH(p->allocator, &p->drawing->edges, edge);
}

static void draw_red(pen *p) {
    const bwi_cdt *cdt = &p->mang->cdt;
    bwi_drawing *d = p->drawing;
    p->has_all_sites = true;
    p->failed = !BWI_RESERVE(p->allocator, &d->sites, cdt->point_count);
    for (uint32_t i = 0; i < cdt->point_count && !p->failed; i++)
        d->sites.items[d->sites.count++] = site_at(p->mang, i);
    for (uint32_t t = 0; t < cdt->triangle_count; t++) add_vertex(p, red_vertex(p, cdt->triangles[t].edge));
    for (uint32_t e = 0; e < cdt->edge_count && !p->failed; e += 2) {
        const bwi_cdt_edge *edge = &cdt->edges[e];
        if (edge[0].triangle == BW_NONE || edge[1].triangle == BW_NONE) continue;
        const bw_diagram_vertex *vertices = d->vertices.items;
        add_edge(p, vertices[edge[0].triangle].position, vertices[edge[1].triangle].position, edge[0].from,
                 edge[1].from);
    }
}

static void draw_black(pen *p, uint32_t point) {
    const bwi_black *black = &p->drawing->black;
    const bwi_cdt *cdt = &black->cdt;
    p->failed = p->failed || !bwi_find_black(p->mang, point, &p->drawing->black);
    for (uint32_t t = 0; !p->failed && t < cdt->triangle_count; t++) {
        if (cdt->triangles[t].edge != BW_NONE) add_vertex(p, black_vertex(p, cdt->triangles[t].edge));
    }
    for (uint32_t e = 0; !p->failed && e < cdt->edge_count; e += 2) {
        bool is_ring = e / 2 < black->count;
        if (cdt->edges[e].triangle == BW_NONE) continue;
        if (is_ring && p->mang->cdt.edges[black->ring[e / 2] ^ 1].triangle == BW_NONE) continue;
        bw_vec3 from = black_vertex(p, e).position;
        bw_vec3 to = (is_ring ? red_vertex(p, black->ring[e / 2]) : black_vertex(p, e ^ 1)).position;
        add_edge(p, from, to, bwi_black_point(p->mang, black, e), bwi_black_point(p->mang, black, e ^ 1));
    }
}

// The point whose cell holds a place. In a Delaunay triangulation every other has a neighbour that is nearer.
static uint32_t cell_of(const bw_mang *mang, bwi_place place) {
    const bwi_cdt *cdt = &mang->cdt;
    bwi_perch perch = bwi_mang_perch(mang, place);
    uint32_t nearest = cdt->edges[cdt->triangles[perch.triangle].edge].from;
    for (uint32_t point = BW_NONE; point != nearest;) {
        point = nearest;
        uint32_t spoke = cdt->leaving[point];
        do {
            uint32_t other = cdt->edges[spoke ^ 1].from;
            if (bwi_distance(cdt->points[other], perch.at) < bwi_distance(cdt->points[nearest], perch.at))
                nearest = other;
            spoke = bwi_cdt_turn_right(cdt, spoke);
        } while (spoke != cdt->leaving[point]);
    }
    return nearest;
}

static void join_to_cell(pen *p, const bwi_location *end, uint32_t point) {
    const bwi_cdt *cdt = &p->mang->cdt;
    uint32_t spoke = cdt->leaving[point];
    do {
        if (cdt->edges[spoke].triangle != BW_NONE) join(p, end, red_vertex(p, spoke).position);
        spoke = bwi_cdt_turn_right(cdt, spoke);
    } while (spoke != cdt->leaving[point]);
}

static void draw_green(pen *p, uint32_t self, const bwi_location ends[2]) {
    for (int i = 0; i < 2; i++) add_vertex(p, (bw_diagram_vertex){ends[i].position, {BW_NONE, BW_NONE, BW_NONE}});
    uint32_t goal_cell = cell_of(p->mang, ends[1].place);
    if (goal_cell == self) {
        join(p, &ends[0], ends[1].position);
        return;
    }
    if (self == BW_NONE) {
        join_to_cell(p, &ends[0], cell_of(p->mang, ends[0].place));
    } else {
        draw_black(p, self);
    }
    const bwi_drawing *d = p->drawing;
    for (uint32_t i = 2; i < d->vertices.count; i++) join(p, &ends[0], d->vertices.items[i].position);
    join_to_cell(p, &ends[1], goal_cell);
}

// Returns the answer if there can be no drawing, and otherwise NULL.
static const bw_diagram *take_pen(bw_query *query, pen *p) {
    static const bw_error no_query = BWI_NO_QUERY;
    static const bw_error no_memory = {.status = BW_ERROR_MEMORY, .face = BW_NONE, .message = "out of memory"};
    static const bw_diagram refusals[] = {{.error = &no_query}, {.error = &no_memory}};
    bwi_desk *desk = query ? bwi_desk_of(query) : NULL;
    if (!desk) return &refusals[query != NULL];
    bwi_drawing *d = &desk->drawing;
    d->sites.count = d->vertices.count = d->edges.count = d->points.count = 0;
    *p = (pen){.allocator = &query->def.allocator, .drawing = d};
    return NULL;
}

static const bw_diagram *finish(const pen *p, bw_status status) {
    bwi_drawing *d = p->drawing;
    if (p->failed) status = bwi_out_of_memory(&d->error);
    d->diagram = status ? (bw_diagram){.error = &d->error}
                        : (bw_diagram){NULL,           d->sites.items,    d->vertices.items, d->edges.items,
                                       d->sites.count, d->vertices.count, d->edges.count};
    return &d->diagram;
}

// The query only lends its memory, so it may be for any radius.
static bw_status check_graph(const bw_query *query, const bw_mang *mang, bw_error *error) {
    if (mang && mang->mesh->edits == query->mesh->edits) return bwi_check_round(mang, error);
    return bwi_check_mang(query, mang, error);
}

const bw_diagram *bw_mang_red(bw_query *query, const bw_mang *mang) {
    pen p;
    const bw_diagram *refusal = take_pen(query, &p);
    if (refusal) return refusal;
    p.mang = mang;
    bw_status status = check_graph(query, mang, &p.drawing->error);
    if (!status) draw_red(&p);
    return finish(&p, status);
}

const bw_diagram *bw_mang_black(bw_query *query, const bw_mang *mang, uint32_t site) {
    pen p;
    const bw_diagram *refusal = take_pen(query, &p);
    if (refusal) return refusal;
    p.mang = mang;
    bw_status status = check_graph(query, mang, &p.drawing->error);
    if (!status) status = bwi_check_site_number(mang, site, &p.drawing->error);
    if (!status && mang->site_points[site] != BW_NONE) draw_black(&p, mang->site_points[site]);
    return finish(&p, status);
}

static bw_status place_end(const bw_mang *mang, bw_vec3 position, const char *name, bwi_location *end,
                           bw_error *error) {
    bw_status status = bwi_check_position(position, name, error);
    if (status || bwi_snap(mang->mesh, position, mang->def.snap_distance, end)) return status;
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the %s is further than the graph's snap_distance from the mesh", name);
}

const bw_diagram *bw_mang_green(bw_query *query, const bw_mover *mover, bw_vec3 start, bw_vec3 goal) {
    pen p;
    const bw_diagram *refusal = take_pen(query, &p);
    if (refusal) return refusal;
    bw_error *error = &p.drawing->error;
    bw_mover ours;
    bwi_location ends[2];
    bw_status status = bwi_take_mover(query, mover, &ours, error);
    if (!status) status = place_end(ours.mang, start, "start", &ends[0], error);
    if (!status) status = place_end(ours.mang, goal, "goal", &ends[1], error);
    if (status) return finish(&p, status);
    p.mang = ours.mang;
    draw_green(&p, bwi_point_of_site(ours.mang, ours.site), ends);
    return finish(&p, BW_OK);
}
