// Reading a command's words against a table of its options. The same table makes its help, the manual page and
// the completions.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "console.h"

// Each kind names the type that `target` points to.
typedef enum option_kind {
    OPTION_FLAG,     // bool, set
    OPTION_UNFLAG,   // bool, cleared
    OPTION_NUMBER,   // double, finite; a default that is not finite is not shown
    OPTION_DISTANCE, // the same, 0 or more
    OPTION_COUNT,    // uint32_t
    OPTION_CHOICE,   // int: the place of the word in a `value_name` such as "y|z"
    OPTION_INPUT,    // const char *: a file to read
    OPTION_OUTPUT,   // const char *: a file to write, which may not be one that is read
    OPTION_POINT,    // bw_vec3; NO_POINT until it is given
    OPTION_POINTS,   // point_list, for an option that may be repeated
    OPTION_WORDS,    // word_list, likewise; the command reads them
} option_kind;

#define NO_POINT ((bw_vec3){NAN, NAN, NAN})

typedef struct point_list {
    bw_vec3 *items; // to be freed
    size_t count;
} point_list;

typedef struct word_list {
    const char **items; // to be freed
    size_t count;
} word_list;

// A table has at most 64, and ends with {0}.
typedef struct option {
    const char *name, *value_name;
    option_kind kind;
    void *target; // holds the default
    const char *help;
    bool is_required;
} option;

typedef struct command_line command_line;

typedef struct command {
    const char *name, *usage, *summary;
    const char *details, *examples;
    int fewest_files, most_files;
    outcome (*run)(command_line *line);
} command;

#define ONE_MESH .fewest_files = 1, .most_files = 1

struct command_line {
    const command *command;
    char **words; // after the command's name; read_options leaves only the files
    int count;
    uint64_t given; // a bit for each option of the table
    // For the manual: if set, read_options only hands it the table. It must not return.
    void (*describe)(const command *c, const option *options);
};

// Fills the targets. After printing help or a refusal it ends the process, so call it before taking any resource.
void read_options(command_line *line, const option *options);

static inline bool is_flag(const option *o) {
    return o->kind == OPTION_FLAG || o->kind == OPTION_UNFLAG;
}

// Prints " (default ...)", if the option has one to show.
void print_default(const option *o);

static inline bool was_given(const command_line *line, const option *options, const option *o) {
    return line->given >> (o - options) & 1;
}

// The library's messages name settings as C does. This turns each "cell_size" into "--cell-size".
void name_as_options(char *message, size_t capacity, const option *options);

// Refuses a misuse, and points to the help.
outcome refuse_usage(const command_line *line, const char *fault);

#define JSON_OPTION(wanted)                                                                                            \
    { "--json", NULL, OPTION_FLAG, wanted, "Print JSON and nothing else", false }
#define THREADS_OPTION(count)                                                                                          \
    { "--threads", "N", OPTION_COUNT, count, "Threads to use; 0 means one for each processor", false }
#define SNAP_OPTION(def)                                                                                               \
    { "--snap", "DISTANCE", OPTION_DISTANCE, &(def)->snap_distance, "How far a point may be from the mesh", false }

#endif
