// The exact search under rules that cost the same everywhere, within an area, or with hooks.
#define IS_RULED true
#include "path/search_steps.h"

void bwi_ruled_start(bwi_search *search, uint32_t start) {
    start_from(search, search->starts.items[start].place, search->starts.items[start].length, start);
}

void bwi_ruled_step(bwi_search *search, uint32_t *work) {
    take_step(search, work);
}
