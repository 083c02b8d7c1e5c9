// A recording that is written as it is made, so that the explorer can follow it and a cancelled run keeps its frames.
#ifndef RECORDING_H
#define RECORDING_H

#include "console.h"

#include <stdio.h>

// All zero records nothing.
typedef struct recording {
    const char *path;
    FILE *file;
    bw_output *replacement; // an old file stays until the first frame is whole
    bw_recorder *recorder;
} recording;

// `path` may be NULL. Close it in any case.
outcome recording_open(recording *r, const char *path, const bw_mesh *mesh);
outcome recording_add_frame(recording *r, double time, bw_crowd *crowd);
void recording_close(recording *r);

#endif
