// The last resort for a file that crashes Assimp: the program still ends as it does for any bad input.
#ifndef LEVEL_GUARD_H
#define LEVEL_GUARD_H

// Between these two, a crash of this thread, also one that overflows its stack, refuses `path` and ends the process.
void begin_guard(const char *path);
void end_guard(void);

#endif
