// Assimp takes a PLY or text STL file that is cut short for a smaller level, or never returns. These look first.
#ifndef LEVEL_CHECKS_H
#define LEVEL_CHECKS_H

#include <stdio.h>

// Both give what is wrong, or NULL.
const char *ply_fault(FILE *file);
const char *stl_text_fault(const char *text);

#endif
