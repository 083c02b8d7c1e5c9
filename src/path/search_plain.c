// The exact search, without rules.
#define IS_RULED false
#include "path/search_steps.h"

void bwi_search_start(bwi_search *search, bwi_place start) {
    start_from(search, start, 0, BW_NONE);
}

bool bwi_search_advance(bwi_search *search, uint32_t *work) {
    while (!bwi_search_has_ended(search)) {
        if (*work == 0) return false;
        take_step(search, work);
    }
    return true;
}
