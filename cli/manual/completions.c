// Completion of commands, options, choices and files, for bash, zsh and fish.
#include "manual.h"

#include <string.h>

static bool takes_file(const option *o) {
    return o->kind == OPTION_INPUT || o->kind == OPTION_OUTPUT;
}

// With spaces between.
static void print_choices(const option *o) {
    if (o->kind == OPTION_CHOICE) print_escaped(o->value_name, strlen(o->value_name), "|", (const char *[]){" "});
}

static void begin_bash(void) {
    printf("# Completion of byway for bash.\n_byway() {\n    local word=$2 before=$3 words='' commands='");
    for (const command *const *c = commands; *c; c++) printf("%s ", (*c)->name);
    puts("'\n"
         "    # bash splits --view=plan into three words.\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $word == = ]] && word=''\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]} in\n"
         "    1:*) words=\"$commands help --help --version\" ;;\n"
         "    2:help) words=$commands ;;");
}

static void describe_bash(const command *c, const option *options) {
    printf("    *:%s)\n        case $before:$word in\n", c->name);
    for (const option *o = options; o->name; o++) {
        if (is_flag(o) || takes_file(o)) continue;
        printf("        %s:*) words='", o->name);
        print_choices(o);
        puts("' ;;");
    }
    printf("        *:-*) words='--help");
    for (const option *o = options; o->name; o++) printf(" %s", o->name);
    puts("' ;;\n        *) return ;; # a file\n        esac\n        ;;");
}

const document bash_completion = {".bash", begin_bash, describe_bash,
                                  "    esac\n"
                                  "    compopt +o default 2>/dev/null\n"
                                  "    # shellcheck disable=SC2207 # no word has a space, and bash 3 has no mapfile\n"
                                  "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                                  "}\n"
                                  "complete -o default -F _byway byway\n"};

static void print_for_zsh(const char *text) {
    static const char *const replacements[] = {"'\\''", "\\\\", "\\[", "\\]", "\\:"};
    print_escaped(text, strlen(text), "'\\[]:", replacements);
}

static void begin_zsh(void) {
    puts("#compdef byway\n\nlocal -a byway_commands=(");
    for (const command *const *c = commands; *c; c++) {
        printf("    '%s:", (*c)->name);
        print_for_zsh((*c)->summary);
        puts("'");
    }
    puts(")\n"
         "if [[ $CURRENT == 2 && $PREFIX == -* ]]; then\n    compadd -- --help --version\n    return\n"
         "elif [[ $CURRENT == 2 || $CURRENT:$words[2] == 3:help ]]; then\n"
         "    _describe command byway_commands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
}

static void describe_zsh(const command *c, const option *options) {
    printf("%s)\n    _arguments -S '--help[List the options]' \\\n", c->name);
    for (const option *o = options; o->name; o++) {
        bool repeats = o->kind == OPTION_POINTS || o->kind == OPTION_WORDS;
        printf("        '%s%s%s[", repeats ? "*" : "", o->name, is_flag(o) || o->name[1] != '-' ? "" : "=");
        print_for_zsh(o->help);
        putchar(']');
        if (!is_flag(o)) {
            putchar(':');
            print_for_zsh(o->value_name);
            printf(":%s", takes_file(o) ? "_files" : o->kind == OPTION_CHOICE ? "(" : " ");
            print_choices(o);
            if (o->kind == OPTION_CHOICE) putchar(')');
        }
        puts("' \\");
    }
    puts("        '*:file:_files'\n    ;;");
}

const document zsh_completion = {".zsh", begin_zsh, describe_zsh, "esac\n"};

static void end_fish_line(const char *description) {
    printf(" -d '");
    print_escaped(description, strlen(description), "'\\", (const char *[]){"\\'", "\\\\"});
    puts("'");
}

static void begin_fish(void) {
    puts(
        "# Completion of byway for fish.\n"
        "function __byway_command_is\n    set -l words (commandline -opc)\n    contains -- \"$words[2]\" $argv\nend\n\n"
        "complete -c byway -l help -d 'List the commands or options'\n"
        "complete -c byway -n '__byway_command_is \"\"' -l version -d 'Give the version'");
}

static void describe_fish(const command *c, const option *options) {
    printf("\ncomplete -c byway -n '__byway_command_is \"\" help' -f -a %s", c->name);
    end_fish_line(c->summary);
    for (const option *o = options; o->name; o++) {
        bool is_long = o->name[1] == '-';
        printf("complete -c byway -n '__byway_command_is %s' -%c %s", c->name, is_long ? 'l' : 's',
               o->name + 1 + is_long);
        if (!is_flag(o)) printf(takes_file(o) ? " -r" : " -x");
        if (o->kind == OPTION_CHOICE) {
            printf(" -a '");
            print_choices(o);
            putchar('\'');
        }
        end_fish_line(o->help);
    }
}

const document fish_completion = {".fish", begin_fish, describe_fish, ""};
