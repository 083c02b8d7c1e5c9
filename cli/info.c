#include "commands.h"
#include "mesh_file.h"
#include "picture.h"

typedef struct repair {
    const char *key, *meaning;
    uint32_t count;
} repair;

static json_t *info_as_json(const bw_mesh_info *info, const repair *repairs) {
    json_t *counts = json_object();
    for (const repair *r = repairs; r->key; r++) counts = json_with(counts, r->key, json_integer(r->count));
    return json_pack("{sI sI sf sI sI so so sf sf sf sf sI so}", "polygons", (json_int_t)info->polygon_count,
                     "vertices", (json_int_t)info->vertex_count, "area", info->area, "islands",
                     (json_int_t)info->island_count, "tiles", (json_int_t)info->tile_count, "low",
                     json_point(info->low), "high", json_point(info->high), "resolution", info->resolution,
                     "agent_radius", info->agent_radius, "agent_height", info->agent_height, "agent_max_climb",
                     info->agent_max_climb, "index_bytes", (json_int_t)info->index_bytes, "repairs", counts);
}

static void print_info(const bw_mesh_info *info, const repair *repairs) {
    printf("polygons  %u\nvertices  %u\narea      %.7g\nislands   %u\ntiles     %u\n", info->polygon_count,
           info->vertex_count, info->area, info->island_count, info->tile_count);
    printf("bounds    %.7g,%.7g,%.7g to %.7g,%.7g,%.7g\n", info->low.x, info->low.y, info->low.z, info->high.x,
           info->high.y, info->high.z);
    printf("agent     ");
    if (info->agent_radius > 0) printf("radius %g, ", info->agent_radius);
    if (info->agent_height > 0) printf("height %g, ", info->agent_height);
    printf("step %g\n", info->agent_max_climb);
    if (info->index_bytes) printf("index     %.3g MB\n", (double)info->index_bytes / 1e6);
    const char *label = "repairs";
    for (const repair *r = repairs; r->key; r++) {
        if (!r->count) continue;
        printf("%-10s%s: %u\n", label, r->meaning, r->count);
        label = "";
    }
    if (*label) printf("%-10snone\n", label);
}

static outcome describe(const bw_mesh_info *info, bool json) {
    const repair repairs[] = {
        {"welded_vertices", "vertices welded", info->welded_vertices},
        {"flipped_polygons", "polygons turned over", info->flipped_polygons},
        {"split_polygons", "concave polygons split", info->split_polygons},
        {"dropped_polygons", "empty or repeated polygons dropped", info->dropped_polygons},
        {"joined_junctions", "T-junctions joined", info->joined_junctions},
        {"overlapping_edges", "edges where polygons overlap, joined to one only", info->overlapping_edges},
        {0},
    };
    if (json) return print_json(info_as_json(info, repairs));
    print_info(info, repairs);
    return DONE;
}

static outcome run_info(command_line *line) {
    bool json = false;
    bw_load_def load = bw_default_load_def();
    picture_settings svg = {0};
    const option options[] = {JSON_OPTION(&json), PICTURE_OPTIONS(&svg), WELD_OPTIONS(&load), {0}};
    read_options(line, options);

    bw_mesh *mesh = load_mesh(line->words[0], &load);
    if (!mesh) return REFUSED;
    picture *p;
    outcome result = picture_create(&svg, mesh, &p);
    if (!result) result = picture_save_mesh(p, line->words[0]);
    picture_destroy(p);
    if (!result) result = describe(bw_mesh_get_info(mesh), json);
    bw_mesh_destroy(mesh);
    return result;
}

const command info_command = {
    .name = "info",
    .usage = "MESH [OPTION...]",
    .summary = "Describe a navmesh, and what was repaired in it",
    .details = "An island is a piece of ground with no way to the others. The area is measured in plan view.",
    .examples = "  byway info level.byway\n"
                "  byway info navmesh.obj --svg navmesh.svg\n",
    .run = run_info,
    ONE_MESH,
};
