// Creates a graph, and builds it again in each round.
#include "crowd/mang/graph.h"

#include "mesh/geometry.h"
#include "mesh/graph.h"
#include "mesh/live.h"
#include "mesh/walk.h"
#include "path/landmarks.h"
#include "path/trip.h"

#include <string.h>

#define USUAL_SPACING 0.6
// Lengths in steps stay under this, so that floats hold them and their sums.
#define LONGEST 1e15

static const bw_mang_def default_def = {.size = sizeof default_def, .snap_distance = 1};

void bw_init_mang_def(bw_mang_def *def, size_t size) {
    bwi_init_def(def, size, &default_def, sizeof default_def);
}

static double site_spacing(const bw_mesh *mesh, double spacing) {
    if (spacing > 0) return spacing;
    return mesh->settings.agent_radius > 0 ? 2 * mesh->settings.agent_radius : USUAL_SPACING;
}

static bwi_span span_of(const bw_mang *mang, bwi_place place) {
    bwi_goal_bound bound;
    bwi_bound_goal(mang->mesh, mang->landmarks, place, &bound);
    return bound.rows ? (bwi_span){bound.least, bound.most} : (bwi_span){0};
}

static bool is_on_rim(const bwi_cdt *cdt, uint32_t point) {
    uint32_t spoke = cdt->leaving[point];
    do {
        if (cdt->edges[spoke].triangle == BW_NONE) return true;
        spoke = bwi_cdt_turn_right(cdt, spoke);
    } while (spoke != cdt->leaving[point]);
    return false;
}

// Takes the arrays of a round in a new arena, and fills in what only depends on the terrain.
static bool make_room(bw_mang *mang, uint32_t room) {
    const bwi_cdt *ground = &mang->terrain.cdt;
    const bwi_graph *links = bwi_has_links(mang->mesh) ? mang->mesh->graph : NULL;
    bwi_arena *arena = &mang->arena;
    uint32_t capacity = ground->point_capacity + room;
    *arena = (bwi_arena){.allocator = mang->def.allocator};
    mang->cdt = (bwi_cdt){.arena = arena, .breaks_ties = true};
    mang->room = room;
    mang->sites = BWI_TAKE(arena, bwi_site, capacity);
    mang->origins = BWI_TAKE(arena, bwi_origin, capacity);
    mang->spans = BWI_TAKE(arena, bwi_span, capacity);
    mang->site_points = BWI_TAKE(arena, uint32_t, room);
    mang->last_points = BWI_TAKE(arena, uint32_t, ground->triangle_count);
    mang->first_stairheads = links ? BWI_TAKE(arena, uint32_t, ground->triangle_count + 2 * (size_t)room) : NULL;
    mang->stairheads = links ? BWI_TAKE(arena, bwi_stairhead, links->node_count) : NULL;
    if (!bwi_cdt_allocate(&mang->cdt, capacity)) return false;
    for (uint32_t p = 0; p < ground->point_count; p++) {
        mang->sites[p] = (bwi_site){
            .delay = INFINITY, .number = BW_NONE, .kind = is_on_rim(ground, p) ? BW_SITE_WALL : BW_SITE_BORDER};
        mang->origins[p] = mang->terrain.origins[p];
        mang->spans[p] = span_of(mang, mang->origins[p].place);
    }
    return true;
}

static bw_status follow_mesh(bw_mang *mang, bw_error *error) {
    const bw_mesh *mesh = mang->mesh;
    mang->terrain = (bwi_terrain){.arena = {.allocator = mang->def.allocator}};
    mang->revision = mesh->revision;
    mang->landmarks = bwi_landmarks_of(mesh, NULL);
    if (!mang->landmarks) return bwi_out_of_memory(error);
    double spacing = site_spacing(mesh, mang->def.spacing) / mesh->settings.lattice.step;
    return bwi_build_terrain(&mang->terrain, mesh, BWI_MIN(spacing, LONGEST), mang->def.spacing == 0, error);
}

// All that may fail in a round. If it does, the graph is as it was.
static bw_status prepare(bw_mang *mang, uint32_t count, bw_error *error) {
    bool is_stale = !mang->round || mang->revision != mang->mesh->revision;
    if (!is_stale && count <= mang->room) return BW_OK;
    bw_mang old = *mang;
    mang->arena = (bwi_arena){0};
    bw_status status = is_stale ? follow_mesh(mang, error) : BW_OK;
    if (!status && !make_room(mang, BWI_MAX(old.room, count + count / 4))) status = bwi_out_of_memory(error);
    bw_mang *unwanted = status ? mang : &old;
    bwi_arena_release(&unwanted->arena);
    if (is_stale) bwi_arena_release(&unwanted->terrain.arena);
    if (status) *mang = old;
    return status;
}

static void start_from_terrain(bw_mang *mang) {
    const bwi_cdt *ground = &mang->terrain.cdt;
    bwi_cdt *cdt = &mang->cdt;
    cdt->point_count = ground->point_count;
    cdt->edge_count = ground->edge_count;
    cdt->triangle_count = ground->triangle_count;
    memcpy(cdt->points, ground->points, ground->point_count * sizeof *cdt->points);
    memcpy(cdt->leaving, ground->leaving, ground->point_count * sizeof *cdt->leaving);
    memcpy(cdt->edges, ground->edges, ground->edge_count * sizeof *cdt->edges);
    memcpy(cdt->triangles, ground->triangles, ground->triangle_count * sizeof *cdt->triangles);
    memset(mang->last_points, 0xFF, ground->triangle_count * sizeof *mang->last_points);
}

// Walks there from a point of the same triangle of the terrain, so no wall is in the way.
static uint32_t round_triangle(const bw_mang *mang, bwi_perch on_terrain) {
    const bwi_cdt *ground = &mang->terrain.cdt;
    uint32_t from = mang->last_points[on_terrain.triangle], edge = ground->triangles[on_terrain.triangle].edge;
    for (int i = 0; i < 3 && from == BW_NONE; i++, edge = ground->edges[edge].next) {
        if (!bwi_is_pole(mang->mesh, mang->origins[ground->edges[edge].from].vertex)) from = ground->edges[edge].from;
    }
    bwi_perch start =
        from == BW_NONE ? bwi_perch_at_pole(ground, edge, &mang->cdt, on_terrain.at) : bwi_perch_on(&mang->cdt, from);
    return bwi_cross_triangles(&mang->cdt, start, on_terrain.at, NULL);
}

// Of the triangles that hold a point on an edge or a corner, takes the one that holds what lies just beside it, towards
// +X. The choice then does not depend on where the walk came from.
static uint32_t settle(const bwi_cdt *cdt, uint32_t triangle, bwi_point at) {
    uint32_t edge = cdt->triangles[triangle].edge;
    for (int untried = 3; untried > 0; edge = cdt->edges[edge].next) {
        untried--;
        bwi_point a = bwi_cdt_start(cdt, edge), b = bwi_cdt_start(cdt, edge ^ 1);
        if (cdt->edges[edge].fence || bwi_side(a, b, at) != 0 || (a.z != b.z ? b.z < a.z : b.x > a.x)) continue;
        edge ^= 1;
        untried = 2;
    }
    return cdt->edges[edge].triangle;
}

bwi_perch bwi_mang_perch(const bw_mang *mang, bwi_place place) {
    bwi_perch perch = bwi_find_perch(&mang->terrain, place);
    return (bwi_perch){perch.at, settle(&mang->cdt, round_triangle(mang, perch), perch.at)};
}

static void merge_sites(bwi_site *kept, bwi_site other) {
    kept->radius = BWI_MAX(kept->radius, other.radius);
    kept->delay = BWI_MAX(kept->delay, other.delay);
    kept->number = BWI_MIN(kept->number, other.number);
    kept->kind = BWI_MAX(kept->kind, other.kind);
    if (kept->group != other.group) kept->group = 0;
}

// Returns its point, or BW_NONE if it is left out.
static uint32_t add_site(bw_mang *mang, uint32_t number, const bw_site *given, const bwi_place *place) {
    bwi_cdt *cdt = &mang->cdt;
    bwi_location snapped;
    if (!place && !bwi_snap(mang->mesh, given->position, mang->def.snap_distance, &snapped)) return BW_NONE;
    if (!place) place = &snapped.place;
    double step = mang->mesh->settings.lattice.step;
    bwi_site site = {.radius = (float)BWI_MIN(given->radius / step, LONGEST),
                     .delay = given->gives_way ? (float)BWI_MIN(given->delay / step, LONGEST) : INFINITY,
                     .group = given->group,
                     .number = number,
                     .kind = number == BW_NONE ? BW_SITE_OBSTACLE : BW_SITE_GIVEN};
    bwi_perch perch = bwi_find_perch(&mang->terrain, *place);
    uint32_t triangle = round_triangle(mang, perch);
    for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
        uint32_t corner = cdt->edges[edge].from;
        if (!bwi_same(cdt->points[corner], perch.at)) continue;
        if (corner < mang->terrain.cdt.point_count) return BW_NONE;
        merge_sites(&mang->sites[corner], site);
        return corner;
    }
    if (!bwi_has_room(cdt, triangle, perch.at)) return BW_NONE; // only where the mesh overlaps itself
    uint32_t point = mang->last_points[perch.triangle] = cdt->point_count;
    bwi_cdt_insert(cdt, triangle, perch.at);
    mang->sites[point] = site;
    mang->origins[point] = (bwi_origin){{perch.at, place->zone}, BW_NONE};
    if (!bwi_same(perch.at, place->at)) mang->origins[point].place = bwi_slide(mang->mesh, *place, perch.at);
    mang->spans[point] = span_of(mang, mang->origins[point].place);
    return point;
}

void bwi_give_site(bw_mang *mang, uint32_t number, const bw_site *site, const bwi_place *place) {
    mang->site_points[number] = add_site(mang, number, site, place);
}

void bwi_close_round(bw_mang *mang) {
    if (!mang->stairheads) return;
    const bwi_graph *links = mang->mesh->graph;
    memset(mang->first_stairheads, 0xFF, mang->cdt.triangle_count * sizeof *mang->first_stairheads);
    for (uint32_t i = links->linked.count; i-- > 0;) {
        uint32_t vertex = links->linked.items[i];
        if (links->nodes[vertex].place.zone == BW_NONE) continue;
        bwi_perch perch = bwi_mang_perch(mang, links->nodes[vertex].place);
        mang->stairheads[vertex] = (bwi_stairhead){perch, mang->first_stairheads[perch.triangle]};
        mang->first_stairheads[perch.triangle] = vertex;
    }
}

static bw_status check_count(uint64_t count, bw_error *error) {
    return count <= BWI_MOST_SITES ? BW_OK
                                   : BWI_FAIL(error, BW_ERROR_LIMIT, "there are more than %d sites", BWI_MOST_SITES);
}

bw_status bwi_open_round(bw_mang *mang, uint32_t count, bw_error *error) {
    mang->discs.count = 0;
    double spacing = site_spacing(mang->mesh, mang->def.spacing);
    if (!bwi_list_obstacle_sites(mang->mesh, spacing, &mang->def.allocator, &mang->discs))
        return bwi_out_of_memory(error);
    bw_status status = check_count((uint64_t)count + mang->discs.count, error);
    if (!status) status = prepare(mang, count + mang->discs.count, error);
    if (status) return status;
    mang->round++;
    mang->given_count = count;
    memset(mang->site_points, 0xFF, count * sizeof *mang->site_points);
    start_from_terrain(mang);
    for (uint32_t i = 0; i < mang->discs.count; i++) add_site(mang, BW_NONE, &mang->discs.items[i], NULL);
    return BW_OK;
}

static bw_status check_site(const bw_site *site, uint32_t number, bw_error *error) {
    const char *fault = NULL;
    if (bwi_check_position(site->position, "site", NULL)) fault = "a coordinate that is not finite, or absurdly large";
    if (!bwi_is_length(site->radius)) fault = "a radius that is negative, or not finite";
    if (!bwi_is_length(site->delay)) fault = "a delay that is negative, or not finite";
    if (site->reserved) fault = "a `reserved` that is not 0";
    return fault ? BWI_FAIL(error, BW_ERROR_ARGUMENT, "site %u has %s", number, fault) : BW_OK;
}

bw_status bw_mang_update(bw_mang *mang, const bw_site *sites, uint32_t count, bw_error *error) {
    if (!mang) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the graph is NULL");
    if (count && !sites) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the sites are NULL");
    bw_status status = check_count(count, error);
    for (uint32_t i = 0; i < count && !status; i++) status = check_site(&sites[i], i, error);
    if (!status) status = bwi_open_round(mang, count, error);
    if (status) return status;
    for (uint32_t i = 0; i < count; i++) bwi_give_site(mang, i, &sites[i], NULL);
    bwi_close_round(mang);
    return BW_OK;
}

static bw_status read_def(bw_mang_def *def, const bw_mang_def *given, bw_error *error) {
    *def = default_def;
    bw_status status = bwi_read_def(def, sizeof *def, given, "bw_mang_def", error);
    if (!status) status = bwi_check_allocator(&def->allocator, error);
    if (!status) status = bwi_check_distance(def->snap_distance, "snap_distance", error);
    if (status || (bwi_is_length(def->radius) && bwi_is_length(def->spacing))) return status;
    const char *name = bwi_is_length(def->radius) ? "spacing" : "radius";
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s must be finite, and not negative", name);
}

bw_mang *bw_mang_create(const bw_mesh *mesh, const bw_mang_def *def, bw_error *error) {
    bw_mang_def ours;
    if (!mesh) bwi_set_error(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    if (!mesh || read_def(&ours, def, error)) return NULL;
    if (!ours.allocator.allocate) ours.allocator = mesh->allocator;
    bw_mang *mang = BWI_NEW_ZEROED(&ours.allocator, bw_mang, 1);
    if (!mang) {
        bwi_out_of_memory(error);
        return NULL;
    }
    mang->def = ours;
    mang->mesh = bwi_mesh_for_radius(mesh, ours.radius, error);
    if (mang->mesh && !bw_mang_update(mang, NULL, 0, error)) return mang;
    bw_mang_destroy(mang);
    return NULL;
}

void bw_mang_destroy(bw_mang *mang) {
    if (!mang) return;
    bw_allocator allocator = mang->def.allocator;
    if (mang->mesh) bwi_let_go(mang->mesh);
    bwi_arena_release(&mang->terrain.arena);
    bwi_arena_release(&mang->arena);
    bwi_release(&allocator, mang->discs.items);
    bwi_release(&allocator, mang);
}
