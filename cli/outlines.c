// The commands whose answer is a list of polygons or of loops.
#include "commands.h"
#include "probe.h"

#include <math.h>

// Prints one line for a ring of the mesh's vertices.
static outcome report_ring(const probe *p, const char *kind, uint32_t number, uint32_t island, const uint32_t *ring,
                           uint32_t count) {
    const bw_vec3 *vertices = bw_mesh_get_polygons(p->ground.mesh)->vertices;
    if (p->json) {
        json_t *points = json_array();
        for (uint32_t i = 0; i < count; i++) points = json_and(points, json_point(vertices[ring[i]]));
        return print_json(
            json_pack("{sI sI so}", kind, (json_int_t)number, "island", (json_int_t)island, "points", points));
    }
    printf("%s %u, island %u:", kind, number, island);
    for (uint32_t i = 0; i < count; i++) print_point(" ", vertices[ring[i]]);
    putchar('\n');
    return DONE;
}

static outcome report_polygons(const probe *p, const bw_polygon_list *list) {
    if (list->error) return refuse_error(list->error);
    const bw_polygons *all = bw_mesh_get_polygons(p->ground.mesh);
    outcome result = list->count ? DONE : ANSWER_IS_NO;
    for (uint32_t i = 0; i < list->count && !result; i++) {
        uint32_t polygon = list->polygons[i], first = all->starts[polygon];
        result = report_ring(p, "polygon", polygon, all->islands[polygon], all->indices + first,
                             all->starts[polygon + 1] - first);
    }
    return result;
}

static outcome run_polygons(command_line *line) {
    probe p;
    bw_vec3 low = NO_POINT, high = NO_POINT, centre = NO_POINT;
    double radius = NAN, height = 2;
    const option options[] = {
        {"--low", "X,Y,Z", OPTION_POINT, &low, "The low corner of a box", false},
        {"--high", "X,Y,Z", OPTION_POINT, &high, "Its high corner", false},
        {"--at", "X,Y,Z", OPTION_POINT, &centre, "The centre of a circle", false},
        {"--within", "DISTANCE", OPTION_DISTANCE, &radius, "Its radius", false},
        {"--height", "DISTANCE", OPTION_DISTANCE, &height, "How far it reaches up and down", false},
        {0},
    };
    begin_uncut_probe(&p, line, options);
    int box_parts = !isnan(low.x) + !isnan(high.x), circle_parts = !isnan(centre.x) + !isnan(radius);
    if (box_parts + circle_parts != 2 || box_parts == 1) {
        return end_probe(&p, refuse_usage(line, "polygons needs either --low and --high, or --at and --within"));
    }
    return end_probe(&p, report_polygons(&p, box_parts ? bw_polygons_in_box(p.query, low, high)
                                                       : bw_polygons_in_circle(p.query, centre, radius, height)));
}

static outcome run_border(command_line *line) {
    probe p;
    begin_uncut_probe(&p, line, (option[]){{0}});
    const bw_loops *loops = bw_border_loops(p.query);
    outcome result = loops->error ? refuse_error(loops->error) : DONE;
    for (uint32_t i = 0; i < loops->count && !result; i++) {
        uint32_t first = loops->starts[i];
        result = report_ring(&p, "loop", i, loops->islands[i], loops->vertices + first, loops->starts[i + 1] - first);
    }
    return end_probe(&p, result);
}

const command polygons_command = {
    .name = "polygons",
    .usage = "MESH (--low X,Y,Z --high X,Y,Z | --at X,Y,Z --within DISTANCE) [OPTION...]",
    .summary = "List the polygons in a box or a circle",
    .details = "Each polygon that touches it is one line, with its corners. If there is none, it exits with 1.",
    .examples = "  byway polygons level.byway --low 0,-1,0 --high 10,1,10\n"
                "  byway polygons level.byway --at 22,0,20 --within 3 --json\n",
    .run = run_polygons,
    ONE_MESH,
};

const command border_command = {
    .name = "border",
    .usage = "MESH [OPTION...]",
    .summary = "List the outlines and holes as loops",
    .details = "Each loop is one line. It runs the way the polygons do, and does not repeat its first point.",
    .examples = "  byway border level.byway --json\n",
    .run = run_border,
    ONE_MESH,
};
