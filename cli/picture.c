#include "picture.h"

#include "drawing.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// A mesh whose heights differ by less than this part of its width is shown as a plan.
#define FLAT_ENOUGH 0.02
// In radii of the agent: a trail drops a point this near the line through its neighbours. That line is kept short, or
// the drops would add up on a slow curve.
#define STRAIGHT_ENOUGH 0.02
#define LONGEST_LINE 8

typedef struct stroke_list {
    stroke *items;
    size_t count, room;
} stroke_list;

struct picture {
    const bw_mesh *mesh;
    bw_polygons *ground;
    picture_view view;
    bw_output *output;
    stroke_list trails, paths;
    bool out_of_memory;
};

outcome picture_create(const picture_settings *settings, const bw_mesh *mesh, picture **made) {
    *made = NULL;
    if (!settings->path) return DONE;
    bw_error error;
    bw_output *output = bw_output_create(settings->path, NULL, &error);
    if (!output) return refuse_error(&error);
    *made = malloc(sizeof **made);
    if (!*made) {
        bw_output_destroy(output);
        return REFUSE("out of memory");
    }
    **made = (picture){.mesh = mesh, .view = (picture_view)settings->view, .output = output};
    return DONE;
}

static void release_strokes(const stroke_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i].points);
    free(list->items);
}

void picture_destroy(picture *p) {
    if (!p) return;
    release_strokes(&p->trails);
    release_strokes(&p->paths);
    bw_polygons_destroy(p->ground);
    bw_output_destroy(p->output);
    free(p);
}

void picture_show_ground(picture *p, double radius) {
    if (!p) return;
    bw_polygons_destroy(p->ground);
    p->ground = bw_mesh_copy_ground(p->mesh, radius, NULL);
    p->out_of_memory |= !p->ground;
}

// Gives the old block, and notes the failure, if it cannot grow.
static void *make_room(picture *p, void *items, size_t *room, size_t wanted, size_t item_size) {
    if (wanted <= *room) return items;
    void *grown = realloc(items, 2 * wanted * item_size);
    if (grown) *room = 2 * wanted;
    p->out_of_memory |= !grown;
    return grown ? grown : items;
}

// Adds empty strokes as far as needed. NULL means a lack of memory.
static stroke *reach_stroke(picture *p, stroke_list *list, size_t number) {
    list->items = make_room(p, list->items, &list->room, number + 1, sizeof *list->items);
    if (p->out_of_memory) return NULL;
    while (list->count <= number) list->items[list->count++] = (stroke){0};
    return &list->items[number];
}

static void add_point(picture *p, stroke *s, bw_vec3 point) {
    s->points = make_room(p, s->points, &s->room, s->count + 1, sizeof *s->points);
    if (!p->out_of_memory) s->points[s->count++] = point;
}

void picture_add_path(picture *p, const bw_path *path) {
    stroke *s = p && path->surface_point_count ? reach_stroke(p, &p->paths, p->paths.count) : NULL;
    if (!s) return;
    s->is_path = true;
    for (uint32_t i = 0; i < path->surface_point_count; i++) add_point(p, s, path->surface_points[i]);
}

static double distance(bw_vec3 a, bw_vec3 b) {
    return hypot(b.y - a.y, hypot(b.x - a.x, b.z - a.z));
}

// Whether `b` can be left out between `a` and `c`, judged by the length of the detour.
static bool is_on_the_way(bw_vec3 a, bw_vec3 b, bw_vec3 c, double radius) {
    double direct = distance(a, c), detour = distance(a, b) + distance(b, c) - direct;
    double tolerance = STRAIGHT_ENOUGH * radius;
    return direct <= LONGEST_LINE * radius && detour <= tolerance && detour * direct <= 2 * tolerance * tolerance;
}

void picture_add_step(picture *p, size_t agent, double radius, bw_vec3 position) {
    stroke *s = p ? reach_stroke(p, &p->trails, agent) : NULL;
    if (!s) return;
    s->radius = radius;
    size_t count = s->count;
    if (count > 1 && is_on_the_way(s->points[count - 2], s->points[count - 1], position, radius)) s->count--;
    add_point(p, s, position);
}

static bool is_oblique(const picture *p) {
    if (p->view != VIEW_AUTO) return p->view == VIEW_OBLIQUE;
    const bw_mesh_info *info = bw_mesh_get_info(p->mesh);
    return info->high.y - info->low.y > FLAT_ENOUGH * fmax(info->high.x - info->low.x, info->high.z - info->low.z);
}

outcome picture_save(picture *p, const char *source, const char *caption_format, ...) {
    if (!p) return DONE;
    char caption[256];
    va_list arguments;
    va_start(arguments, caption_format);
    (void)vsnprintf(caption, sizeof caption, caption_format, arguments);
    va_end(arguments);

    const char *slash = strrchr(source, '/');
    drawing d = {.mesh = p->mesh,
                 .ground = p->ground,
                 .trails = p->trails.items,
                 .trail_count = p->trails.count,
                 .paths = p->paths.items,
                 .path_count = p->paths.count,
                 .title = slash ? slash + 1 : source,
                 .caption = caption,
                 .is_oblique = is_oblique(p)};
    if (p->out_of_memory || !draw(&d, p->output)) return REFUSE("out of memory");
    bw_error error;
    return bw_output_commit(p->output, &error) ? refuse_error(&error) : DONE;
}

outcome picture_save_mesh(picture *p, const char *source) {
    const bw_mesh_info *info = bw_mesh_get_info(p ? p->mesh : NULL);
    return picture_save(p, source, "%u polygon%s, %u island%s, area %.7g", info->polygon_count,
                        plural(info->polygon_count), info->island_count, plural(info->island_count), info->area);
}
