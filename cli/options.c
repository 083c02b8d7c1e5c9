#include "options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define HELP_COLUMN 26

outcome refuse_usage(const command_line *line, const char *fault) {
    return REFUSE("%s; see 'byway %s --help'", fault, line->command->name);
}

// How many of the first `length` characters agree with `name`, with _ standing for -.
static size_t shared_length(const char *word, size_t length, const char *name) {
    size_t shared = 0;
    while (shared < length && name[shared] == (word[shared] == '_' ? '-' : word[shared])) shared++;
    return shared;
}

void name_as_options(char *message, size_t capacity, const option *options) {
    for (char *word = message; *word;) {
        size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz_"), size = strlen(message) + 1;
        for (const option *o = options; o->name && memchr(word, '_', length) && size + 2 <= capacity; o++) {
            if (strlen(o->name) != length + 2 || shared_length(word, length, o->name + 2) < length) continue;
            memmove(word + 2, word, strlen(word) + 1);
            length += 2;
            memcpy(word, o->name, length);
        }
        word += length ? length : 1;
    }
}

void print_default(const option *o) {
    if (o->is_required) return;
    if ((o->kind == OPTION_NUMBER || o->kind == OPTION_DISTANCE) && isfinite(*(double *)o->target))
        printf(" (default %g)", *(double *)o->target);
    if (o->kind == OPTION_COUNT) printf(" (default %u)", *(uint32_t *)o->target);
    if (o->kind == OPTION_CHOICE) printf(" (default %.*s)", (int)strcspn(o->value_name, "|"), o->value_name);
}

static void print_help(const command *c, const option *options) {
    printf("%s.\n\nUsage: byway %s %s\n\n%s\n\nOptions:\n", c->summary, c->name, c->usage, c->details);
    for (const option *o = options; o->name; o++) {
        int width = printf("  %s%s%s", o->name, is_flag(o) ? "" : " ", is_flag(o) ? "" : o->value_name);
        if (width > HELP_COLUMN - 2) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s", HELP_COLUMN - width, "", o->help);
        print_default(o);
        putchar('\n');
    }
    printf("\nExamples:\n%s", c->examples);
}

// Gives the end of a finite number and of the blanks after it, or NULL.
static const char *scan_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end > text && isfinite(*value) ? end + strspn(end, " ") : NULL;
}

static bool parse_number(const char *text, double *value) {
    const char *end = scan_number(text, value);
    return end && !*end;
}

static bool parse_count(const char *text, uint32_t *count) {
    double value;
    if (!parse_number(text, &value) || value < 0 || value > UINT32_MAX || value != floor(value)) return false;
    *count = (uint32_t)value;
    return true;
}

// Takes "1,2,3", and also "[1, 2, 3]" as pasted from our JSON.
static bool parse_point(const char *text, bw_vec3 *point) {
    const char *at = scan_number(text + strspn(text, "[("), &point->x);
    at = at && *at == ',' ? scan_number(at + 1, &point->y) : NULL;
    at = at && *at == ',' ? scan_number(at + 1, &point->z) : NULL;
    return at && !at[strspn(at, "])")];
}

static bool parse_another_point(const char *text, point_list *list) {
    bw_vec3 *grown = realloc(list->items, (list->count + 1) * sizeof *grown);
    if (!grown) exit(REFUSE("out of memory"));
    list->items = grown;
    return parse_point(text, &list->items[list->count++]);
}

static void add_word(const char *text, word_list *list) {
    const char **grown = realloc(list->items, (list->count + 1) * sizeof *grown);
    if (!grown) exit(REFUSE("out of memory"));
    list->items = grown;
    list->items[list->count++] = text;
}

static bool parse_choice(const char *text, const char *choices, int *chosen) {
    for (*chosen = 0; *choices; ++*chosen) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && !strncasecmp(text, choices, length)) return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

// Gives what the value should have been, or NULL if it is fit.
static const char *store_value(const option *o, const char *text) {
    switch (o->kind) {
    case OPTION_NUMBER:
        return parse_number(text, o->target) ? NULL : "a number such as 0.5";
    case OPTION_DISTANCE:
        return parse_number(text, o->target) && *(double *)o->target >= 0 ? NULL : "a number, 0 or more";
    case OPTION_COUNT:
        return parse_count(text, o->target) ? NULL : "a whole number, 0 or more";
    case OPTION_CHOICE:
        return parse_choice(text, o->value_name, o->target) ? NULL : o->value_name;
    case OPTION_POINT:
        return parse_point(text, o->target) ? NULL : "three numbers such as 1.5,0,-2";
    case OPTION_POINTS:
        return parse_another_point(text, o->target) ? NULL : "three numbers such as 1.5,0,-2";
    case OPTION_WORDS:
        add_word(text, o->target);
        return NULL;
    default:
        *(const char **)o->target = text;
        return *text ? NULL : "a file's name";
    }
}

// Refuses an unknown name, with the option that begins most like it.
static const option *find_option(const command_line *line, const option *options, const char *word) {
    size_t length = strcspn(word, "="), most_shared = strlen("--x");
    const option *nearest = NULL;
    for (const option *o = options; o->name; o++) {
        size_t shared = shared_length(word, length, o->name);
        if (shared == length && !o->name[shared]) return o;
        if (shared > most_shared) most_shared = shared, nearest = o;
    }
    const char *name = line->command->name;
    if (nearest) exit(REFUSE("%s has no option %.*s; did you mean %s?", name, (int)length, word, nearest->name));
    exit(REFUSE("%s has no option %.*s; see 'byway %s --help'", name, (int)length, word, name));
}

// Reads the option at `*at` and its value, and moves `*at` to the last word used.
static const option *read_option(const command_line *line, const option *options, int *at) {
    const char *word = line->words[*at], *value = strchr(word, '=');
    const option *o = find_option(line, options, strcmp(word, "--output") ? word : "-o");
    if (is_flag(o)) {
        if (value) exit(REFUSE("%s takes no value", o->name));
        *(bool *)o->target = o->kind == OPTION_FLAG;
        return o;
    }
    if (value) {
        value++;
    } else {
        value = ++*at < line->count ? line->words[*at] : "--";
        if (!strncmp(value, "--", 2)) exit(REFUSE("%s needs a value: %s", o->name, o->value_name));
    }
    const char *wanted = store_value(o, value);
    if (wanted) exit(REFUSE("%s takes %s, not '%s'", o->name, wanted, value));
    return o;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (!a || !b) return false;
    if (stat(a, &first) || stat(b, &second)) return !strcmp(a, b);
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static const char *file_of(const option *o) {
    return o->kind == OPTION_INPUT || o->kind == OPTION_OUTPUT ? *(const char **)o->target : NULL;
}

static void check_output(const command_line *line, const option *options, const option *output) {
    bool clashes = false;
    for (int i = 0; i < line->count; i++) clashes |= is_same_file(file_of(output), line->words[i]);
    for (const option *o = options; o->name; o++) clashes |= o != output && is_same_file(file_of(output), file_of(o));
    if (clashes) exit(REFUSE("%s would overwrite %s, which this command also uses", output->name, file_of(output)));
}

static bool has_option(const command_line *line, const option *options, const char *name) {
    for (const option *o = options; o->name; o++) {
        if (!strcmp(o->name, name)) return was_given(line, options, o);
    }
    return false;
}

// Refuses an option that would do nothing without another.
static void check_need(const command_line *line, const option *options, const char *name, const char *needed) {
    if (has_option(line, options, name) && !has_option(line, options, needed))
        exit(REFUSE("%s needs %s", name, needed));
}

static void check_line(const command_line *line, const option *options) {
    const command *c = line->command;
    if (line->count < c->fewest_files) exit(REFUSE("a file is missing; the usage is: byway %s %s", c->name, c->usage));
    if (line->count > c->most_files) {
        exit(REFUSE("'%s' is one word too many; the usage is: byway %s %s", line->words[c->most_files], c->name,
                    c->usage));
    }
    for (const option *o = options; o->name; o++) {
        if (o->is_required && !was_given(line, options, o))
            exit(REFUSE("%s needs %s %s", c->name, o->name, o->value_name));
        if (o->kind == OPTION_OUTPUT) check_output(line, options, o);
    }
    check_need(line, options, "--when", "--world");
    check_need(line, options, "--view", "--svg");
    check_need(line, options, "--all", "--to");
}

void read_options(command_line *line, const option *options) {
    if (line->describe) line->describe(line->command, options);
    for (int at = 0; at < line->count && strcmp(line->words[at], "--") != 0; at++) {
        if (strcmp(line->words[at], "--help") != 0 && strcmp(line->words[at], "-h") != 0) continue;
        print_help(line->command, options);
        exit(DONE);
    }
    bool only_files = false;
    int file_count = 0;
    for (int at = 0; at < line->count; at++) {
        char *word = line->words[at];
        if (only_files || word[0] != '-') {
            line->words[file_count++] = word;
        } else if (!strcmp(word, "--")) {
            only_files = true;
        } else {
            line->given |= (uint64_t)1 << (read_option(line, options, &at) - options);
        }
    }
    line->count = file_count;
    check_line(line, options);
}
