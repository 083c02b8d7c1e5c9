// The way from under an obstacle, or from beside a wall, to the nearest of an agent's ground.
//
// It spreads over the zones of the base in order of walking distance, so it never leads through a wall or to another
// floor. Each zone is entered at the point of its edge that is nearest to where the zone before was entered.
#include "crowd/crowd.h"

// Beyond these, it only tries the straight line to the nearest ground.
enum {
    MOST_ZONES = 256
};

typedef struct visit {
    bwi_place entry;
    double way; // in steps
    uint32_t parent;
    bool is_done;
} visit;

typedef struct spread {
    const bw_mesh *ground, *base;
    visit visits[MOST_ZONES];
    uint32_t count;
    bwi_place exit; // on the ground
    double exit_way;
    uint32_t exit_visit;
} spread;

static bwi_place nearest_of_edge(const bw_mesh *mesh, uint32_t edge, bwi_point from) {
    bwi_point a = mesh->edges[edge].from, along = bwi_minus(bwi_edge_end(mesh, edge), a);
    double fraction = (double)bwi_dot(along, bwi_minus(from, a)) / (double)bwi_dot(along, along);
    fraction = BWI_CLAMP(fraction, 0.0, 1.0);
    uint32_t zone = mesh->edges[edge].zone;
    return (bwi_place){bwi_point_in_zone(mesh, zone, a.x + along.x * fraction, a.z + along.z * fraction), zone};
}

static void look_for_exit(spread *s, uint32_t index) {
    const visit *v = &s->visits[index];
    bwi_zone_range pieces = bwi_pieces_of(s->ground, v->entry.zone);
    for (const bwi_zone *piece = s->ground->zones + pieces.first; piece < s->ground->zones + pieces.end; piece++) {
        for (uint32_t edge = piece->first_edge; edge < piece->first_edge + piece->edge_count; edge++) {
            bwi_place exit = nearest_of_edge(s->ground, edge, v->entry.at);
            double way = v->way + bwi_distance(v->entry.at, exit.at);
            if (way >= s->exit_way) continue;
            s->exit = exit;
            s->exit_way = way;
            s->exit_visit = index;
        }
    }
}

static void add_neighbours(spread *s, uint32_t index) {
    const visit *v = &s->visits[index];
    const bwi_zone *zone = &s->base->zones[v->entry.zone];
    for (uint32_t edge = zone->first_edge; edge < zone->first_edge + zone->edge_count; edge++) {
        if (s->base->edges[edge].twin == BW_NONE) continue;
        visit next = {.entry = nearest_of_edge(s->base, s->base->edges[edge].twin, v->entry.at), .parent = index};
        next.way = v->way + bwi_distance(v->entry.at, next.entry.at);
        uint32_t at = 0;
        while (at < s->count && s->visits[at].entry.zone != next.entry.zone) at++;
        if (at < s->count ? s->visits[at].is_done || s->visits[at].way <= next.way : at == MOST_ZONES) continue;
        s->visits[at] = next;
        s->count += at == s->count;
    }
}

// BW_NONE when no nearer exit can be left.
static uint32_t next_visit(const spread *s) {
    uint32_t best = BW_NONE;
    double least = s->exit_way;
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->visits[i].is_done || s->visits[i].way >= least) continue;
        best = i;
        least = s->visits[i].way;
    }
    return best;
}

static bool is_in_sight(const bw_mesh *ground, const bwi_pin *from, const bwi_pin *to) {
    return bwi_can_walk(ground->base, NULL, BWI_ANY_COST, from->place, bwi_base_place(ground, to));
}

bool bwi_find_way_out(const bw_mesh *ground, const bwi_pin *from, bwi_pin *to) {
    spread s;
    s.ground = ground;
    s.base = ground->base;
    s.visits[0] = (visit){.entry = from->place};
    s.count = 1;
    s.exit_way = INFINITY;
    s.exit_visit = BW_NONE;
    for (uint32_t index = 0; index != BW_NONE; index = next_visit(&s)) {
        s.visits[index].is_done = true;
        look_for_exit(&s, index);
        add_neighbours(&s, index);
    }
    if (s.exit_visit == BW_NONE) {
        bwi_location nearest;
        if (s.count < MOST_ZONES || !bwi_nearest(ground, from->position, INFINITY, BW_NONE, &nearest)) return false;
        *to = bwi_pin_at(ground, nearest.place, nearest.position);
        return is_in_sight(ground, from, to);
    }
    *to = bwi_pin_on_surface(ground, s.exit);
    for (uint32_t index = s.exit_visit; index && !is_in_sight(ground, from, to); index = s.visits[index].parent) {
        *to = bwi_pin_on_surface(s.base, s.visits[index].entry);
    }
    to->place.zone = BW_NONE;
    return true;
}
