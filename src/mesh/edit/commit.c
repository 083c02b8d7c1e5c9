// Committing: all that can fail is planned first, for the mesh and each of its layers, and then all is applied.
#include "mesh/edit/commit.h"

#include "base/error.h"
#include "base/sort.h"
#include "mesh/view.h"

// After a commit of more zones than this, the scratch memory is not kept.
enum {
    MOST_USUAL_JOBS = 256
};

typedef struct commit {
    bw_mesh *mesh;
    bwi_edits *edits;
    uint32_t *reprinted, *retagged; // stamps
    uint32_t reprinted_count, retagged_count;
    bool changes_tags;
    bwi_indices tags;
    bwi_movers movers;
    const bw_mesh *base; // a new one, if tiles change
    bwi_view_plan *plans;
    uint32_t plan_count;
} commit;

static bool is_printed(const bwi_slot *slot) {
    return slot->form && !bwi_is_moving(slot);
}

static bool is_same_point(bw_vec3 a, bw_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_same_shape(const bw_shape *a, const bw_shape *b) {
    bool is_same = a->kind == b->kind && is_same_point(a->center, b->center) && a->angle == b->angle &&
                   is_same_point(a->size, b->size) && a->radius == b->radius && a->outline_count == b->outline_count;
    for (uint32_t i = 0; is_same && i < a->outline_count; i++) is_same = is_same_point(a->outline[i], b->outline[i]);
    return is_same;
}

static bool has_same_prints(const bwi_slot *a, const bwi_slot *b) {
    if (!is_printed(a) || !is_printed(b)) return is_printed(a) == is_printed(b);
    return bwi_is_volume(a) == bwi_is_volume(b) && (a->stamp.tag == BW_TAG_HOLE) == (b->stamp.tag == BW_TAG_HOLE) &&
           a->stamp.priority == b->stamp.priority && is_same_shape(&a->stamp.shape, &b->stamp.shape);
}

static bool sort_out_changes(commit *c) {
    static const bwi_slot unused;
    bwi_edits *edits = c->edits;
    c->reprinted = BWI_TAKE(&edits->kept, uint32_t, edits->changed.count);
    c->retagged = BWI_TAKE(&edits->kept, uint32_t, edits->changed.count);
    if (edits->kept.failed) return false;
    for (uint32_t i = 0; i < edits->changed.count; i++) {
        uint32_t index = edits->changed.items[i];
        const bwi_slot *staged = &edits->staged.items[index];
        const bwi_slot *live = index < edits->live.count ? &edits->live.items[index] : &unused;
        c->changes_tags |= bwi_is_volume(staged) || bwi_is_volume(live);
        if (!has_same_prints(staged, live)) {
            c->reprinted[c->reprinted_count++] = index;
        } else if (staged->stamp.tag != live->stamp.tag) {
            c->retagged[c->retagged_count++] = index;
        }
    }
    return true;
}

// Those of the base and of the volumes.
static bool list_tags(commit *c) {
    const bw_mesh *base = c->base ? c->base : c->mesh->base;
    const bwi_slots *slots = &c->edits->staged;
    uint64_t *keys = BWI_TAKE(&c->edits->kept, uint64_t, 2 * ((size_t)base->tag_count + slots->count));
    if (!keys) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < base->tag_count; i++) keys[count++] = base->tags[i];
    for (const bwi_slot *slot = slots->items; slot != BWI_END(slots->items, slots->count); slot++) {
        if (bwi_is_volume(slot) && slot->stamp.tag != BW_TAG_HOLE) keys[count++] = slot->stamp.tag;
    }
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        if ((i == 0 || keys[i] != keys[i - 1]) && !BWI_PUSH(&c->mesh->allocator, &c->tags, (uint32_t)keys[i]))
            return false;
    }
    return true;
}

bw_status bwi_plan_fresh_view(bwi_view_plan *plan, const bw_mesh *base, double radius, uint64_t revision,
                              bw_error *error) {
    bwi_recut *recut = &plan->recut;
    recut->view = &plan->fresh;
    uint32_t *stamps = BWI_TAKE(recut->kept, uint32_t, recut->slots->count);
    if (!bwi_view_init(&plan->fresh, base, plan->edits, revision) || !stamps) return bwi_out_of_memory(error);
    plan->fresh.settings.agent_radius = plan->fresh.info.agent_radius = radius;
    recut->prints_walls = bwi_is_layer(&plan->fresh);
    recut->stamps = stamps;
    recut->stamp_count = 0;
    for (uint32_t i = 0; i < recut->slots->count; i++) {
        if (is_printed(&recut->slots->items[i])) stamps[recut->stamp_count++] = i;
    }
    bw_status status = bwi_plan_recut(recut, error);
    if (!status) bwi_apply_recut(recut);
    bwi_release_recut(recut);
    return status;
}

static bw_status plan_view(commit *c, bw_mesh *view, bw_error *error) {
    bwi_edits *edits = c->edits;
    bwi_view_plan *plan = &c->plans[c->plan_count++];
    *plan = (bwi_view_plan){.view = view, .edits = edits};
    plan->recut = (bwi_recut){.view = view,
                              .kept = &edits->kept,
                              .scratch = &edits->scratch,
                              .slots = &edits->staged,
                              .stamps = c->reprinted,
                              .stamp_count = c->reprinted_count};
    bool is_graph_staged = bwi_is_graph_staged(c->mesh);
    if ((c->base || is_graph_staged) && !bwi_plan_graph(c->mesh, true, &plan->graph)) return bwi_out_of_memory(error);
    if (!c->base) return bwi_plan_recut(&plan->recut, error);
    return bwi_plan_fresh_view(plan, c->base, view->settings.agent_radius, view->revision + 1, error);
}

static bw_status plan_views(commit *c, bw_error *error) {
    bwi_drop_unheld_layers(c->edits, NULL);
    size_t count = 1;
    for (const bwi_layer *layer = c->edits->layers; layer; layer = layer->next) count++;
    c->plans = BWI_TAKE(&c->edits->kept, bwi_view_plan, count);
    if (!c->plans) return bwi_out_of_memory(error);
    bw_status status = plan_view(c, c->mesh, error);
    for (bwi_layer *layer = c->edits->layers; layer && !status; layer = layer->next) {
        status = plan_view(c, &layer->mesh, error);
    }
    return status;
}

static bw_status plan(commit *c, bw_error *error) {
    bwi_edits *edits = c->edits;
    if (!sort_out_changes(c) || !bwi_list_movers(edits, &c->movers) ||
        !BWI_RESERVE(&c->mesh->allocator, &edits->live, edits->staged.count)) {
        return bwi_out_of_memory(error);
    }
    if (edits->tiles.count || edits->cleared.count) {
        bw_status status = bwi_assemble_staged_tiles(edits, &c->base, error);
        if (status) return status;
        c->changes_tags = true;
    }
    if (c->changes_tags && !list_tags(c)) return bwi_out_of_memory(error);
    bool changes_paths = c->base || c->reprinted_count || c->retagged_count || bwi_is_graph_staged(c->mesh);
    return changes_paths ? plan_views(c, error) : BW_OK;
}

static void apply_to_view(commit *c, bwi_view_plan *plan) {
    bw_mesh *view = plan->view;
    uint64_t before = view->revision++;
    if (c->base) {
        bw_mesh old = *view;
        *view = plan->fresh;
        view->graph_draft = old.graph_draft;
        plan->fresh = old;
    } else {
        bwi_apply_recut(&plan->recut);
        for (uint32_t i = 0; i < c->retagged_count; i++) {
            bwi_retag(view, c->retagged[i], c->edits->staged.items[c->retagged[i]].stamp.tag);
        }
    }
    bwi_apply_graph(view, plan->graph, before, view->settings.agent_radius - view->base->settings.agent_radius);
    plan->graph = NULL;
}

static void apply_tags(commit *c) {
    bwi_indices old = c->edits->tags;
    c->edits->tags = c->tags;
    c->mesh->tags = c->tags.items;
    c->mesh->tag_count = c->tags.count;
    for (bwi_layer *layer = c->edits->layers; layer; layer = layer->next) {
        layer->mesh.tags = c->tags.items;
        layer->mesh.tag_count = c->tags.count;
    }
    c->tags = old;
}

// Leaves what is outdated in the place of what is new.
static void apply(commit *c) {
    bwi_edits *edits = c->edits;
    const bw_mesh *old_base = c->mesh->base;
    if (c->base) bwi_release_replaced_tiles(edits);
    for (uint32_t i = 0; i < c->plan_count; i++) apply_to_view(c, &c->plans[i]);
    if (c->base) c->base = old_base;
    if (c->changes_tags) apply_tags(c);
    if (c->mesh->graph_draft) c->mesh->graph_draft->is_changed = false;
    bwi_arena old_movers = edits->mover_arenas[0];
    edits->mover_arenas[0] = edits->mover_arenas[1];
    edits->mover_arenas[1] = old_movers;
    edits->movers = c->movers;
    bwi_adopt_slots(edits);
}

static void release(commit *c) {
    bool is_large = c->base;
    for (bwi_view_plan *plan = c->plans; plan != BWI_END(c->plans, c->plan_count); plan++) {
        is_large |= plan->recut.jobs.count > MOST_USUAL_JOBS;
        bwi_release_recut(&plan->recut);
        bwi_graph_destroy(plan->graph);
        if (plan->fresh.base) bwi_view_release(&plan->fresh);
    }
    bwi_release_base(c->base);
    bwi_release(&c->mesh->allocator, c->tags.items);
    (is_large ? bwi_arena_release : bwi_arena_reset)(&c->edits->kept);
    (is_large ? bwi_arena_release : bwi_arena_reset)(&c->edits->scratch);
}

bw_status bw_mesh_commit(bw_mesh *mesh, bw_error *error) {
    if (!mesh) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the mesh is NULL");
    commit c = {.mesh = mesh, .edits = mesh->edits};
    bw_status status = plan(&c, error);
    if (!status) apply(&c);
    release(&c);
    return status;
}
