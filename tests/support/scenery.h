// Levels for baking, built piece by piece, and slow answers about their triangles.
#ifndef SCENERY_H
#define SCENERY_H

#include <byway/byway.h>

typedef struct scenery {
    bw_vec3 *corners; // three for each triangle
    uint32_t *indices;
    bool *is_solid; // for each triangle, whether it is part of a block
    uint32_t *tags; // for each triangle
    uint32_t count;
    // What is added is first turned by this many radians round the Y axis, and then moved.
    double angle;
    bw_vec3 offset;
    uint32_t tag; // of what is added
} scenery;

// It lives until the test ends.
scenery scenery_create(void);
bw_geometry scenery_geometry(const scenery *s);
// Fails the test if the bake does. `def` may be NULL.
bw_mesh *scenery_bake(const scenery *s, const bw_bake_def *def);
bw_vec3 scenery_place(const scenery *s, bw_vec3 p);

void add_quad(scenery *s, bw_vec3 a, bw_vec3 b, bw_vec3 c, bw_vec3 d);
// It faces up if `low` is below `high` in X and in Z, and rises along X from low.y to high.y.
void add_floor(scenery *s, bw_vec3 low, bw_vec3 high);
// It has no thickness, and reaches from from.y up to to.y.
void add_wall(scenery *s, bw_vec3 from, bw_vec3 to);
// A closed box whose faces point outwards, and one whose faces point inwards.
void add_block(scenery *s, bw_vec3 low, bw_vec3 high);
void add_room(scenery *s, bw_vec3 low, bw_vec3 high);

// The height of the floor nearest to `p`, straight over or under it; infinite if there is none.
double floor_near(const scenery *s, bw_vec3 p, double max_slope_degrees);
// In plan view, from `p` to the nearest part of any triangle that lies between two heights.
double distance_to_faces(const scenery *s, bw_vec3 p, double low, double high);
bool is_in_block(const scenery *s, bw_vec3 p);

// The height of the mesh straight over or under `p`, within `reach`; NaN if it has none there.
double mesh_height(bw_query *query, bw_vec3 p, double reach);
bool is_on_mesh(const bw_mesh *mesh, bw_vec3 p);
// Infinite if there is no complete path.
double path_length(const bw_mesh *mesh, bw_vec3 from, bw_vec3 to);

#endif
