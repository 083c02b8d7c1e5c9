// A crowd as a frame of a recording would show it.
#ifndef BWI_SURVEY_H
#define BWI_SURVEY_H

#include "base/arena.h"

#include <byway/record.h>

// Sets the frame's agents, in `arena`. Their queries, which call the host, may be left at just their paths. Returns
// false when there is no memory.
bool bwi_survey_crowd(bwi_arena *arena, bw_crowd *crowd, bool inspects, bw_frame *frame);

// All but the path. The texts are not copied.
bw_recorded_query bwi_recorded_request(const bw_request_info *info);

#endif
