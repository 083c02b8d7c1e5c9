// What the commands that ask one question of a mesh have in common.
#ifndef PROBE_H
#define PROBE_H

#include "ground.h"

typedef struct probe {
    bw_probe_def def;
    bool json;
    ground ground;
    bw_query *query;
} probe;

#define POINT_OPTION(name, point, help)                                                                                \
    { name, "X,Y,Z", OPTION_POINT, point, help, true }

// Reads the command's `own` options and the common ones, and loads the mesh. After a refusal it ends the process.
void begin_probe(probe *p, command_line *line, const option *own);
// The same for a question that obeys rules.
void begin_ruled_probe(probe *p, command_line *line, const option *own);
// The same for a question about the mesh's own polygons, which no world or radius changes.
void begin_uncut_probe(probe *p, command_line *line, const option *own);
// Gives `result`.
outcome end_probe(probe *p, outcome result);

// How a command reads a hit's status.
typedef struct verdict {
    const char *word;
    outcome outcome;
    bool has_point;
} verdict;

// Prints one line. `found` and `none` stand for BW_HIT_FOUND and BW_HIT_NONE.
outcome report_hit(const probe *p, const bw_hit *hit, verdict found, verdict none);
// The same, with the words "found" and "none".
outcome report_finding(const probe *p, const bw_hit *hit);

#endif
