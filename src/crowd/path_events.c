// The events along a path: listing them, letting the observer make check points of them, and reporting each as it is
// passed.
#include "crowd/crowd.h"

// It lists them in the crowd's scratch. Until it has ended, `way_left` holds the way from the start.
typedef struct lister {
    bw_crowd *crowd;
    const bwi_agent *agent;
    double way;
    uint32_t tag;
    bool lacks_memory;
} lister;

static void add(lister *l, bw_path_event event, bwi_pin pin, bwi_milestone milestone) {
    const bw_allocator *allocator = &l->crowd->def.allocator;
    event.position = pin.position;
    event.way_left += l->way;
    l->lacks_memory |= !BWI_PUSH(allocator, &l->crowd->offered_events, event) ||
                       !BWI_PUSH(allocator, &l->crowd->event_sites, (bwi_event_site){pin, milestone});
}

static void list_tags(lister *l, const bwi_pin *from, const bwi_pin *to, uint32_t corner_count) {
    const bw_mesh *mesh = l->agent->ground;
    bwi_point start = from->place.at, along = bwi_minus(to->place.at, start);
    bwi_walk walk = bwi_walk_begin(from->place, to->place.at);
    for (bool goes_on = true; goes_on;) {
        double fraction = walk.fraction;
        uint32_t zone = walk.zone, tag = mesh->zones[zone].tag;
        goes_on = bwi_walk_on(mesh, &walk);
        if (tag == l->tag || walk.fraction <= fraction || bwi_same(start, to->place.at)) continue; // only grazed
        l->tag = tag;
        bwi_point at = bwi_point_in_zone(mesh, zone, start.x + along.x * fraction, start.z + along.z * fraction);
        bw_path_event event = {BW_PATH_EVENT_TAG, tag,
                               .way_left = fraction * bwi_plan_distance(from->position, to->position)};
        add(l, event, bwi_pin_on_surface(mesh, (bwi_place){at, zone}), (bwi_milestone){corner_count, false});
    }
}

// `after` is the link that leads on from the corner, or NULL.
static void list_vertex(lister *l, uint32_t corner_count, const bw_vertex *vertex, bool has_link_before,
                        const bw_link *after) {
    const bwi_pin *pin = bwi_point_of(&l->agent->journey, corner_count);
    bwi_milestone milestone = {corner_count, true};
    bw_path_event event = {.vertex = vertex ? vertex->id : (bw_vertex_id){0}};
    if (has_link_before && !after && pin->place.zone != BW_NONE) {
        event.kind = BW_PATH_EVENT_ENTER_MESH;
        event.tag = l->tag = l->agent->ground->zones[pin->place.zone].tag;
        add(l, event, *pin, milestone);
    }
    event.kind = BW_PATH_EVENT_VERTEX;
    event.tag = vertex ? vertex->tag : 0;
    if (after) event.link = after->id;
    add(l, event, *pin, milestone);
    if (!after || has_link_before) return;
    event.kind = BW_PATH_EVENT_LEAVE_MESH;
    event.tag = after->tag;
    add(l, event, *pin, milestone);
}

static void list_events(lister *l) {
    const bwi_agent *agent = l->agent;
    const bwi_journey *journey = &agent->journey;
    const bwi_graph *graph = agent->ground->graph;
    bwi_pin from = {agent->position, agent->place, agent->base_zone};
    bool is_on_link = agent->footing != BWI_ON_GROUND;
    const bwi_graph_node *node = is_on_link ? bwi_graph_node_of(graph, agent->transit.vertex) : NULL;
    const bw_vertex *far = node ? &node->shown : NULL;
    l->tag = is_on_link ? agent->transit.tag : agent->ground->zones[from.place.zone].tag;
    add(l, (bw_path_event){.kind = BW_PATH_EVENT_START, .tag = l->tag}, from, (bwi_milestone){BW_NONE, true});
    for (uint32_t i = journey->corners.count + 1; i-- > 0;) {
        const bwi_pin *to = bwi_point_of(journey, i);
        if (!is_on_link && from.place.zone != BW_NONE) list_tags(l, &from, to, i);
        l->way += bwi_plan_distance(from.position, to->position);
        from = *to;
        if (i == 0) break;
        const bwi_corner *corner = &journey->corners.items[i - 1];
        const bw_link *link = bwi_graph_link_of(graph, corner->link);
        if (link) far = corner->is_reversed ? link->to : link->from;
        if (link || is_on_link) list_vertex(l, i, far, is_on_link, link);
        if (link) far = corner->is_reversed ? link->from : link->to;
        is_on_link = link;
    }
    bw_path_event end = {.kind = journey->is_cut ? BW_PATH_EVENT_CUT : BW_PATH_EVENT_END, .tag = l->tag};
    add(l, end, journey->end, (bwi_milestone){0, true});
    bwi_path_events *events = &l->crowd->offered_events;
    for (uint32_t i = 0; i < events->count; i++)
        events->items[i].way_left = BWI_MAX(l->way - events->items[i].way_left, 0.0);
}

// One that lies between corners becomes a corner. There must be room.
static void make_check_point(bwi_agent *agent, uint32_t index, const bwi_pin *pin) {
    bwi_corners *corners = &agent->journey.corners;
    bwi_milestone *milestones = agent->watch->milestones.items, *own = &milestones[index];
    agent->watch->events.items[index].is_check_point = true;
    if (!own->is_at_corner) {
        for (uint32_t i = corners->count++; i > own->corner_count; i--) corners->items[i] = corners->items[i - 1];
        corners->items[own->corner_count] = (bwi_corner){.pin = *pin, .kind = BWI_IN_THE_OPEN};
        for (uint32_t i = 1; i <= index; i++) milestones[i].corner_count++;
        own->is_at_corner = true;
    }
    if (own->corner_count && own->corner_count != BW_NONE) corners->items[own->corner_count - 1].is_check_point = true;
}

void bwi_drop_path_events(bw_crowd *crowd, bwi_agent *agent, bw_drop_reason reason) {
    bwi_watch *watch = agent->watch;
    if (!watch || !watch->events.count) return;
    const bwi_observer *observer = &crowd->profiles.items[watch->profile]->observer;
    if (observer->dropping) {
        crowd->is_calling_host = true;
        observer->dropping(observer->user, bwi_id_at(crowd, bwi_slot_of(crowd, agent)), watch->events.items,
                           watch->events.count, reason);
        crowd->is_calling_host = false;
    }
    watch->events.count = watch->milestones.count = watch->passed_count = watch->profile = 0;
    agent->chores &= (uint8_t) ~(BWI_WATCH_EVENTS | BWI_FINISH_EVENTS);
}

static bool list_in_scratch(bw_crowd *crowd, bwi_agent *agent) {
    const bw_allocator *allocator = &crowd->def.allocator;
    lister l = {.crowd = crowd, .agent = agent};
    crowd->offered_events.count = crowd->event_sites.count = 0;
    list_events(&l);
    size_t count = crowd->offered_events.count;
    if (!agent->watch) agent->watch = BWI_NEW_ZEROED(allocator, bwi_watch, 1);
    return !l.lacks_memory && agent->watch && BWI_RESERVE(allocator, &agent->watch->events, count) &&
           BWI_RESERVE(allocator, &agent->watch->milestones, count) &&
           bwi_reserve_corners(allocator, &agent->journey, agent->journey.corners.count + count);
}

// The observer gets the scratch, so that it can change nothing but the check points.
static void offer_events(bw_crowd *crowd, bwi_agent *agent) {
    const bwi_observer *observer = &bwi_profile_of(crowd, agent)->observer;
    bwi_watch *watch = agent->watch;
    uint32_t count = watch->events.count = watch->milestones.count = crowd->offered_events.count;
    for (uint32_t i = 0; i < count; i++) {
        watch->events.items[i] = crowd->offered_events.items[i];
        watch->milestones.items[i] = crowd->event_sites.items[i].milestone;
    }
    watch->profile = agent->profile;
    agent->chores |= BWI_WATCH_EVENTS;
    if (!observer->added) return;
    crowd->is_calling_host = true;
    observer->added(observer->user, bwi_id_at(crowd, bwi_slot_of(crowd, agent)), crowd->offered_events.items, count);
    crowd->is_calling_host = false;
    for (uint32_t i = 0; i < count; i++) {
        if (crowd->offered_events.items[i].is_check_point) make_check_point(agent, i, &crowd->event_sites.items[i].pin);
    }
}

// Takes out the corners that were only check points, or each renewal would add more.
static void forget_check_points(bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bwi_corner *corners = journey->corners.items;
    uint32_t count = journey->corners.count;
    journey->corners.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bwi_pin *after = bwi_point_of(journey, journey->corners.count);
        bool is_spare = corners[i].is_check_point && corners[i].kind == BWI_IN_THE_OPEN && i + 1 < count &&
                        !corners[i + 1].link.generation;
        if (is_spare) {
            bwi_point from = corners[i + 1].pin.place.at, at = corners[i].pin.place.at, to = after->place.at;
            is_spare = bwi_distance(from, at) + bwi_distance(at, to) <= bwi_distance(from, to) + 4 &&
                       bwi_is_leg_open(agent, &corners[i + 1], after);
        }
        corners[i].is_check_point = false;
        if (!is_spare) corners[journey->corners.count++] = corners[i];
    }
}

bool bwi_renew_path_events(bw_crowd *crowd, bwi_agent *agent) {
    bwi_journey *journey = &agent->journey;
    bool wants_events = bwi_profile_of(crowd, agent)->has_events, has_path = journey->has_path && !journey->is_there;
    if (has_path) forget_check_points(agent);
    if (wants_events && has_path && !list_in_scratch(crowd, agent)) return false;
    bw_drop_reason reason = agent->chores & BWI_RECHECK_EVENTS ? BW_DROP_RECHECKED : BW_DROP_REPLACED;
    bwi_drop_path_events(crowd, agent, has_path ? reason : BW_DROP_CLEARED);
    agent->chores &= (uint8_t) ~(BWI_RENEW_EVENTS | BWI_RECHECK_EVENTS);
    agent->has_events = wants_events;
    if (!has_path) return true;
    if (wants_events) offer_events(crowd, agent);
    bwi_take_bearings(agent);
    return true;
}

static bool has_passed(const bwi_agent *agent, uint32_t index) {
    const bwi_milestone *milestone = &agent->watch->milestones.items[index];
    uint32_t count = agent->journey.corners.count;
    if (count != milestone->corner_count || milestone->is_at_corner) return count < milestone->corner_count;
    return agent->journey.remaining <= agent->watch->events.items[index].way_left;
}

bool bwi_pass_path_events(bw_crowd *crowd, bwi_agent *agent) {
    bwi_watch none = {0}, *watch = agent->watch ? agent->watch : &none;
    if (!bwi_expect_events(crowd, watch->events.count)) return false;
    bool is_at_end = agent->chores & BWI_FINISH_EVENTS;
    if (is_at_end && agent->journey.is_beside && watch->passed_count < watch->events.count) {
        watch->passed_count = watch->events.count - 1;
    }
    for (; watch->passed_count < watch->events.count; watch->passed_count++) {
        if (!is_at_end && !has_passed(agent, watch->passed_count)) return true;
        const bw_path_event *passed = &watch->events.items[watch->passed_count];
        bw_crowd_event *event = bwi_add_event(crowd, BW_EVENT_PASSED, agent);
        event->passed = passed->kind;
        event->link = passed->link;
        event->tag = passed->tag;
    }
    agent->chores &= (uint8_t) ~(BWI_WATCH_EVENTS | BWI_FINISH_EVENTS);
    return true;
}

const bw_path_event *bw_crowd_path_events(const bw_crowd *crowd, bw_agent_id agent, uint32_t *count) {
    const bwi_agent *found = bwi_agent_of(crowd, agent);
    uint32_t left = found && found->watch ? found->watch->events.count - found->watch->passed_count : 0;
    if (count) *count = left;
    return left ? found->watch->events.items + found->watch->passed_count : NULL;
}
