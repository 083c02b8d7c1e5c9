// The manual page and the shells' completions. The build makes them from the program's own tables.
#ifndef MANUAL_H
#define MANUAL_H

#include "../commands.h"

// Each function prints its part on standard output.
typedef struct document {
    const char *extension;
    void (*begin)(void);
    void (*describe)(const command *c, const option *options);
    const char *end;
} document;

extern const document man_page, bash_completion, zsh_completion, fish_completion;

// Prints the first `length` characters, with replacements[i] for each that is specials[i].
void print_escaped(const char *text, size_t length, const char *specials, const char *const *replacements);

#endif
