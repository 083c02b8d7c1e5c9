// Small scene files that would overflow Assimp's stack, or grow beyond any memory. These look first.
#ifndef LEVEL_GROWTH_H
#define LEVEL_GROWTH_H

#include <stdbool.h>
#include <stdio.h>

typedef struct growth_fault {
    char text[96];
} growth_fault;

// Each reads from where the file stands, and returns true if it is past a limit. What is broken is left to Assimp.
bool gltf_grows_too_much(FILE *file, growth_fault *fault);
bool braces_nest_too_deeply(FILE *file, growth_fault *fault);
bool xml_nests_too_deeply(FILE *file, growth_fault *fault);

#endif
