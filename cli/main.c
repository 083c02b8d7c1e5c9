// The byway program: picks the command and runs it.
#include "commands.h"

#include <string.h>

static void print_overview(void) {
    printf("Byway bakes levels into navmeshes, finds exactly shortest paths, and walks crowds.\n\n"
           "Usage: byway COMMAND [OPTION...]\n\nCommands:\n");
    for (const command *const *c = commands; *c; c++) {
        if (*c == &nearest_command) printf("\nOther questions about a mesh:\n");
        printf("  %-11s%s\n", (*c)->name, (*c)->summary);
    }
    printf("\nExamples:\n"
           "  byway bake level.glb -o level.byway --agent-radius 0.3 --cell-size 0.15\n"
           "  byway path level.byway --from 42,0,24 --to 3,4.5,2 --svg path.svg\n"
           "  byway simulate scene.json --svg trails.svg\n\n"
           "'byway COMMAND --help' lists a command's options, and 'byway --version' gives the version.\n"
           "Y is up. The exit status is 0 when done, 1 when the answer is no, and 2 for bad input.\n");
}

static outcome run_command(const char *name, char **words, int count) {
    for (const command *const *c = commands; *c; c++) {
        if (!strcmp(name, (*c)->name)) return (*c)->run(&(command_line){.command = *c, .words = words, .count = count});
    }
    return REFUSE("there is no command '%s'; see 'byway --help'", name);
}

static outcome run(int argc, char **argv) {
    if (argc < 2) return REFUSE("a command is missing; see 'byway --help'");
    if (!strcmp(argv[1], "--version")) {
        printf("byway %s\n", bw_version());
        return DONE;
    }
    bool wants_help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (!wants_help) return run_command(argv[1], argv + 2, argc - 2);
    if (argc > 2) return run_command(argv[2], (char *[]){"--help"}, 1);
    print_overview();
    return DONE;
}

int main(int argc, char **argv) {
    outcome result = run(argc, argv);
    if (fflush(stdout) || ferror(stdout)) result = REFUSE("standard output cannot be written");
    obey_interruption();
    return (int)result;
}
