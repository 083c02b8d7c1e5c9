#include "crowd/mang/round.h"

#include "crowd/flock.h"
#include "crowd/mang/desk.h"

#define ROUND_INTERVAL 0.25
// What it costs to squeeze past one who stands, and one who is brought to a stop on its way, in their radii.
#define DELAY_OF_STANDING 40
#define DELAY_OF_QUEUEING 24

enum {
    ROUNDS_OF_A_CYCLE = 8, // if all chose at once, they would all leave one queue to form another
    BATCH = 16,            // it does not depend on the workers, so neither does where the budget ends
};

typedef struct batch {
    bw_crowd *crowd;
    bwi_turn turns[BATCH];
    uint32_t count;
} batch;

typedef struct ledger {
    uint64_t spent;
    bool lacks_memory;
} ledger;

bw_status bwi_read_mang_profile(bwi_profile *profile, const bw_request_table *table, bw_error *error) {
    if (table->advance != bw_mang_table()->advance) return BW_OK;
    bw_status status = bwi_read_mover(profile->table_user, &profile->mover, error);
    profile->is_among_agents = !profile->mover.mang;
    return status;
}

static bw_site site_of(const bwi_agent *agent) {
    double radii = DELAY_OF_STANDING;
    if (agent->footing != BWI_ON_GROUND || bwi_is_travelling(agent) || agent->order == BWI_KEEP_VELOCITY) {
        double speed = bwi_vec_length(agent->velocity),
               slowness = speed < agent->def->speed ? 1 - speed / agent->def->speed : 0;
        radii = DELAY_OF_QUEUEING * slowness * slowness;
    }
    return (bw_site){.position = agent->position,
                     .radius = agent->def->radius,
                     .delay = radii * agent->def->radius,
                     .gives_way = true,
                     .group = bwi_group_of(agent)};
}

// All agents are sites in the graph for every size, under the numbers of their slots.
static bool build_graph(bw_crowd *crowd, bwi_ground *ground) {
    if (!ground->mang) {
        bw_mang_def def = bw_default_mang_def();
        def.allocator = crowd->def.allocator;
        def.radius = ground->clearance;
        def.snap_distance = BWI_MAX(2 * ground->clearance, ground->mesh->settings.agent_radius);
        ground->mang = bw_mang_create(crowd->mesh, &def, NULL);
    }
    if (!ground->mang || bwi_open_round(ground->mang, crowd->world.agents.count, NULL)) return false;
    for (uint32_t slot = 0; slot < crowd->world.agents.count; slot++) {
        const bwi_agent *agent = &crowd->world.agents.items[slot];
        if (agent->presence != BWI_PRESENT || agent->footing >= BWI_CROSSING) continue;
        bw_site site = site_of(agent);
        bwi_give_site(ground->mang, slot, &site, bwi_mesh_under(agent) == ground->mesh ? &agent->place : NULL);
    }
    bwi_close_round(ground->mang);
    ground->is_in_round = true;
    return true;
}

static bool takes_turns(const bw_crowd *crowd, const bwi_agent *agent) {
    return agent->presence == BWI_PRESENT && bwi_profile_of(crowd, agent)->is_among_agents &&
           agent->journey.need == BWI_NEEDS_NOTHING && bwi_may_be_rerouted(agent);
}

static bool run_turns(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    batch *b = context;
    for (bwi_turn *turn = b->turns + begin; turn < b->turns + end; turn++) {
        const bwi_ground *ground = bwi_ground_of(b->crowd, &b->crowd->world.agents.items[turn->slot]);
        bwi_reroute(b->crowd, ground->queries[worker], turn);
    }
    return true;
}

static bool is_wanted(const bw_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->profiles.count; i++) {
        if (crowd->profiles.items[i]->is_among_agents) return true;
    }
    return false;
}

static void run_batch(batch *b, ledger *l) {
    bwi_parallel_for(&b->crowd->def.tasks, b->count, 1, run_turns, b);
    for (const bwi_turn *turn = b->turns; turn < b->turns + b->count; turn++) {
        l->spent += turn->work;
        l->lacks_memory |= turn->lacks_memory;
    }
}

// Who looks for a way when a slot comes up, or NULL. A flock has one turn, which its leader takes.
static const bwi_agent *agent_for(bw_crowd *crowd, uint32_t slot) {
    const bwi_agent *agent = &crowd->world.agents.items[slot];
    if (agent->presence != BWI_VACANT && agent->flock != BW_NONE) {
        const bwi_flock *flock = &crowd->world.flocks.items[agent->flock];
        if (flock->members.items[0] != slot) return NULL;
        agent = bwi_leader_of(crowd, flock);
    }
    return takes_turns(crowd, agent) ? agent : NULL;
}

// The first turn on a ground has its graph built. Returns false when there is no memory.
static bool add_turn(batch *b, const bwi_agent *agent, const bwi_agent *leader) {
    bwi_ground *ground = bwi_ground_of(b->crowd, agent);
    if (!ground->is_in_round && !build_graph(b->crowd, ground)) return false;
    b->turns[b->count++] = (bwi_turn){.slot = bwi_slot_of(b->crowd, agent), .leader = leader};
    return true;
}

// Fills the batch from the next `*unseen` slots.
static bool call_agents(batch *b, uint32_t *unseen) {
    bwi_world *world = &b->crowd->world;
    for (b->count = 0; *unseen && b->count < BATCH; --*unseen, world->next_to_reroute++) {
        if (world->next_to_reroute >= world->agents.count) world->next_to_reroute = 0;
        const bwi_agent *agent = agent_for(b->crowd, world->next_to_reroute);
        if (agent && !add_turn(b, agent, NULL)) return false;
    }
    return true;
}

// Those who share its route turn with it, all in this round.
static void turn_flock(bw_crowd *crowd, const bwi_agent *leader, ledger *l) {
    const bwi_indices *members = &crowd->world.flocks.items[leader->flock].members;
    batch b = {.crowd = crowd};
    for (uint32_t i = 0; i < members->count; b.count = 0) {
        for (; i < members->count && b.count < BATCH; i++) {
            const bwi_agent *member = &crowd->world.agents.items[members->items[i]];
            if (member == leader || member->route != leader->route || !takes_turns(crowd, member)) continue;
            l->lacks_memory |= !add_turn(&b, member, leader);
        }
        run_batch(&b, l);
    }
}

bool bwi_mang_round(bw_crowd *crowd) {
    bwi_world *world = &crowd->world;
    if (world->time < world->next_round || !is_wanted(crowd)) return true;
    world->next_round = world->time + ROUND_INTERVAL;
    for (uint32_t i = 0; i < crowd->grounds.count; i++) crowd->grounds.items[i].is_in_round = false;
    uint32_t unseen = (world->agents.count + ROUNDS_OF_A_CYCLE - 1) / ROUNDS_OF_A_CYCLE;
    batch b = {.crowd = crowd};
    ledger l = {0};
    while (unseen && l.spent < crowd->def.planning_work) {
        if (!call_agents(&b, &unseen)) return false;
        run_batch(&b, &l);
        for (const bwi_turn *turn = b.turns; turn < b.turns + b.count; turn++) {
            const bwi_agent *agent = &world->agents.items[turn->slot];
            if (turn->has_turned && agent->flock != BW_NONE) turn_flock(crowd, agent, &l);
        }
    }
    return !l.lacks_memory;
}

const bw_mang *bw_crowd_mang(const bw_crowd *crowd, bw_agent_id agent) {
    const bwi_agent *found = bwi_agent_of(crowd, agent);
    return found ? bwi_ground_of(crowd, found)->mang : NULL;
}
