// The last changes of a view, so that those who keep places and paths need only look at what concerns them.
#ifndef BWI_HISTORY_H
#define BWI_HISTORY_H

#include "mesh/live.h"

typedef struct bwi_history {
    uint64_t forgotten; // the last revision whose changes are not all here
    uint32_t count;
    bwi_change changes[1024];
} bwi_history;

#endif
