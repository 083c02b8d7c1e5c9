// Layers: views of the same base for larger agents, with a strip cut away along every wall.
#include "mesh/edit/commit.h"

#include "base/error.h"
#include "mesh/geometry.h"
#include "mesh/view.h"

void bwi_drop_unheld_layers(bwi_edits *edits, const bwi_layer *spared) {
    for (bwi_layer **link = &edits->layers; *link;) {
        bwi_layer *layer = *link;
        if (layer->holders > 0 || layer == spared) {
            link = &layer->next;
            continue;
        }
        *link = layer->next;
        bwi_view_release(&layer->mesh);
        bwi_release(&edits->mesh->allocator, layer);
    }
}

// It has arenas of its own, since another thread may be staging.
static bwi_layer *derive(bwi_edits *edits, double radius, bw_error *error) {
    const bw_mesh *mesh = edits->mesh;
    bwi_arena kept = {.allocator = mesh->allocator}, scratch = kept;
    bwi_view_plan plan = {.edits = edits, .recut = {.kept = &kept, .scratch = &scratch, .slots = &edits->live}};
    bw_status status = bwi_plan_fresh_view(&plan, mesh->base, radius, mesh->revision, error);
    bwi_arena_release(&kept);
    bwi_arena_release(&scratch);
    bwi_layer *layer = status ? NULL : BWI_NEW(&mesh->allocator, bwi_layer, 1);
    if (!layer || !bwi_plan_graph(mesh, false, &plan.graph)) {
        if (!status) bwi_out_of_memory(error);
        bwi_release(&mesh->allocator, layer);
        bwi_view_release(&plan.fresh);
        return NULL;
    }
    *layer = (bwi_layer){.mesh = plan.fresh, .next = edits->layers};
    layer->mesh.base_revision = mesh->base_revision;
    layer->mesh.tags = mesh->tags;
    layer->mesh.tag_count = mesh->tag_count;
    bwi_apply_graph(&layer->mesh, plan.graph, mesh->revision, radius - mesh->settings.agent_radius);
    return edits->layers = layer;
}

const bw_mesh *bwi_mesh_for_radius(const bw_mesh *mesh, double radius, bw_error *error) {
    if (!bwi_is_length(radius)) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "the radius must be finite, and not negative");
        return NULL;
    }
    radius = BWI_MAX(radius, mesh->settings.agent_radius);
    if (radius == mesh->base->settings.agent_radius) return mesh;
    bwi_edits *edits = mesh->edits;
    bwi_lock(&edits->lock);
    bwi_layer *layer = edits->layers;
    while (layer && layer->mesh.settings.agent_radius != radius) layer = layer->next;
    if (!layer) layer = derive(edits, radius, error);
    if (layer) layer->holders++;
    bwi_unlock(&edits->lock);
    return layer ? &layer->mesh : NULL;
}

// The last one to be let go is kept until the ground changes, for those who make a query for each path.
void bwi_let_go(const bw_mesh *layer) {
    if (!layer || !bwi_is_layer(layer)) return;
    bwi_edits *edits = layer->edits;
    bwi_layer *held = (bwi_layer *)layer;
    bwi_lock(&edits->lock);
    if (--held->holders == 0) bwi_drop_unheld_layers(edits, held);
    bwi_unlock(&edits->lock);
}
