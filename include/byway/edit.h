// Changing a mesh while it is in use: obstacles that are cut out of it, and volumes that stamp tags onto it.
//
// Edits are staged, and take effect together at bw_mesh_commit. One thread at a time may stage while any number go on
// reading the mesh. Cuts lie over the mesh's own polygons and never change them: lift them all, and it is exactly as it
// was.
#ifndef BYWAY_EDIT_H
#define BYWAY_EDIT_H

#include "io.h"

typedef enum bw_shape_kind {
    BW_SHAPE_BOX = 0,
    BW_SHAPE_CYLINDER = 1,
    BW_SHAPE_PRISM = 2,
} bw_shape_kind;

// An upright solid. Fields that its kind does not use are ignored.
typedef struct bw_shape {
    bw_shape_kind kind;
    bw_vec3 center; // halfway up
    double angle;   // in degrees; it turns the shape's own +X axis towards +Z
    bw_vec3 size;   // of a box; only `y`, the height, counts for the others
    double radius;  // of a cylinder
    // The corners of a prism from `center`, before it is turned; their `y` is ignored. They may wind either way and
    // be concave, but edges must not cross. They are copied.
    const bw_vec3 *outline;
    uint32_t outline_count;
    const void *reserved[4]; // for later versions; must be NULL
} bw_shape;

BW_API bw_shape bw_box(bw_vec3 center, bw_vec3 size, double angle);
BW_API bw_shape bw_cylinder(bw_vec3 center, double radius, double height);
BW_API bw_shape bw_prism(bw_vec3 center, const bw_vec3 *outline, uint32_t outline_count, double height);

// ---- Obstacles

// Names an obstacle until it is removed. All zero names none.
typedef struct bw_obstacle_id {
    uint32_t index, generation;
} bw_obstacle_id;

// The ground is cut back from an obstacle by the mesh's radius, on the floors that it reaches: those that it stands on
// or in, or hangs over by less than the agents' height. On failure the id is all zero.
BW_API bw_obstacle_id bw_mesh_add_obstacle(bw_mesh *mesh, const bw_shape *shape, bw_error *error);
BW_API bw_status bw_mesh_remove_obstacle(bw_mesh *mesh, bw_obstacle_id obstacle, bw_error *error);

// With a `velocity` of zero the obstacle rests, and is cut in. With any other it is moving: paths ignore it, crowds
// steer round it, and committing its next position costs next to nothing. It is never moved but by this call.
BW_API bw_status bw_mesh_move_obstacle(bw_mesh *mesh, bw_obstacle_id obstacle, bw_vec3 center, double angle,
                                       bw_vec3 velocity, bw_error *error);

// Gives it another shape, place and angle. It keeps its id and its velocity.
BW_API bw_status bw_mesh_set_obstacle_shape(bw_mesh *mesh, bw_obstacle_id obstacle, const bw_shape *shape,
                                            bw_error *error);

// ---- Tag volumes

typedef struct bw_volume_id {
    uint32_t index, generation;
} bw_volume_id;

// The one tag that is not the game's own: a volume with it makes a hole, which is not grown by the mesh's radius.
#define BW_TAG_HOLE UINT32_MAX

// Gives `tag` to the ground in a shape. Where volumes overlap, a hole wins, then the highest `priority`, and then the
// highest index.
BW_API bw_volume_id bw_mesh_add_volume(bw_mesh *mesh, const bw_shape *shape, uint32_t tag, int32_t priority,
                                       bw_error *error);
BW_API bw_status bw_mesh_remove_volume(bw_mesh *mesh, bw_volume_id volume, bw_error *error);

// Needs no new cut, unless it is to or from BW_TAG_HOLE. This is the way to open and shut a door.
BW_API bw_status bw_mesh_set_volume_tag(bw_mesh *mesh, bw_volume_id volume, uint32_t tag, bw_error *error);

// Moves, turns or resizes it. It keeps its id, tag and priority.
BW_API bw_status bw_mesh_set_volume_shape(bw_mesh *mesh, bw_volume_id volume, const bw_shape *shape, bw_error *error);

// ---- Committing

// Applies all that is staged. No other thread may be using the mesh. Queries and crowds stay valid and follow it. If it
// fails, the mesh is as it was and the edits stay staged.
BW_API bw_status bw_mesh_commit(bw_mesh *mesh, bw_error *error);

// Drops all that is staged: obstacles, volumes, the graph's changes and tiles. Drop the ids that you got since the last
// commit too, since the same ones will be given out again. It counts as staging. If it fails, nothing is dropped.
BW_API bw_status bw_mesh_discard(bw_mesh *mesh, bw_error *error);

// Rises with each commit that may change a path. Moving what was already moving does not count.
BW_API uint64_t bw_mesh_revision(const bw_mesh *mesh);

// ---- Reading back

// An obstacle or a volume, as it was last committed.
typedef struct bw_stamp {
    bw_obstacle_id obstacle; // all zero for a volume
    bw_volume_id volume;     // all zero for an obstacle
    bw_shape shape;
    bw_vec3 velocity; // of an obstacle
    uint32_t tag;     // of a volume
    int32_t priority;
} bw_stamp;

// Obstacles and volumes share one range of indices, which are all below the count. An index that is not in use gives
// NULL. A stamp is valid until the next commit.
BW_API uint32_t bw_mesh_stamp_count(const bw_mesh *mesh);
BW_API const bw_stamp *bw_mesh_get_stamp(const bw_mesh *mesh, uint32_t index);

// The ground as it is now, with cuts and tags, for agents of `radius`; one up to the mesh's own means that. Polygons
// are not those of bw_mesh_get_polygons: they are as large as can be, and have no sources. They depend on what is in
// the mesh, with its ids, and not on the order of the edits that led there. Destroy the copy before or after the mesh.
BW_API bw_polygons *bw_mesh_copy_ground(const bw_mesh *mesh, double radius, bw_error *error);
BW_API void bw_polygons_destroy(bw_polygons *copy);

// ---- Saved games and rollback

// The committed obstacles, volumes and graph, without the mesh or its tiles. A .byway file holds them too.
BW_API const bw_buffer *bw_mesh_save_edits(const bw_mesh *mesh, bw_error *error);

// Stages those in place of all others, with the ids that they had. Commit, and then restore the crowds. Only what
// differs is cut again. Drop the ids that you got since the save: the same ones will be given out again.
BW_API bw_status bw_mesh_restore_edits(bw_mesh *mesh, const void *bytes, size_t size, bw_error *error);

#endif
