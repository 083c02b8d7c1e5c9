// Keeping the islands' labels right at a cost that follows the change, not the island (Even and Shiloach, 1981).
//
// A *group* walks out from each new zone, and from each zone that bordered a removed one. Groups that meet are joined.
// Those that the removed ground connected are a *family*, and take turns until only one of them has anywhere left to
// go. The others have each covered a whole island, and the last is on what remains of the old one.
#include "mesh/edit/recut.h"

// ---- Labels

static void unlabel(bw_mesh *view, uint32_t zone) {
    bwi_cuts *cuts = view->cuts;
    uint32_t old = view->zones[zone].island;
    view->zones[zone].island = BW_NONE;
    if (old == BW_NONE || --cuts->room.labels[old].size > 0) return;
    cuts->room.labels[old].link = old;
    if (old < view->base->info.island_count) return; // it is kept for its own island
    cuts->room.labels[old].link = cuts->spare_label;
    cuts->spare_label = old;
    cuts->fresh_labels_in_use--;
}

static void set_label(bw_mesh *view, uint32_t zone, uint32_t label) {
    unlabel(view, zone);
    view->zones[zone].island = label;
    view->cuts->room.labels[label].size++;
}

static uint32_t base_label(const bw_mesh *view, uint32_t zone) {
    return view->base->zones[view->zones[zone].base].island;
}

static uint32_t unused_label(bw_mesh *view, uint32_t zone) {
    bwi_cuts *cuts = view->cuts;
    bwi_label *labels = cuts->room.labels;
    if (labels[base_label(view, zone)].size == 0) return base_label(view, zone);
    uint32_t label = cuts->spare_label != BW_NONE ? cuts->spare_label : cuts->label_count++;
    if (label == cuts->spare_label) cuts->spare_label = labels[label].link;
    labels[label] = (bwi_label){0, label};
    cuts->fresh_labels_in_use++;
    return label;
}

static uint32_t joined_label(bwi_label *labels, uint32_t label) {
    while (labels[label].link != label) label = labels[label].link = labels[labels[label].link].link;
    return label;
}

// The smaller island is the one to be labelled again.
static void join_labels(bwi_label *labels, uint32_t a, uint32_t b) {
    a = joined_label(labels, a);
    b = joined_label(labels, b);
    if (labels[a].size < labels[b].size) {
        labels[a].link = b;
    } else {
        labels[b].link = a;
    }
}

static uint32_t zone_beyond(const bw_mesh *view, uint32_t edge) {
    uint32_t twin = view->edges[edge].twin;
    return twin == BW_NONE ? BW_NONE : view->edges[twin].zone;
}

static void flood_label(bw_mesh *view, uint32_t start, uint32_t label) {
    uint32_t *stack = view->cuts->room.queued, count = 1;
    set_label(view, stack[0] = start, label);
    while (count > 0) {
        const bwi_zone *zone = &view->zones[stack[--count]];
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            uint32_t beyond = zone_beyond(view, e);
            if (beyond != BW_NONE && view->zones[beyond].island != label)
                set_label(view, stack[count++] = beyond, label);
        }
    }
}

// ---- Groups

static uint32_t leader_of(bwi_group *groups, uint32_t g) {
    while (groups[g].leader != g) g = groups[g].leader = groups[groups[g].leader].leader;
    return g;
}

static bwi_group *family_of(bwi_group *groups, uint32_t g) {
    while (groups[g].family != g) g = groups[g].family = groups[groups[g].family].family;
    return &groups[g];
}

static void join_families(bwi_group *groups, uint32_t a, uint32_t b) {
    bwi_group *first = family_of(groups, a), *second = family_of(groups, b);
    if (first == second) return;
    second->family = first->family;
    first->active_count += second->active_count;
}

static uint32_t add_group(bwi_recut *recut, uint32_t active_count) {
    uint32_t g = recut->group_count++;
    recut->groups[g] = (bwi_group){g, g, active_count, BW_NONE, BW_NONE, BW_NONE};
    return g;
}

static void append(bwi_recut *recut, bwi_group *group, uint32_t head, uint32_t tail) {
    if (head == BW_NONE) return;
    *(group->head == BW_NONE ? &group->head : &recut->view->cuts->room.queued[group->tail]) = head;
    group->tail = tail;
}

static void claim(bwi_recut *recut, uint32_t g, uint32_t zone) {
    bwi_room *room = &recut->view->cuts->room;
    room->groups[zone] = g;
    room->queued[zone] = BW_NONE;
    room->visited[recut->visited_count++] = zone;
}

// Takes the leader `g` to the zones round one of its own.
static void expand(bwi_recut *recut, uint32_t g, uint32_t z) {
    const bw_mesh *view = recut->view;
    bwi_group *groups = recut->groups;
    const uint32_t *group_of = view->cuts->room.groups;
    for (uint32_t e = view->zones[z].first_edge, end = e + view->zones[z].edge_count; e < end; e++) {
        uint32_t beyond = zone_beyond(view, e);
        if (beyond == BW_NONE) continue;
        if (group_of[beyond] == BW_NONE) {
            claim(recut, g, beyond);
            append(recut, &groups[g], beyond, beyond);
            continue;
        }
        uint32_t other = leader_of(groups, group_of[beyond]);
        if (other == g) continue;
        groups[other].leader = g;
        append(recut, &groups[g], groups[other].head, groups[other].tail);
        join_families(groups, g, other);
        family_of(groups, g)->active_count--;
    }
}

// Each removed zone stands in its family as a group that never walks.
void bwi_note_old_islands(bwi_recut *recut) {
    bw_mesh *view = recut->view;
    uint32_t *group_of = view->cuts->room.groups, *removed = recut->walking, count = 0;
    for (uint32_t j = 0; j < recut->jobs.count; j++) {
        bwi_zone_range pieces = bwi_pieces_of(view, recut->jobs.items[j].zone);
        for (uint32_t z = pieces.first; z < pieces.end; z++) group_of[removed[count++] = z] = add_group(recut, 0);
    }
    for (uint32_t g = 0; g < count; g++) {
        const bwi_zone *zone = &view->zones[removed[g]];
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            uint32_t beyond = zone_beyond(view, e);
            if (beyond == BW_NONE) continue;
            if (group_of[beyond] == BW_NONE) {
                claim(recut, add_group(recut, 1), beyond);
                append(recut, &recut->groups[group_of[beyond]], beyond, beyond);
            }
            join_families(recut->groups, g, group_of[beyond]);
        }
    }
    for (uint32_t g = 0; g < count; g++) {
        group_of[removed[g]] = BW_NONE;
        unlabel(view, removed[g]);
    }
}

static void expand_new_zones(bwi_recut *recut) {
    const bwi_room *room = &recut->view->cuts->room;
    uint32_t first = recut->visited_count;
    for (uint32_t j = 0; j < recut->jobs.count; j++) {
        bwi_zone_range pieces = bwi_pieces_of(recut->view, recut->jobs.items[j].zone);
        for (uint32_t z = pieces.first; z < pieces.end; z++) claim(recut, add_group(recut, 1), z);
    }
    for (uint32_t i = first, end = recut->visited_count; i < end; i++) {
        expand(recut, leader_of(recut->groups, room->groups[room->visited[i]]), room->visited[i]);
    }
}

static void take_turns(bwi_recut *recut) {
    bwi_group *groups = recut->groups;
    uint32_t count = 0;
    for (uint32_t g = 0; g < recut->group_count; g++) {
        if (groups[g].leader == g && groups[g].head != BW_NONE) recut->walking[count++] = g;
    }
    while (count > 0) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t g = recut->walking[i], zone = groups[g].head;
            if (groups[g].leader != g || family_of(groups, g)->active_count < 2) continue;
            groups[g].head = recut->view->cuts->room.queued[zone];
            expand(recut, g, zone);
            if (groups[g].head != BW_NONE) {
                recut->walking[kept++] = g;
            } else {
                family_of(groups, g)->active_count--;
            }
        }
        count = kept;
    }
}

static bwi_group *group_at(const bwi_recut *recut, uint32_t zone) {
    return &recut->groups[leader_of(recut->groups, recut->view->cuts->room.groups[zone])];
}

static void label_whole_islands(bwi_recut *recut) {
    bw_mesh *view = recut->view;
    const uint32_t *visited = view->cuts->room.visited, *end = visited + recut->visited_count;
    for (const uint32_t *z = visited; z < end; z++) {
        if (group_at(recut, *z)->head == BW_NONE) unlabel(view, *z);
    }
    for (const uint32_t *z = visited; z < end; z++) {
        bwi_group *group = group_at(recut, *z);
        if (group->head != BW_NONE) continue;
        if (group->label == BW_NONE) group->label = unused_label(view, *z);
        set_label(view, *z, group->label);
    }
}

static void label_remains(bwi_recut *recut) {
    bw_mesh *view = recut->view;
    bwi_label *labels = view->cuts->room.labels;
    const uint32_t *visited = view->cuts->room.visited, *end = visited + recut->visited_count;
    for (const uint32_t *z = visited; z < end; z++) {
        bwi_group *group = group_at(recut, *z);
        uint32_t label = view->zones[*z].island;
        if (label == BW_NONE) continue;
        if (group->label == BW_NONE) group->label = label;
        join_labels(labels, group->label, label);
    }
    for (bwi_group *group = recut->groups; group < recut->groups + recut->group_count; group++) {
        if (group->label != BW_NONE) group->label = joined_label(labels, group->label);
    }
    for (const uint32_t *z = visited; z < end; z++) {
        uint32_t label = group_at(recut, *z)->label;
        if (view->zones[*z].island != label) flood_label(view, *z, label);
    }
}

void bwi_label_islands(bwi_recut *recut) {
    bw_mesh *view = recut->view;
    bwi_room *room = &view->cuts->room;
    expand_new_zones(recut);
    take_turns(recut);
    label_whole_islands(recut);
    label_remains(recut);
    for (uint32_t i = 0; i < recut->visited_count; i++) room->groups[room->visited[i]] = BW_NONE;
    // A mesh without cuts is exactly its base.
    for (uint32_t z = 0; view->cut_count == 0 && view->cuts->fresh_labels_in_use > 0; z++) {
        if (view->zones[z].island != base_label(view, z)) set_label(view, z, base_label(view, z));
    }
}
