// Giving the start and the goal their places: by snapping, by hooking, or on the graph.
#include "path/query.h"

#include "base/error.h"
#include "mesh/rules.h"

enum {
    WORK_OF_LOCATING = 4
};

static bool is_start(const bw_query *query, const bwi_end *end) {
    return end == &query->pathing.start;
}

static bool refuse(bw_query *query, const bwi_end *end, bw_path_status status) {
    bwi_end_at_fault(query, status, is_start(query, end) ? BW_FAULT_START : BW_FAULT_GOAL);
    return false;
}

bool bwi_set_end(bw_query *query, bwi_end *end, const bwi_location *location) {
    if (!bwi_list_sides(query->mesh, location, &query->def.allocator, &end->sides)) {
        return !bwi_path_out_of_memory(query);
    }
    end->stop = bwi_stop_on_ground(end->sides.items[0], location->position);
    end->may_be_on_edge = location->may_be_on_edge;
    return true;
}

static bool keep_allowed_sides(bw_query *query, bwi_end *end) {
    const bw_traversal *rules = query->pathing.options.rules;
    if (!rules) return true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < end->sides.count; i++) {
        if (bwi_may_stand(query->mesh, rules, end->sides.items[i])) end->sides.items[kept++] = end->sides.items[i];
    }
    end->sides.count = kept;
    end->stop.place = end->sides.items[0];
    return kept > 0 || refuse(query, end, BW_PATH_FORBIDDEN);
}

static bool place_on_graph(bw_query *query, bwi_end *end, const bw_path_end *def) {
    const bw_mesh *mesh = query->mesh;
    const bwi_graph_node *node = bwi_graph_node_of(mesh->graph, def->vertex);
    const bw_link *link = bwi_graph_link_of(mesh->graph, def->link);
    if (!node && !link) {
        bwi_set_error(&query->pathing.error, BW_ERROR_STALE_ID, "the %s's %s has been removed, or is not committed",
                      is_start(query, end) ? "start" : "goal", def->vertex.generation ? "vertex" : "link");
        return !bwi_end_path(query, BW_PATH_FAILED);
    }
    if (bwi_tag_cost(query->pathing.options.rules, node ? node->shown.tag : link->tag) == INFINITY) {
        return refuse(query, end, BW_PATH_FORBIDDEN);
    }
    end->stop =
        node ? bwi_stop_at_vertex(mesh, def->vertex.index) : bwi_stop_on_link(mesh, def->link.index, def->fraction);
    end->given = end->stop.position;
    end->may_be_on_edge = true;
    end->sides.count = 0;
    return BWI_PUSH(&query->def.allocator, &end->sides, end->stop.place) || !bwi_path_out_of_memory(query);
}

// Most ends stand on the ground, and need no search. Returns false if it has begun one.
static bool begin_hooking(bw_query *query, bw_vec3 at, const bw_path_end *def, bwi_location *found) {
    bwi_pathing *p = &query->pathing;
    const bw_mesh *mesh = query->mesh;
    if (def->hook_distance == BW_SNAP) {
        if (bwi_ground_at(mesh, at, BWI_MIN(p->def.snap_distance, mesh->settings.agent_max_climb), found)) return true;
        bwi_begin_nearing(&p->nearing, mesh, at, p->def.snap_distance, BW_NONE);
    } else {
        if (bwi_ground_at(mesh, at, BWI_MIN(def->hook_below, def->hook_above), found)) return true;
        bwi_begin_nearing_in_plan(&p->nearing, mesh, at, def->hook_distance, def->hook_below, def->hook_above);
    }
    return false;
}

bool bwi_place_end(bw_query *query, bwi_end *end, uint32_t *work) {
    bwi_pathing *p = &query->pathing;
    const bw_path_end *def = is_start(query, end) ? &p->def.start : &p->def.goal;
    bwi_location found;
    if (!p->is_hooking) {
        if (*work == 0) return false;
        bwi_spend(work, WORK_OF_LOCATING);
        if (def->vertex.generation || def->link.generation) return place_on_graph(query, end, def);
        p->is_hooking = !begin_hooking(query, end->given, def, &found);
    }
    if (p->is_hooking) {
        if (!bwi_advance_nearing(&p->nearing, work)) return false;
        p->is_hooking = false;
        if (!bwi_end_nearing(&p->nearing, &found)) return refuse(query, end, BW_PATH_OFF_MESH);
    }
    return bwi_set_end(query, end, &found) && keep_allowed_sides(query, end);
}
