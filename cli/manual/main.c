// byway_manual_writer FILE: writes the manual page or a shell's completion, as the file's extension says.
#include "manual.h"

#include <setjmp.h>
#include <string.h>

static const document *chosen;
static jmp_buf described;

void print_escaped(const char *text, size_t length, const char *specials, const char *const *replacements) {
    for (size_t i = 0; i < length; i++) {
        const char *special = strchr(specials, text[i]);
        if (special) {
            printf("%s", replacements[special - specials]);
        } else {
            putchar(text[i]);
        }
    }
}

static void describe_and_leave(const command *c, const option *options) {
    chosen->describe(c, options);
    longjmp(described, 1);
}

// A table of options lives in its command's function, which holds no resource when it hands that over.
static void describe(const command *c) {
    if (!setjmp(described)) c->run(&(command_line){.command = c, .describe = describe_and_leave});
}

int main(int argc, char **argv) {
    static const document *const documents[] = {&man_page, &bash_completion, &zsh_completion, &fish_completion, NULL};
    const char *extension = argc == 2 ? strrchr(argv[1], '.') : NULL;
    for (const document *const *d = documents; extension && *d; d++) {
        if (!strcmp(extension, (*d)->extension)) chosen = *d;
    }
    if (!chosen) return REFUSE("the usage is: byway_manual_writer FILE.(1|bash|zsh|fish)");
    if (!freopen(argv[1], "w", stdout)) return REFUSE("%s cannot be written", argv[1]);
    chosen->begin();
    for (const command *const *c = commands; *c; c++) describe(*c);
    printf("%s", chosen->end);
    if (fflush(stdout) || ferror(stdout)) return REFUSE("%s cannot be written", argv[1]);
    return DONE;
}
