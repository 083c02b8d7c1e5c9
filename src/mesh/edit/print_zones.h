// Which zones of the base a print lies on. They are added to the printer's list; without memory, its scratch fails.
#ifndef BWI_PRINT_ZONES_H
#define BWI_PRINT_ZONES_H

#include "mesh/edit/print.h"

void bwi_list_printed(bwi_printer *printer, uint32_t zone);

// Adds those with ground under the print that lies within the heights.
void bwi_list_reached(bwi_printer *printer, const bwi_print *print, bwi_height_range heights);

// Adds the zones that can be walked to from the listed ones without leaving the print, or the heights. `wall` is the
// one that the print is of, or NULL.
void bwi_spread_print(bwi_printer *printer, const bwi_print *print, bwi_height_range heights, const bwi_point *wall);

#endif
