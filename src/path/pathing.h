// The path between positions in the world, as a row of stages that can each be resumed: placing the ends (ends.c),
// finding the trip (path.c), and writing out the answer (write.c).
//
// A function here that returns false has either used up the work, or ended the path; its status tells which.
#ifndef BWI_PATHING_H
#define BWI_PATHING_H

#include "base/heap.h"
#include "mesh/nearest.h"
#include "path/area.h"
#include "path/surface.h"
#include "path/trip.h"

typedef enum bwi_path_stage {
    BWI_PLACING_START,
    BWI_PLACING_GOAL,
    BWI_SEARCHING,
    BWI_NEARING,  // finding the point of the start's island that is nearest to the goal
    BWI_REACHING, // the same where links, rules or bounds say what can be reached
    BWI_LAYING,
} bwi_path_stage;

// Where pieces of ground only touch, an end has a side on each.
typedef struct bwi_end {
    bw_vec3 given;
    bwi_stop stop;
    bool may_be_on_edge;
    bwi_places sides; // off the ground there is one, without a zone
} bwi_end;

// A side of a polyline's point that the line can be walked to.
typedef struct bwi_foothold {
    bwi_place place;
    uint32_t previous;
} bwi_foothold;

// A side of one of many goals.
typedef struct bwi_goal_side {
    bwi_place place;
    uint32_t goal;
} bwi_goal_side;

// The state of a search for the cheapest of several goals.
typedef struct bwi_choosing {
    enum {
        BWI_CHOICE_START,
        BWI_CHOICE_RANKING,
        BWI_CHOICE_FLOODING,
        BWI_CHOICE_TURNS,
        BWI_CHOICE_MADE,
    } stage;
    uint32_t goal;              // that is being ranked or tried
    bwi_heap ranks;             // the goals that may be reached, by their straight distance
    bw_path_def wanted;         // the caller's def; while goals are tried, the path's own asks for less
    uint32_t nearest, cheapest; // in a straight line, and by path; BW_NONE until there is one
    double nearest_distance, least_cost;
    bool is_trying, has_forbidden, is_exact, was_bounded;
} bwi_choosing;

typedef struct bwi_pathing {
    uint64_t search_number; // rises with each that is begun
    uint64_t revision;      // of the mesh then
    const void *runner;     // the request that last had a slice here
    bw_path_def def;
    bw_traversal rules;
    bwi_area area;
    bwi_route_options options;

    bwi_path_stage stage;
    bwi_end start, goal;
    bool is_hooking, is_partial, was_bounded;
    uint32_t pair, best_pair; // of sides; in the stages that find a partial path's end, the start's side
    bool is_last_pair, is_exact;
    double best_cost; // in steps
    bwi_location nearest;
    bwi_nearing nearing;

    bwi_trip trip; // that was last written
    bwi_points3 points;
    BWI_ARRAY(bw_path_link) links;
    bwi_surface surface;
    bw_path_status outcome; // once it is laid
    bool is_costed_by_laying;
    bw_path path;
    bw_error error;

    BWI_ARRAY(bwi_foothold) footholds;
    uint32_t first_foothold; // of the last point that has them
    BWI_ARRAY(bwi_goal_side) targets;
    bwi_choosing choosing;
} bwi_pathing;

void bwi_pathing_release(bwi_pathing *pathing, const bw_allocator *allocator);

// Reads the def, which may be NULL, into `def` and `options`, and leaves the path in progress.
bool bwi_open_path(bw_query *query, const bw_path_def *def);

// Changes what is wanted of the answer. `def` must have been read already, and differ in nothing else.
void bwi_set_wishes(bw_query *query, const bw_path_def *def);

// Places `pathing.start` or `pathing.goal` by its `given` position and the def. Its `stop` is on its first side.
bool bwi_place_end(bw_query *query, bwi_end *end, uint32_t *work);
// Lists the sides of a location as the end's. It fails only for want of memory.
bool bwi_set_end(bw_query *query, bwi_end *end, const bwi_location *location);

static inline bwi_stop bwi_stop_on_side(const bwi_end *end, uint32_t side) {
    bwi_stop stop = end->stop;
    stop.place = end->sides.items[side];
    return stop;
}

// Begins the path from the placed start to a goal, which may be one after another.
void bwi_aim_path(bw_query *query, bw_vec3 goal);
// Goes on until a trip is about to be searched for. On plain ground that settles where a partial path ends.
void bwi_settle_goal(bw_query *query);
// Whether any ground could lead from a side of the placed start to this one.
bool bwi_may_reach(const bw_query *query, bwi_place side);

// Writes a trip as the path, with `status`. Its stops need their positions, and its routes should keep grazed corners.
// If the path is still in progress after this, bw_advance_path finishes it; the trip is not needed for that.
const bw_path *bwi_write_trip(bw_query *query, const bwi_trip *trip, bw_path_status status);
// The same, only quicker, for a complete path of one route that is not to be laid.
const bw_path *bwi_write_route(bw_query *query, const bwi_location ends[2], const bwi_indices *corners, double steps);
// The same for `pathing.points` and the surface's marks, once they are filled in.
const bw_path *bwi_write_marks(bw_query *query);
void bwi_lay_path(bw_query *query, uint32_t *work);

// These end the path without one.
const bw_path *bwi_end_path(bw_query *query, bw_path_status status);
const bw_path *bwi_end_at_fault(bw_query *query, bw_path_status status, bw_path_fault fault);
const bw_path *bwi_path_out_of_memory(bw_query *query);

// Slices of bw_find_path_to_nearest and bw_path_from_polyline. Each is given the same points throughout.
const bw_path *bwi_begin_choice(bw_query *query, bw_vec3 start, const bw_vec3 *goals, uint32_t count,
                                const bw_path_def *def);
const bw_path *bwi_advance_choice(bw_query *query, const bw_vec3 *goals, uint32_t count, uint32_t *work);
const bw_path *bwi_begin_polyline(bw_query *query, const bw_vec3 *points, uint32_t count, const bw_path_def *def);
const bw_path *bwi_advance_polyline(bw_query *query, const bw_vec3 *points, uint32_t count, uint32_t *work);

// Whether one flood from the placed start is quicker than a search for each of so many goals, and gives their answers.
bool bwi_is_worth_a_flood(const bw_query *query, uint32_t goal_count);
// Adds the sides of the placed goal that may be reached to `targets`. Returns false when there is no memory.
bool bwi_list_goal(bw_query *query, uint32_t number);
// Gives a flood the sides of the placed start, labelled with their numbers.
void bwi_flood_from_start(bw_query *query);

static inline bool bwi_wants_laying(const bw_path_def *def) {
    return def->want_surface || def->want_corridor || def->want_tags;
}

#endif
