// The program's limits on input, beside the library's. docs/limits.md explains them, and a test compares its figures.
#ifndef INPUT_LIMITS_H
#define INPUT_LIMITS_H

#define MOST_NESTING 1000             // Assimp recurses for each level
#define MOST_INSTANCES (1 << 24)      // a node that has several parents counts for each
#define MOST_UNSTORED_ITEMS (1 << 26) // of a glTF file's accessors without a buffer view, which can state any count
#define MOST_ITEMS (1 << 30)          // vertices or indices, as many as bw_bake takes
#define MOST_COPIED_RULES (1 << 22)   // each agent that has rules gets a copy of the scene's
#define SHORTEST_DT 1e-6

#endif
