#include "page.h"

#include <math.h>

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

static const colour height_colours[] = {{208, 226, 238}, {190, 226, 212}, {226, 232, 180}, {250, 224, 176}};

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

layout lay_out(const drawing *d, bw_output *output) {
    const bw_mesh_info *info = bw_mesh_get_info(d->mesh);
    layout l = {.page = {.output = output, .right = {1, 0, 0}, .down = {0, 0, 1}, .scale = 1},
                .drawing = d,
                .polygons = d->ground ? d->ground : bw_mesh_get_polygons(d->mesh),
                .low_y = info->low.y,
                .height_range = info->high.y - info->low.y};
    if (d->is_oblique) {
        // Turned 15 degrees about Y, and looking down at 45.
        l.page.right = (bw_vec3){0.966, 0, -0.259};
        l.page.down = (bw_vec3){0.183, -0.707, 0.683};
    }
    page_box box = measure(&l);
    double width = box.high.x - box.low.x, height = box.high.y - box.low.y;
    double scale = fmin((PAGE_WIDTH - 2 * MARGIN) / width, TALLEST_SCENE / height);
    l.page.scale = scale = isfinite(scale) ? scale : 1;
    l.page.offset = (page_point){(PAGE_WIDTH - scale * width) / 2 - scale * box.low.x, HEADER + 8 - scale * box.low.y};
    l.page_height = ceil(HEADER + 8 + scale * height + MARGIN / 2.0 + FOOTER);
    l.is_flat = l.height_range * scale < 1;
    l.wall_width = fmin(1.5, fmax(0.4, 45 / sqrt(1.0 + info->polygon_count)));
    l.slab = d->is_oblique ? 5 * l.wall_width : 0;
    return l;
}

double relative_height(const layout *l, double y) {
    return l->is_flat ? 0 : fmin(fmax((y - l->low_y) / l->height_range, 0), 1);
}

colour height_colour(const layout *l, double y) {
    return colour_along(height_colours, COUNT_OF(height_colours), relative_height(l, y));
}

void begin_page(const layout *l) {
    const svg *page = &l->page;
    double line_width = fmax(0.5, fmin(1.8, 12 / sqrt(1.0 + (double)stroke_count(l->drawing))));
    svg_print(page,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
              "stroke-linejoin=\"round\" stroke-linecap=\"round\" font-family=\"Helvetica, Arial, sans-serif\">\n",
              PAGE_WIDTH, l->page_height, PAGE_WIDTH, l->page_height);
    svg_print(page,
              "<style>\n.floor{stroke-width:0.7}\n.seam{fill:none;stroke:" INK
              ";stroke-opacity:0.09;stroke-width:%.2f}\n.wall{fill:none;stroke:" INK ";stroke-width:%.2f}\n"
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
    svg_print(page, "<text class=\"note\" x=\"%.1f\" y=\"%.1f\">%g units along X</text>\n", at.x + x.x + 8,
              at.y + x.y + 4, length);
    svg_print(page, "<text class=\"note\" x=\"%.1f\" y=\"%.1f\">Z</text>\n", at.x + 1.5 * z.x - 4, at.y + z.y + 15);
}

// Drops the digits that are too fine to see.
static double label_height(const layout *l, double y) {
    double unit = pow(10, floor(log10(l->height_range)) - 2);
    return round(y / unit) * unit + 0.0;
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
              "stroke=\"" FAINT_INK "\" stroke-width=\"0.5\"/>\n<text class=\"note\" x=\"%g\" y=\"%g\">Y %g</text>\n"
              "<text class=\"note\" x=\"%g\" y=\"%g\" text-anchor=\"end\">%g</text>\n",
              x, y, KEY_WIDTH, x, y + 26, label_height(l, l->low_y), x + KEY_WIDTH, y + 26,
              label_height(l, l->low_y + l->height_range));
}

void end_page(const layout *l) {
    draw_axes(l);
    if (!l->is_flat) draw_height_key(l);
    svg_print(&l->page, "</svg>\n");
}
