// What a question is asked of: a mesh with a world laid over it, for agents of one size and with their rules.
#ifndef GROUND_H
#define GROUND_H

#include "mesh_file.h"
#include "world.h"

typedef struct ground {
    bw_load_def load;
    bw_query_def query_def;
    const char *world_path;
    double time;
    word_list forbidden, costs, one_ways;

    world world;
    rules rules; // of the options, and then those of the world
    bw_mesh *mesh;
} ground;

#define NEW_GROUND ((ground){.load = bw_default_load_def(), .query_def = bw_default_query_def()})

// clang-format off
#define GROUND_OPTIONS(g)                                                                                              \
    WORLD_OPTION(&(g)->world_path),                                                                                    \
    {"--when", "SECONDS", OPTION_DISTANCE, &(g)->time, "The moment at which to take that world", false},               \
    {"--radius", "RADIUS", OPTION_DISTANCE, &(g)->query_def.radius, "Of the agent, if larger than the mesh's", false}, \
    {"--mesh-radius", "RADIUS", OPTION_DISTANCE, &(g)->load.agent_radius, "What a supplied mesh is shrunk by", false}, \
    WELD_OPTIONS(&(g)->load)

#define RULE_OPTIONS(g)                                                                                                \
    {"--cost", "TAG=COST", OPTION_WORDS, &(g)->costs, "Ground with this tag costs so many times its length", false},   \
    {"--forbid", "TAG", OPTION_WORDS, &(g)->forbidden, "Keep off this tag", false},                                    \
    {"--one-way", "FROM,TO", OPTION_WORDS, &(g)->one_ways, "Never step back from tag TO onto tag FROM", false}
// clang-format on

// Reads the rules and the world, and loads the mesh as it is without them.
outcome load_ground(ground *g, const char *mesh_path);
// Lays the world over the mesh, and makes a query for it.
outcome open_ground(ground *g, bw_query **query);
// Also after a refusal.
void release_ground(ground *g);

#endif
