#include "ground.h"

#include <stdlib.h>

static outcome read_forbidden(rules *r, const char *word) {
    uint32_t tag;
    const char *end = parse_tag(word, &tag);
    if (!end || *end) return REFUSE("--forbid takes a tag such as 3, not '%s'", word);
    return add_cost(r, tag, BW_FORBIDDEN);
}

static outcome read_cost(rules *r, const char *word) {
    uint32_t tag;
    const char *sign = parse_tag(word, &tag);
    char *end = NULL;
    double cost = sign && *sign == '=' ? strtod(sign + 1, &end) : 0;
    if (is_cost(cost) && end && !*end) return add_cost(r, tag, cost);
    return REFUSE("--cost takes a tag and a cost from 0.000001 to 1000000, such as 3=2.5, not '%s'", word);
}

static outcome read_one_way(rules *r, const char *word) {
    uint32_t from, to;
    const char *end = parse_tag(word, &from);
    end = end && *end == ',' ? parse_tag(end + 1, &to) : NULL;
    if (!end || *end || from == to) return REFUSE("--one-way takes two different tags such as 3,0, not '%s'", word);
    return add_one_way(r, from, to);
}

static outcome read_words(rules *r, const word_list *words, outcome (*read)(rules *, const char *)) {
    outcome result = DONE;
    for (size_t i = 0; i < words->count && !result; i++) result = read(r, words->items[i]);
    return result;
}

outcome load_ground(ground *g, const char *mesh_path) {
    if (read_words(&g->rules, &g->forbidden, read_forbidden) || read_words(&g->rules, &g->costs, read_cost) ||
        read_words(&g->rules, &g->one_ways, read_one_way)) {
        return REFUSED;
    }
    if (load_world(g->world_path, &g->world) || add_rules(&g->rules, &g->world.rules)) return REFUSED;
    g->mesh = load_mesh(mesh_path, &g->load);
    if (!g->mesh) return REFUSED;
    double radius = bw_mesh_get_info(g->mesh)->agent_radius;
    if (g->load.agent_radius > 0 && g->load.agent_radius != radius) {
        remark("warning: --mesh-radius is ignored, since %s has a radius of its own, %g", mesh_path, radius);
    }
    return DONE;
}

static void warn_of_loose_link(const ground *g) {
    for (size_t i = 0; i < g->world.link_count; i++) {
        const bw_link *link = bw_mesh_get_link(g->mesh, g->world.links[i].id);
        if (link->from->is_stitched && link->to->is_stitched) continue;
        remark("warning: %s: links[%zu].%s is too far from the ground; see its \"snap\"", g->world_path, i,
               link->from->is_stitched ? "to" : "from");
        return;
    }
}

outcome open_ground(ground *g, bw_query **query) {
    if (apply_world(&g->world, g->mesh, g->time)) return REFUSED;
    warn_of_loose_link(g);
    bw_error error;
    *query = bw_query_create(g->mesh, &g->query_def, &error);
    return *query ? DONE : refuse_error(&error);
}

void release_ground(ground *g) {
    bw_mesh_destroy(g->mesh);
    release_world(&g->world);
    release_rules(&g->rules);
    free(g->forbidden.items);
    free(g->costs.items);
    free(g->one_ways.items);
}
