// Reading a level from any number of files: OBJ through the library, and other formats through Assimp.
#ifndef LEVEL_H
#define LEVEL_H

#include <byway/io.h>

typedef struct level_placement {
    double scale;
    bool z_up; // (x, y, z) becomes (x, z, -y)
} level_placement;

// Gives one part with packed bw_vec3 vertices and with `face_sizes`. Nodes, instances and the placement are already
// applied. With `names`, it has `face_tags`. `error` may not be NULL.
BW_LINKAGE const bw_geometry *level_load(const char *const *paths, size_t count, level_placement placement,
                                         const bw_tag_names *names, bw_error *error);
BW_LINKAGE void level_destroy(const bw_geometry *geometry);

#endif
