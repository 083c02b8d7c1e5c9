#include "manual.h"

#include <string.h>

static void print_part(const char *text, size_t length) {
    static const char *const replacements[] = {"\\e", "\\-", "\\(aq", "\\(ga"};
    print_escaped(text, length, "\\-'`", replacements);
}

static void print_text(const char *text) {
    print_part(text, strlen(text));
}

// Lines that are indented keep their shape, and the others flow.
static void print_lines(const char *text) {
    bool was_indented = false;
    while (*text) {
        size_t length = strcspn(text, "\n");
        bool is_indented = *text == ' ';
        if (is_indented != was_indented) puts(is_indented ? ".EX" : ".EE");
        was_indented = is_indented;
        printf("%s", length ? "\\&" : ".PP");
        print_part(text, length);
        putchar('\n');
        text += length + (text[length] == '\n');
    }
    if (was_indented) puts(".EE");
}

static void begin(void) {
    printf(".TH BYWAY 1 \"\" \"byway %s\"\n", bw_version());
    puts(".SH NAME\nbyway \\- bake navmeshes, find exactly shortest paths, and walk crowds\n"
         ".SH SYNOPSIS\n.B byway\n.I COMMAND\n.RI [ OPTION ...]\n.br\n"
         ".B byway\n.RI [ COMMAND ]\n.B \\-\\-help\n.br\n.B byway \\-\\-version\n"
         ".SH DESCRIPTION\nY is up, and a point is written as X,Y,Z.\n"
         "An option's value is the next word, or follows an equals sign.\nWords after \\-\\- are files.");
    for (const command *const *c = commands; *c; c++) {
        printf(".TP 12\n.B %s\n", (*c)->name);
        print_lines((*c)->summary);
    }
    puts(".SH COMMANDS");
}

static void describe(const command *c, const option *options) {
    printf(".SS byway %s\n.B byway %s\n", c->name, c->name);
    print_lines(c->usage);
    puts(".PP");
    print_text(c->summary);
    puts(".");
    print_lines(c->details);
    for (const option *o = options; o->name; o++) {
        printf(".TP 8\n\\fB");
        print_text(o->name);
        if (!is_flag(o)) {
            printf(" \\fI");
            print_text(o->value_name);
        }
        printf("\\fR\n\\&");
        print_text(o->help);
        print_default(o);
        putchar('\n');
    }
    puts(".PP\nExamples:");
    print_lines(c->examples);
}

const document man_page = {".1", begin, describe,
                           ".SH EXIT STATUS\n.TP\n.B 0\nDone.\n"
                           ".TP\n.B 1\nThe answer is no, as when a path is not complete.\n"
                           ".TP\n.B 2\nBad input or usage.\nOne line on standard error names the cause.\n"};
