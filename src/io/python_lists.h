// The mesh that pynavmesh's explorer also reads: two lists as Python prints them, of x, z pairs and of polygons.
#ifndef BWI_PYTHON_LISTS_H
#define BWI_PYTHON_LISTS_H

#include "io/formats.h"
#include "io/text.h"

static inline bool bwi_opens_list(char c) {
    return c == '[' || c == '(';
}

// Reads the rest of the text. It leaves the faces without sizes if their indices are in one flat list.
bw_status bwi_read_python_lists(bwi_text *text, bwi_faces *faces);

#endif
