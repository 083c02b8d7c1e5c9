// The camera looks down, so what is higher hides what is lower. Polygons and pieces of line are sorted by height and
// painted in that order. The lines are then drawn again, faintly, so that those under a floor can still be followed.
#include "drawing.h"

#include <math.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// In pixels.
#define PAGE_WIDTH 1200
#define TALLEST_SCENE 1000
#define MARGIN 32
#define HEADER 72
#define FOOTER 52
#define KEY_WIDTH 160

#define INK "#22303f"
#define FAINT_INK "#66758a"
#define PATH_INK "#e3264f"

// Lines are sorted into this many bands of height, which keeps the pieces of a line few.
#define BAND_COUNT 48

static const colour height_colours[] = {{208, 226, 238}, {190, 226, 212}, {226, 232, 180}, {250, 224, 176}};
// Round the compass, so that a trail's colour tells where it went.
static const colour heading_colours[] = {{24, 110, 220}, {0, 150, 110}, {235, 115, 10}, {160, 60, 200}, {24, 110, 220}};

typedef struct layout {
    svg page;
    const drawing *drawing;
    const bw_polygons *polygons;
    double low_y, height_range;
    double page_height;
    double wall_width, slab; // in pixels; the slab is the thickness that floors are given
} layout;

// A polygon, or the points of a stroke from `first` to `last`.
typedef struct shape {
    int band;
    double order; // within the band
    const stroke *stroke;
    size_t first, last;
    size_t number;
} shape;

static size_t stroke_count(const drawing *d) {
    return d->trail_count + d->path_count;
}

static const stroke *stroke_at(const drawing *d, size_t i) {
    return i < d->trail_count ? &d->trails[i] : &d->paths[i - d->trail_count];
}

static page_box measure(const layout *l) {
    page_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < l->polygons->vertex_count; i++) svg_include(&l->page, l->polygons->vertices[i], &box);
    for (size_t i = 0; i < stroke_count(l->drawing); i++) {
        const stroke *s = stroke_at(l->drawing, i);
        for (const bw_vec3 *p = s->points; p && p < s->points + s->count; p++) {
            svg_include(&l->page, (bw_vec3){p->x - s->radius, p->y, p->z - s->radius}, &box);
            svg_include(&l->page, (bw_vec3){p->x + s->radius, p->y, p->z + s->radius}, &box);
        }
    }
    return box.low.x <= box.high.x ? box : (page_box){{0, 0}, {0, 0}};
}

static layout lay_out(const drawing *d, bw_output *output) {
    const bw_mesh_info *info = bw_mesh_get_info(d->mesh);
    layout l = {.page = {.output = output, .right = {1, 0, 0}, .down = {0, 0, 1}, .scale = 1},
                .drawing = d,
                .polygons = bw_mesh_get_polygons(d->mesh),
                .low_y = info->low.y,
                .height_range = info->high.y - info->low.y};
    if (d->is_oblique) {
        // Turned 20 degrees about Y, and looking down at 45.
        l.page.right = (bw_vec3){0.940, 0, -0.342};
        l.page.down = (bw_vec3){0.242, -0.707, 0.664};
    }
    page_box box = measure(&l);
    double width = box.high.x - box.low.x, height = box.high.y - box.low.y;
    double scale = fmin((PAGE_WIDTH - 2 * MARGIN) / width, TALLEST_SCENE / height);
    l.page.scale = scale = isfinite(scale) ? scale : 1;
    l.page.offset = (page_point){(PAGE_WIDTH - scale * width) / 2 - scale * box.low.x, HEADER + 8 - scale * box.low.y};
    l.page_height = ceil(HEADER + 8 + scale * height + MARGIN / 2.0 + FOOTER);
    l.wall_width = fmin(1.5, fmax(0.4, 45 / sqrt(1.0 + info->polygon_count)));
    l.slab = d->is_oblique ? 5 * l.wall_width : 0;
    return l;
}

// From 0 at the lowest ground to 1 at the highest.
static double relative_height(const layout *l, double y) {
    return l->height_range > 0 ? fmin(fmax((y - l->low_y) / l->height_range, 0), 1) : 0;
}

static bool is_flat(const layout *l) {
    return l->height_range * l->page.scale < 1;
}

static int band_of(const layout *l, double y) {
    return is_flat(l) ? 0 : (int)(relative_height(l, y) * BAND_COUNT);
}

static bw_vec3 corner_at(const layout *l, size_t polygon, uint32_t i) {
    uint32_t first = l->polygons->starts[polygon], size = l->polygons->starts[polygon + 1] - first;
    return l->polygons->vertices[l->polygons->indices[first + i % size]];
}

static uint32_t corner_count(const layout *l, size_t polygon) {
    return l->polygons->starts[polygon + 1] - l->polygons->starts[polygon];
}

static double mean_height(const layout *l, size_t polygon) {
    double sum = 0;
    for (uint32_t i = 0; i < corner_count(l, polygon); i++) sum += corner_at(l, polygon, i).y;
    return sum / corner_count(l, polygon);
}

// Tinted by height, and shaded by slope under a light from the top left.
static colour polygon_colour(const layout *l, size_t polygon) {
    bw_vec3 normal = {0};
    for (uint32_t i = 0; i < corner_count(l, polygon); i++) {
        bw_vec3 a = corner_at(l, polygon, i), b = corner_at(l, polygon, i + 1);
        normal.x += (a.y - b.y) * (a.z + b.z);
        normal.y += (a.z - b.z) * (a.x + b.x);
        normal.z += (a.x - b.x) * (a.y + b.y);
    }
    double slope = (normal.x + 0.7 * normal.z) / fmax(hypot(normal.y, hypot(normal.x, normal.z)), 1e-300);
    double height = is_flat(l) ? 0 : relative_height(l, mean_height(l, polygon));
    return colour_times(colour_along(height_colours, COUNT_OF(height_colours), height), 1 - 0.16 * slope);
}

static void trace_walls(const layout *l, size_t polygon, bool as_slabs) {
    for (uint32_t i = 0; i < corner_count(l, polygon); i++) {
        if (!l->polygons->walls[l->polygons->starts[polygon] + i]) continue;
        page_point a = svg_project(&l->page, corner_at(l, polygon, i));
        page_point b = svg_project(&l->page, corner_at(l, polygon, i + 1));
        bool faces_camera = b.x > a.x;
        if (as_slabs && !faces_camera) continue;
        svg_path_to(&l->page, 'M', a);
        svg_path_to(&l->page, 'L', b);
        if (as_slabs) svg_print(&l->page, "v%.1fl%.1f %.1fz", l->slab, a.x - b.x, a.y - b.y);
    }
}

static bool has_wall(const layout *l, size_t polygon) {
    for (uint32_t corner = l->polygons->starts[polygon]; corner < l->polygons->starts[polygon + 1]; corner++) {
        if (l->polygons->walls[corner]) return true;
    }
    return false;
}

static void draw_slabs(const layout *l, size_t polygon) {
    if (l->slab == 0 || !has_wall(l, polygon)) return;
    svg_print(&l->page, "<path");
    svg_colour(&l->page, "fill", colour_times(polygon_colour(l, polygon), 0.58));
    svg_print(&l->page, " d=\"");
    trace_walls(l, polygon, true);
    svg_print(&l->page, "\"/>\n");
}

static void draw_floor(const layout *l, size_t polygon) {
    colour fill = polygon_colour(l, polygon);
    svg_print(&l->page, "<path class=\"floor\"");
    svg_colour(&l->page, "fill", fill);
    svg_colour(&l->page, "stroke", colour_times(fill, 0.9));
    svg_print(&l->page, " d=\"");
    for (uint32_t i = 0; i < corner_count(l, polygon); i++) {
        svg_path_to(&l->page, i ? 'L' : 'M', svg_project(&l->page, corner_at(l, polygon, i)));
    }
    svg_print(&l->page, "z\"/>\n");
}

static void draw_walls(const layout *l, size_t polygon) {
    if (!has_wall(l, polygon)) return;
    svg_print(&l->page, "<path class=\"wall\" d=\"");
    trace_walls(l, polygon, false);
    svg_print(&l->page, "\"/>\n");
}

static colour trail_colour(const stroke *s) {
    bw_vec3 start = s->points[0], end = s->points[s->count - 1];
    if (hypot(end.x - start.x, end.z - start.z) <= 4 * s->radius) return (colour){130, 140, 152};
    double turns = atan2(end.z - start.z, end.x - start.x) / (2 * acos(-1));
    return colour_along(heading_colours, COUNT_OF(heading_colours), turns - floor(turns));
}

static void draw_end(const layout *l, const stroke *s, bool is_start) {
    page_point at = svg_project(&l->page, s->points[is_start ? 0 : s->count - 1]);
    if (s->is_path) {
        double radius = l->drawing->path_count > 1 ? 2 : 6;
        svg_print(&l->page, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" stroke-width=\"%g\"/>\n",
                  is_start ? "start" : "goal", at.x, at.y, radius, radius / 2);
    } else if (!is_start) {
        double radius = fmax(s->radius * l->page.scale, 1.5), squash = hypot(l->page.down.x, l->page.down.z);
        svg_print(&l->page, "<ellipse class=\"agent\" cx=\"%.1f\" cy=\"%.1f\" rx=\"%.1f\" ry=\"%.1f\"", at.x, at.y,
                  radius, radius * squash);
        svg_colour(&l->page, "fill", trail_colour(s));
        svg_print(&l->page, "/>\n");
    }
}

static void draw_line(const layout *l, const shape *piece) {
    const stroke *s = piece->stroke;
    svg_print(&l->page, "<path class=\"%s\"", s->is_path ? "route" : "trail");
    if (!s->is_path) svg_colour(&l->page, "stroke", trail_colour(s));
    svg_print(&l->page, " d=\"");
    for (size_t i = piece->first; i <= piece->last; i++) {
        svg_path_to(&l->page, i > piece->first ? 'L' : 'M', svg_project(&l->page, s->points[i]));
    }
    svg_print(&l->page, "\"/>\n");
}

static void draw_lines(const layout *l, const shape *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) draw_line(l, &pieces[i]);
    for (const shape *piece = pieces; piece < pieces + count; piece++) {
        if (piece->first == 0) draw_end(l, piece->stroke, true);
        if (piece->last + 1 == piece->stroke->count) draw_end(l, piece->stroke, false);
    }
}

static size_t list_polygons(const layout *l, shape *shapes) {
    for (size_t polygon = 0; polygon < l->polygons->polygon_count; polygon++) {
        double lowest = INFINITY;
        for (uint32_t i = 0; i < corner_count(l, polygon); i++) lowest = fmin(lowest, corner_at(l, polygon, i).y);
        shapes[polygon] = (shape){band_of(l, lowest), mean_height(l, polygon), NULL, polygon, polygon, polygon};
    }
    return l->polygons->polygon_count;
}

// Cuts the strokes where they change band. They are lifted by a step, to stay clear of the ground that they lie on.
static size_t list_pieces(const layout *l, shape *shapes, size_t count) {
    double lift = bw_mesh_get_info(l->drawing->mesh)->agent_max_climb;
    for (size_t number = 0; number < stroke_count(l->drawing); number++) {
        const stroke *s = stroke_at(l->drawing, number);
        for (size_t i = 0; i < s->count; i++) {
            size_t before = i ? i - 1 : 0;
            int band = band_of(l, fmax(s->points[before].y, s->points[i].y) + lift);
            if (i == 0 || band != shapes[count - 1].band) {
                shapes[count] = (shape){band, INFINITY, s, before, i, count};
                count++;
            }
            shapes[count - 1].last = i;
        }
    }
    return count;
}

static int compare_shapes(const void *first, const void *second) {
    const shape *a = first, *b = second;
    if (a->band != b->band) return a->band - b->band;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return a->number < b->number ? -1 : a->number > b->number;
}

// Draws the band that starts at `begin`, and gives its end.
static const shape *draw_band(const layout *l, const shape *begin, const shape *limit) {
    const shape *lines = begin;
    while (lines < limit && lines->band == begin->band && !lines->stroke) lines++;
    const shape *end = lines;
    while (end < limit && end->band == begin->band) end++;

    for (const shape *s = begin; s < lines; s++) draw_slabs(l, s->first);
    for (const shape *s = begin; s < lines; s++) draw_floor(l, s->first);
    svg_print(&l->page, "<g id=\"band%d\">\n", begin->band);
    for (const shape *s = begin; s < lines; s++) draw_walls(l, s->first);
    draw_lines(l, lines, (size_t)(end - lines));
    svg_print(&l->page, "</g>\n");
    return end;
}

static bool draw_scene(const layout *l) {
    size_t most = l->polygons->polygon_count + 1;
    for (size_t i = 0; i < stroke_count(l->drawing); i++) most += stroke_at(l->drawing, i)->count;
    shape *shapes = calloc(most, sizeof *shapes);
    if (!shapes) return false;
    size_t count = list_pieces(l, shapes, list_polygons(l, shapes));
    qsort(shapes, count, sizeof *shapes, compare_shapes);
    for (const shape *at = shapes; at < shapes + count;) at = draw_band(l, at, shapes + count);

    svg_print(&l->page, "<g opacity=\"0.22\">\n");
    for (size_t i = 1; i < count; i++) {
        if (shapes[i].band != shapes[i - 1].band) svg_print(&l->page, "<use href=\"#band%d\"/>\n", shapes[i - 1].band);
    }
    svg_print(&l->page, "</g>\n");
    free(shapes);
    return true;
}

static void draw_header(const layout *l) {
    const svg *page = &l->page;
    double line_width = fmax(0.5, fmin(1.8, 12 / sqrt(1.0 + (double)stroke_count(l->drawing))));
    svg_print(page,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
              "stroke-linejoin=\"round\" stroke-linecap=\"round\" font-family=\"Helvetica, Arial, sans-serif\">\n",
              PAGE_WIDTH, l->page_height, PAGE_WIDTH, l->page_height);
    svg_print(page,
              "<style>\n.floor{stroke-width:%.2f}\n.wall{fill:none;stroke:" INK ";stroke-width:%.2f}\n"
              ".trail{fill:none;stroke-width:%.2f;stroke-opacity:0.55;stroke-linecap:butt}\n"
              ".agent{stroke:#fff;stroke-width:0.6}\n.route{fill:none;stroke:" PATH_INK ";stroke-width:%.2f}\n"
              ".start{fill:#fff;stroke:" PATH_INK "}\n.goal{fill:" PATH_INK ";stroke:" PATH_INK "}\n"
              ".note{font-size:13px;fill:" FAINT_INK "}\n</style>\n",
              l->wall_width / 2, l->wall_width, line_width, l->drawing->path_count > 1 ? line_width : 3.2);
    svg_print(page, "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    svg_print(page, "<text x=\"%d\" y=\"36\" font-size=\"19\" font-weight=\"bold\" fill=\"" INK "\">", MARGIN);
    svg_text(page, l->drawing->title);
    svg_print(page, "</text>\n<text x=\"%d\" y=\"57\" class=\"note\">", MARGIN);
    svg_text(page, l->drawing->caption);
    svg_print(page, "</text>\n");
}

// Two axes of a round length, which give the scale and the directions.
static void draw_axes(const layout *l) {
    const svg *page = &l->page;
    double longest = 110 / page->scale, length = pow(10, floor(log10(longest)));
    length *= longest >= 5 * length ? 5 : longest >= 2 * length ? 2 : 1;
    page_point at = {MARGIN + 16, l->page_height - FOOTER - 6};
    page_point x = {length * page->scale * page->right.x, length * page->scale * page->down.x};
    page_point z = {30 * page->right.z, 30 * page->down.z};
    svg_print(page, "<path fill=\"none\" stroke=\"" FAINT_INK "\" d=\"M%.1f %.1fl%.1f %.1fl%.1f %.1fm0 -4v8\"/>\n",
              at.x + z.x, at.y + z.y, -z.x, -z.y, x.x, x.y);
    svg_print(page, "<text class=\"note\" x=\"%.1f\" y=\"%.1f\">%g along X</text>\n", at.x + x.x + 8, at.y + x.y + 4,
              length);
    svg_print(page, "<text class=\"note\" x=\"%.1f\" y=\"%.1f\">Z</text>\n", at.x + 1.5 * z.x - 4, at.y + z.y + 15);
}

static void draw_height_key(const layout *l) {
    const svg *page = &l->page;
    svg_print(page, "<linearGradient id=\"heights\">");
    size_t last = COUNT_OF(height_colours) - 1;
    for (size_t i = 0; i <= last; i++) {
        svg_print(page, "<stop offset=\"%.2f\"", (double)i / (double)last);
        svg_colour(page, "stop-color", height_colours[i]);
        svg_print(page, "/>");
    }
    double x = PAGE_WIDTH - MARGIN - KEY_WIDTH, y = l->page_height - FOOTER + 4;
    svg_print(page,
              "</linearGradient>\n<rect x=\"%g\" y=\"%g\" width=\"%d\" height=\"10\" fill=\"url(#heights)\" "
              "stroke=\"" FAINT_INK "\" stroke-width=\"0.5\"/>\n<text class=\"note\" x=\"%g\" y=\"%g\">Y %.4g</text>\n"
              "<text class=\"note\" x=\"%g\" y=\"%g\" text-anchor=\"end\">%.4g</text>\n",
              x, y, KEY_WIDTH, x, y + 26, l->low_y, x + KEY_WIDTH, y + 26, l->low_y + l->height_range);
}

bool draw(const drawing *d, bw_output *output) {
    layout l = lay_out(d, output);
    draw_header(&l);
    if (!draw_scene(&l)) return false;
    draw_axes(&l);
    if (!is_flat(&l)) draw_height_key(&l);
    svg_print(&l.page, "</svg>\n");
    return true;
}
