// An SVG picture of a mesh, with paths and trails on it.
#ifndef PICTURE_H
#define PICTURE_H

#include "options.h"

typedef enum picture_view {
    VIEW_AUTO, // the plan of a flat mesh, and otherwise oblique
    VIEW_PLAN,
    VIEW_OBLIQUE,
} picture_view;

typedef struct picture_settings {
    const char *path; // NULL if no picture is wanted
    int view;         // a picture_view
} picture_settings;

#define PICTURE_OPTIONS(settings)                                                                                      \
    {"--svg", "FILE", OPTION_OUTPUT, &(settings)->path, "Draw a picture", false}, {                                    \
        "--view", "auto|plan|oblique", OPTION_CHOICE, &(settings)->view, "How the picture looks at the mesh", false    \
    }

typedef struct picture picture;

// Opens the file at once, so that a bad name is refused before any long work. `*made` is NULL if no picture is wanted,
// and the calls below then do nothing. `mesh` may be NULL, for an endless plane.
outcome picture_create(const picture_settings *settings, const bw_mesh *mesh, picture **made);
void picture_destroy(picture *p);

// Shows the ground as it is now, with its cuts, for agents of `radius`.
void picture_show_ground(picture *p, double radius);
// Adds a path that was found with `want_surface`.
void picture_add_path(picture *p, const bw_path *path);
// Extends the trail of an agent. Agents are numbered from 0, and need not appear in order.
void picture_add_step(picture *p, size_t agent, double radius, bw_vec3 position);

// Draws it all, under the name of `source` and a caption, and commits the file.
PRINTF_LIKE(3) outcome picture_save(picture *p, const char *source, const char *caption_format, ...);

// The same, with a caption that describes the mesh.
outcome picture_save_mesh(picture *p, const char *source);

#endif
