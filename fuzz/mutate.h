// Mutations that keep an input's structure, so that most get past the reader and reach what uses the result.
#ifndef MUTATE_H
#define MUTATE_H

#include "fuzz.h"

// Changes one number, or copies or drops one line. Returns the new size, which is at most `capacity`.
size_t mutate(input_kind kind, uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed);

uint32_t roll(uint64_t *seed, size_t count);

#endif
