// Planning a recut: which zones get other prints or pins, and what becomes of them.
#include "mesh/edit/recut.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/sort.h"
#include "geom/snap.h"

bwi_zone_job *bwi_job_of(bwi_recut *recut, uint32_t zone) {
    bwi_cuts *cuts = recut->view->cuts;
    if (cuts->marks[zone] == BW_NONE) {
        bwi_zone_job job = {.zone = zone, .last_print = BW_NONE, .last_pin = BW_NONE};
        if (cuts->of_zone[zone]) job.draft = *cuts->of_zone[zone];
        if (!BWI_PUSH(&recut->view->allocator, &recut->jobs, job)) return NULL;
        cuts->marks[zone] = recut->jobs.count - 1;
    }
    return &recut->jobs.items[cuts->marks[zone]];
}

// ---- Prints

static bool make_prints(bwi_recut *recut) {
    const bw_allocator *allocator = &recut->view->allocator;
    bwi_cuts *cuts = recut->view->cuts;
    recut->chains = BWI_TAKE_ZEROED(recut->kept, bwi_print *, (size_t)recut->stamp_count + 1);
    if (!recut->chains || !BWI_RESERVE(allocator, &cuts->prints, recut->slots->count)) return false;
    while (cuts->prints.count < recut->slots->count) cuts->prints.items[cuts->prints.count++] = NULL;

    bwi_printer printer = {.mesh = recut->view, .scratch = recut->scratch, .marks = cuts->marks};
    bool done = !recut->prints_walls || bwi_print_walls(&printer, &recut->chains[recut->stamp_count]);
    for (uint32_t i = 0; done && i < recut->stamp_count; i++) {
        done = bwi_print_stamp(&printer, &recut->slots->items[recut->stamps[i]], recut->stamps[i], &recut->chains[i]);
    }
    bwi_release(allocator, printer.zones.items);
    return done;
}

static bool list_jobs(bwi_recut *recut, bwi_print *chain, bool is_leaving) {
    for (bwi_print *print = chain; print; print = print->next) {
        print->is_leaving = is_leaving;
        for (uint32_t i = 0; i < print->zone_count; i++) {
            bwi_zone_job *job = bwi_job_of(recut, print->zones[i]);
            if (!job) return false;
            job->has_new_prints = true;
            if (is_leaving) continue;
            if (!BWI_PUSH(&recut->view->allocator, &recut->arrivals, (bwi_arrival){print, job->last_print}))
                return false;
            job->last_print = recut->arrivals.count - 1;
        }
    }
    return true;
}

static uint32_t hash_of(const bwi_print *print) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < print->count; i++) hash = bwi_mix(hash + bwi_point_key(print->ring[i]));
    return (uint32_t)hash;
}

// From left to right, and then in an order that depends only on their shapes.
static bool sort_prints(bwi_arena *scratch, bwi_print **prints, uint32_t count) {
    bwi_print **by_hash = BWI_TAKE(scratch, bwi_print *, count);
    uint64_t *keys = BWI_TAKE(scratch, uint64_t, 2 * (size_t)count);
    if (scratch->failed) return false;
    for (uint32_t i = 0; i < count; i++) keys[i] = bwi_key(hash_of(prints[i]), i);
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        by_hash[i] = prints[(uint32_t)keys[i]];
        keys[i] = bwi_key((uint32_t)by_hash[i]->box.low.x ^ 0x80000000U, i);
    }
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) prints[i] = by_hash[(uint32_t)keys[i]];
    return true;
}

static bool draft_prints(bwi_recut *recut, bwi_zone_job *job) {
    const bwi_arrival *arrivals = recut->arrivals.items;
    size_t most = job->draft.print_count;
    for (uint32_t a = job->last_print; a != BW_NONE; a = arrivals[a].previous) most++;
    bwi_print **prints = BWI_TAKE(recut->kept, bwi_print *, most);
    if (!prints) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->draft.print_count; i++) {
        if (!job->draft.prints[i]->is_leaving) prints[count++] = job->draft.prints[i];
    }
    for (uint32_t a = job->last_print; a != BW_NONE; a = arrivals[a].previous) prints[count++] = arrivals[a].print;
    job->draft.prints = prints;
    job->draft.print_count = count;
    bwi_arena_reset(recut->scratch);
    return count < 2 || sort_prints(recut->scratch, prints, count);
}

static bool change_prints(bwi_recut *recut) {
    bool done = make_prints(recut) && list_jobs(recut, recut->chains[recut->stamp_count], false);
    for (uint32_t i = 0; done && i < recut->stamp_count; i++) {
        done = list_jobs(recut, recut->view->cuts->prints.items[recut->stamps[i]], true) &&
               list_jobs(recut, recut->chains[i], false);
    }
    for (uint32_t j = 0, count = recut->jobs.count; done && j < count; j++) {
        bwi_cut old = recut->jobs.items[j].draft;
        for (uint32_t i = 0; done && i < old.pinned_count; i++) done = bwi_job_of(recut, old.pinned[i]);
        bwi_zone_job *job = &recut->jobs.items[j];
        done = done && draft_prints(recut, job) && bwi_find_own_pixels(recut, job) && bwi_send_pins(recut, j);
    }
    return done;
}

// ---- Pins

static bool has_pin(const bwi_cut *cut, bwi_cut_pin pin) {
    for (uint32_t i = 0; i < cut->pin_count; i++) {
        if (cut->pins[i].pixel == pin.pixel && cut->pins[i].owner == pin.owner) return true;
    }
    return false;
}

// A zone with new prints has sent all its pins again.
static bool is_outdated(const bwi_recut *recut, bwi_cut_pin pin) {
    uint32_t job = recut->view->cuts->marks[pin.owner];
    return job != BW_NONE && recut->jobs.items[job].has_new_prints;
}

static bool draft_pins(bwi_recut *recut, bwi_zone_job *job, bool *is_changed) {
    const bwi_sent_pin *sent = recut->pins.items;
    bwi_cut old = job->draft, *draft = &job->draft;
    size_t most = old.pin_count;
    for (uint32_t p = job->last_pin; p != BW_NONE; p = sent[p].previous) most++;
    draft->pins = BWI_TAKE(recut->kept, bwi_cut_pin, most);
    if (!draft->pins) return false;
    draft->pin_count = 0;
    for (uint32_t i = 0; i < old.pin_count; i++) {
        if (!is_outdated(recut, old.pins[i])) draft->pins[draft->pin_count++] = old.pins[i];
    }
    *is_changed = job->has_new_prints;
    for (uint32_t p = job->last_pin; p != BW_NONE; p = sent[p].previous) {
        draft->pins[draft->pin_count++] = sent[p].pin;
        *is_changed = *is_changed || !has_pin(&old, sent[p].pin);
    }
    *is_changed |= draft->pin_count != old.pin_count;
    return true;
}

// Drops the jobs in which nothing has changed.
static bool change_pins(bwi_recut *recut) {
    bool *is_changed = BWI_TAKE(recut->kept, bool, recut->jobs.count);
    bool done = is_changed;
    for (uint32_t j = 0; done && j < recut->jobs.count; j++) {
        done = draft_pins(recut, &recut->jobs.items[j], &is_changed[j]);
    }
    if (!done) return false;
    uint32_t count = 0;
    for (uint32_t j = 0; j < recut->jobs.count; j++) {
        recut->view->cuts->marks[recut->jobs.items[j].zone] = is_changed[j] ? count : BW_NONE;
        if (is_changed[j]) recut->jobs.items[count++] = recut->jobs.items[j];
    }
    recut->jobs.count = count;
    return true;
}

// ---- Cuts

static void *append(char **end, const void *items, size_t size) {
    void *copy = size ? memcpy(*end, items, size) : *end;
    *end += size;
    return copy;
}

static bwi_cut *keep_cut(const bw_mesh *view, const bwi_zone_job *job) {
    bwi_cut cut = job->draft;
    const bwi_carving *carving = &job->carving;
    uint32_t side_count = view->base->zones[job->zone].edge_count;
    size_t pins = cut.pin_count * sizeof(bwi_cut_pin), prints = cut.print_count * sizeof(bwi_print *);
    size_t pinned = cut.pinned_count * sizeof(uint32_t), starts = (side_count + (size_t)1) * sizeof(uint32_t);
    size_t fragments = carving->fragment_starts[side_count] * sizeof(bwi_fragment);
    size_t head = (sizeof cut + sizeof(bwi_cut_pin) - 1) / sizeof(bwi_cut_pin) * sizeof(bwi_cut_pin);
    bwi_cut *kept = bwi_allocate(&view->allocator, 1, head + pins + prints + pinned + starts + fragments);
    if (!kept) return NULL;
    char *end = (char *)kept + head;
    cut.pins = append(&end, cut.pins, pins);
    cut.prints = (bwi_print **)append(&end, (const void *)cut.prints, prints);
    cut.pinned = append(&end, cut.pinned, pinned);
    cut.fragment_starts = append(&end, carving->fragment_starts, starts);
    cut.fragments = append(&end, carving->fragments, fragments);
    cut.piece_count = carving->pieces.count;
    cut.edge_count = carving->pieces.starts[cut.piece_count];
    *kept = cut;
    return kept;
}

static bw_status make_cut(bwi_recut *recut, bwi_zone_job *job) {
    if (job->draft.print_count == 0 && job->draft.pin_count == 0) return BW_OK;
    if (!job->has_new_prints && !bwi_find_own_pixels(recut, job)) return BW_ERROR_MEMORY;
    bw_status status = bwi_carve(recut, job);
    if (!status) job->cut = keep_cut(recut->view, job);
    return status || job->cut ? status : BW_ERROR_MEMORY;
}

static bool reserve(bwi_recut *recut) {
    const bw_mesh *view = recut->view;
    uint64_t zones = 0, edges = 0, touched = 0, groups = 0;
    for (uint32_t j = 0; j < recut->jobs.count; j++) {
        const bwi_zone_job *job = &recut->jobs.items[j];
        const bwi_cut *old = view->cuts->of_zone[job->zone], *cut = job->cut;
        uint64_t side_count = view->base->zones[job->zone].edge_count;
        groups += (old ? old->piece_count + old->edge_count : 1 + side_count) + (cut ? cut->piece_count : 1);
        touched += cut ? cut->edge_count + 4 * (uint64_t)cut->fragment_starts[side_count] : 3 * side_count;
        zones += cut ? 1ULL << bwi_block_size(cut->piece_count) : 0;
        edges += cut ? 1ULL << bwi_block_size(cut->edge_count) : 0;
    }
    if (!bwi_plan_room(view, zones, edges, touched, &recut->room) || groups >= BW_NONE) return false;
    recut->touched = BWI_TAKE(recut->kept, uint32_t, (size_t)touched);
    recut->groups = BWI_TAKE(recut->kept, bwi_group, (size_t)groups);
    recut->walking = BWI_TAKE(recut->kept, uint32_t, (size_t)groups);
    return !recut->kept->failed;
}

static bw_status name_failure(const bwi_recut *recut, bw_error *error) {
    if (!recut->is_too_tangled) return bwi_out_of_memory(error);
    return BWI_FAIL(error, BW_ERROR_LIMIT,
                    "on one patch of ground, the outlines of obstacles, volumes and widened walls cross over %d times, "
                    "or overlap in over %d pairs",
                    BWI_MOST_CROSSINGS, BWI_MOST_OVERLAPS);
}

bw_status bwi_plan_recut(bwi_recut *recut, bw_error *error) {
    if (recut->stamp_count == 0 && !recut->prints_walls) return BW_OK;
    bwi_arena_reset(recut->scratch);
    if (!bwi_prepare_cuts(recut->view) || !change_prints(recut) || !change_pins(recut))
        return name_failure(recut, error);
    for (uint32_t j = 0; j < recut->jobs.count; j++) {
        bw_status status = make_cut(recut, &recut->jobs.items[j]);
        if (status == BW_ERROR_MEMORY) return name_failure(recut, error);
        if (status) return BWI_FAIL(error, status, "a cut could not be triangulated, which is a fault in Byway");
    }
    return recut->jobs.count == 0 || reserve(recut) ? BW_OK : bwi_out_of_memory(error);
}

// ---- Ending

static void note_zone(bw_mesh *view, uint32_t base_zone) {
    const bwi_zone *zone = &view->base->zones[base_zone];
    bwi_box box = bwi_empty_box();
    for (uint32_t i = 0; i < zone->edge_count; i++) bwi_box_add(&box, view->base->edges[zone->first_edge + i].from);
    bwi_note_change(view, box);
}

static void exchange(bwi_print **a, bwi_print **b) {
    bwi_print *first = *a;
    *a = *b;
    *b = first;
}

void bwi_apply_recut(bwi_recut *recut) {
    if (!recut->chains) return;
    bw_mesh *view = recut->view;
    bwi_cuts *cuts = view->cuts;
    for (uint32_t i = 0; i < recut->stamp_count; i++)
        exchange(&cuts->prints.items[recut->stamps[i]], &recut->chains[i]);
    if (recut->prints_walls) exchange(&cuts->wall_prints, &recut->chains[recut->stamp_count]);
    if (recut->jobs.count == 0) return;
    bwi_move_in(view, &recut->room);
    bwi_note_old_islands(recut);
    bwi_splice(recut);
    bwi_label_islands(recut);
    if (view->cut_count == 0) bwi_forget_pieces(view);
    for (uint32_t j = 0; j < recut->jobs.count; j++) note_zone(view, recut->jobs.items[j].zone);
}

// Applying has left what is outdated in the place of what is new.
void bwi_release_recut(bwi_recut *recut) {
    if (!recut->chains) return;
    const bw_allocator *allocator = &recut->view->allocator;
    bwi_cuts *cuts = recut->view->cuts;
    for (uint32_t i = 0; i <= recut->stamp_count; i++) bwi_release_prints(allocator, recut->chains[i]);
    for (uint32_t i = 0; i < recut->stamp_count; i++) {
        if (recut->stamps[i] >= cuts->prints.count) continue;
        for (bwi_print *print = cuts->prints.items[recut->stamps[i]]; print; print = print->next)
            print->is_leaving = false;
    }
    for (uint32_t j = 0; j < recut->jobs.count; j++) {
        cuts->marks[recut->jobs.items[j].zone] = BW_NONE;
        bwi_release(allocator, recut->jobs.items[j].cut);
    }
    void *blocks[] = {recut->jobs.items,   recut->arrivals.items, recut->pins.items, recut->flood.items,
                      recut->pixels.items, recut->pinned.items,   recut->room.zones};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(allocator, blocks[i]);
    recut->chains = NULL;
}

void bwi_retag(bw_mesh *view, uint32_t stamp, uint32_t tag) {
    for (bwi_print *print = view->cuts->prints.items[stamp]; print; print = print->next) {
        print->tag = tag;
        bwi_note_change(view, print->box);
        for (uint32_t i = 0; i < print->zone_count; i++) {
            bwi_zone_range pieces = bwi_pieces_of(view, print->zones[i]);
            for (bwi_zone *zone = view->zones + pieces.first; zone < view->zones + pieces.end; zone++) {
                if (zone->volume == stamp) zone->tag = tag;
            }
        }
    }
}
