// The camera looks down, so what is higher hides what is lower. Polygons and lines are cut into bands of height, and
// painted from the lowest band up. Walls and lines are then drawn again, faintly, so that they show under a floor.
#include "drawing.h"

#include "page.h"

#include <math.h>
#include <stdlib.h>

#define TOP_BAND 32

// Round the compass, so that a trail's colour tells where it went.
static const colour heading_colours[] = {{24, 110, 220}, {0, 145, 175},  {0, 150, 130}, {20, 145, 70}, {240, 100, 0},
                                         {165, 50, 190}, {125, 65, 210}, {80, 85, 220}, {24, 110, 220}};

typedef struct band_range {
    int low, high;
} band_range;

// The part of a polygon that lies in a band.
typedef struct slice {
    uint32_t polygon;
    int band;
} slice;

// The points of a stroke from `first` to `last`.
typedef struct piece {
    const stroke *stroke;
    size_t first, last;
    int band;
} piece;

typedef enum edge_use {
    AS_OUTLINE,
    AS_SEAMS, // the edges between polygons
    AS_WALLS,
    AS_SLABS, // the faces under walls that give a floor its thickness
} edge_use;

static int band_of(const layout *l, double y) {
    return (int)lround(relative_height(l, y) * TOP_BAND);
}

static double height_of_band(const layout *l, double band) {
    return l->low_y + l->height_range * band / TOP_BAND;
}

static uint32_t corner_count(const layout *l, uint32_t polygon) {
    return l->polygons->starts[polygon + 1] - l->polygons->starts[polygon];
}

static bw_vec3 corner_at(const layout *l, uint32_t polygon, uint32_t i) {
    return l->polygons->vertices[l->polygons->indices[l->polygons->starts[polygon] + i % corner_count(l, polygon)]];
}

static band_range bands_of_polygon(const layout *l, uint32_t polygon) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < corner_count(l, polygon); i++) {
        low = fmin(low, corner_at(l, polygon, i).y);
        high = fmax(high, corner_at(l, polygon, i).y);
    }
    return (band_range){band_of(l, low), band_of(l, high)};
}

// Tinted by height, and shaded by slope under a light from the top left.
static colour slice_colour(const layout *l, slice s) {
    bw_vec3 normal = {0};
    for (uint32_t i = 0; i < corner_count(l, s.polygon); i++) {
        bw_vec3 a = corner_at(l, s.polygon, i), b = corner_at(l, s.polygon, i + 1);
        normal.x += (a.y - b.y) * (a.z + b.z);
        normal.y += (a.z - b.z) * (a.x + b.x);
        normal.z += (a.x - b.x) * (a.y + b.y);
    }
    double slope = (normal.x + 0.7 * normal.z) / fmax(hypot(normal.y, hypot(normal.x, normal.z)), 1e-300);
    return colour_times(height_colour(l, height_of_band(l, s.band)), 1 - 0.16 * slope);
}

// Moves `end` along its edge until it is in the band.
static page_point clip_end(const layout *l, bw_vec3 end, bw_vec3 other, int band) {
    int own = band_of(l, end.y);
    double t = own == band ? 0 : (height_of_band(l, band + (own > band ? 0.5 : -0.5)) - end.y) / (other.y - end.y);
    page_point a = svg_project(&l->page, end), b = svg_project(&l->page, other);
    return (page_point){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

// Gives false if no part of the edge is in the slice.
static bool clip_edge(const layout *l, slice s, uint32_t i, page_point *from, page_point *to) {
    bw_vec3 a = corner_at(l, s.polygon, i), b = corner_at(l, s.polygon, i + 1);
    if ((band_of(l, a.y) - s.band) * (band_of(l, b.y) - s.band) > 0) return false;
    *from = clip_end(l, a, b, s.band);
    *to = clip_end(l, b, a, s.band);
    return true;
}

static void begin_edges(const layout *l, slice s, edge_use use) {
    static const char *const classes[] = {"floor", "seam", "wall", "slab"};
    svg_print(&l->page, "<path class=\"%s\"", classes[use]);
    if (use == AS_OUTLINE) svg_colour(&l->page, "stroke", slice_colour(l, s));
    if (use == AS_OUTLINE) svg_colour(&l->page, "fill", slice_colour(l, s));
    if (use == AS_SLABS) svg_colour(&l->page, "fill", colour_times(slice_colour(l, s), 0.6));
    svg_print(&l->page, " d=\"");
}

static void draw_edges(const layout *l, slice s, edge_use use) {
    bool has_begun = false;
    for (uint32_t i = 0; i < corner_count(l, s.polygon); i++) {
        bool is_wall = l->polygons->walls[l->polygons->starts[s.polygon] + i];
        page_point a, b;
        if ((use != AS_OUTLINE && is_wall == (use == AS_SEAMS)) || !clip_edge(l, s, i, &a, &b)) continue;
        bool faces_camera = l->slab > 0 && b.x > a.x;
        if (use == AS_SLABS && !faces_camera) continue;
        if (!has_begun) begin_edges(l, s, use);
        svg_path_to(&l->page, use == AS_OUTLINE && has_begun ? 'L' : 'M', a);
        svg_path_to(&l->page, 'L', b);
        if (use == AS_SLABS) svg_print(&l->page, "v%.1fl%.1f %.1fz", l->slab, a.x - b.x, a.y - b.y);
        has_begun = true;
    }
    if (has_begun) svg_print(&l->page, "%s\"/>\n", use == AS_OUTLINE ? "z" : "");
}

static void draw_slices(const layout *l, const band_range *ranges, int band, edge_use use) {
    for (uint32_t polygon = 0; polygon < l->polygons->polygon_count; polygon++) {
        if (ranges[polygon].low <= band && band <= ranges[polygon].high) draw_edges(l, (slice){polygon, band}, use);
    }
}

static colour trail_colour(const stroke *s) {
    bw_vec3 start = s->points[0], end = s->points[s->count - 1];
    if (hypot(end.x - start.x, end.z - start.z) <= 4 * s->radius) return (colour){130, 140, 152};
    double turns = atan2(end.z - start.z, end.x - start.x) / (2 * acos(-1));
    return colour_along(heading_colours, COUNT_OF(heading_colours), turns - floor(turns));
}

// A path gets a ring at its start and a dot at its end. A trail gets its agent, at its true size.
static void draw_ends(const layout *l, const stroke *s) {
    if (!s->count) return;
    page_point start = svg_project(&l->page, s->points[0]), end = svg_project(&l->page, s->points[s->count - 1]);
    if (s->is_path) {
        double radius = l->drawing->path_count > 1 ? 2 : 6;
        for (int is_end = 0; is_end <= 1; is_end++) {
            page_point at = is_end ? end : start;
            svg_print(&l->page, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" stroke-width=\"%g\"/>\n",
                      is_end ? "goal" : "start", at.x, at.y, radius, radius / 2);
        }
        return;
    }
    double radius = fmax(s->radius * l->page.scale, 1.5), squash = hypot(l->page.down.x, l->page.down.z);
    svg_print(&l->page, "<ellipse class=\"agent\" cx=\"%.1f\" cy=\"%.1f\" rx=\"%.1f\" ry=\"%.1f\"", end.x, end.y,
              radius, radius * squash);
    svg_colour(&l->page, "fill", trail_colour(s));
    svg_print(&l->page, "/>\n");
}

static void draw_piece(const layout *l, const piece *p) {
    const stroke *s = p->stroke;
    svg_print(&l->page, "<path class=\"%s\"", s->is_path ? "route" : "trail");
    if (!s->is_path) svg_colour(&l->page, "stroke", trail_colour(s));
    svg_print(&l->page, " d=\"");
    for (size_t i = p->first; i <= p->last; i++) {
        svg_path_to(&l->page, i > p->first ? 'L' : 'M', svg_project(&l->page, s->points[i]));
    }
    svg_print(&l->page, "\"/>\n");
}

// Cuts the strokes where they change band. They are lifted, to stay clear of the ground that they lie on.
static size_t cut_strokes(const layout *l, piece *pieces) {
    const bw_mesh_info *info = bw_mesh_get_info(l->drawing->mesh);
    double lift = fmax(info->agent_max_climb, info->agent_height / 2);
    size_t count = 0;
    for (size_t number = 0; number < stroke_count(l->drawing); number++) {
        const stroke *s = stroke_at(l->drawing, number);
        for (size_t i = 0; i < s->count; i++) {
            size_t before = i ? i - 1 : 0;
            int band = band_of(l, fmax(s->points[before].y, s->points[i].y) + lift);
            if (i == 0 || band != pieces[count - 1].band) pieces[count++] = (piece){s, before, i, band};
            pieces[count - 1].last = i;
        }
    }
    return count;
}

static void draw_scene(const layout *l, band_range *ranges, piece *pieces) {
    for (uint32_t polygon = 0; polygon < l->polygons->polygon_count; polygon++) {
        ranges[polygon] = bands_of_polygon(l, polygon);
    }
    size_t piece_count = cut_strokes(l, pieces);
    int top = l->is_flat ? 0 : TOP_BAND;
    for (int band = 0; band <= top; band++) {
        draw_slices(l, ranges, band, AS_SLABS);
        draw_slices(l, ranges, band, AS_OUTLINE);
        draw_slices(l, ranges, band, AS_SEAMS);
        svg_print(&l->page, "<g id=\"band%d\">\n", band);
        draw_slices(l, ranges, band, AS_WALLS);
        for (const piece *p = pieces; p < pieces + piece_count; p++) {
            if (p->band == band) draw_piece(l, p);
        }
        svg_print(&l->page, "</g>\n");
    }
    svg_print(&l->page, "<g opacity=\"0.22\">\n");
    for (int band = 0; band < top; band++) svg_print(&l->page, "<use href=\"#band%d\"/>\n", band);
    svg_print(&l->page, "</g>\n");
    for (size_t i = 0; i < stroke_count(l->drawing); i++) draw_ends(l, stroke_at(l->drawing, i));
}

bool draw(const drawing *d, bw_output *output) {
    layout l = lay_out(d, output);
    size_t point_count = 0;
    for (size_t i = 0; i < stroke_count(d); i++) point_count += stroke_at(d, i)->count;
    band_range *ranges = calloc((size_t)l.polygons->polygon_count + 1, sizeof *ranges);
    piece *pieces = calloc(point_count + 1, sizeof *pieces);
    bool has_memory = ranges && pieces;
    if (has_memory) {
        begin_page(&l);
        draw_scene(&l, ranges, pieces);
        end_page(&l);
    }
    free(ranges);
    free(pieces);
    return has_memory;
}
