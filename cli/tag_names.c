#include "tag_names.h"

#include "rules.h"

#include <stdlib.h>
#include <string.h>

typedef struct tag_rule {
    const char *pattern, *end;
    uint32_t tag;
    bool has_matched;
} tag_rule;

// After a mismatch, only the latest star has to take more.
static bool matches(const tag_rule *rule, const char *name) {
    const char *at = rule->pattern, *after_star = NULL, *taken = NULL;
    while (*name) {
        if (at < rule->end && *at == '*') {
            after_star = ++at;
            taken = name;
        } else if (at < rule->end && *at == *name) {
            at++;
            name++;
        } else if (after_star) {
            at = after_star;
            name = ++taken;
        } else {
            return false;
        }
    }
    return at + strspn(at, "*") == rule->end;
}

static void remember(tag_names *names, const char *name) {
    char quoted[64];
    size_t used = strlen(names->seen), length = (size_t)snprintf(quoted, sizeof quoted, " '%.50s'", name);
    if (used + length < sizeof names->seen && !strstr(names->seen, quoted)) {
        memcpy(names->seen + used, quoted, length + 1);
    }
}

// The first rule that matches decides.
static bool find_tag(void *user, const char *name, uint32_t *tag) {
    tag_names *names = user;
    bool is_found = false;
    remember(names, name);
    for (size_t i = names->words.count; i-- > 0;) {
        if (!matches(&names->rules[i], name)) continue;
        is_found = names->rules[i].has_matched = true;
        *tag = names->rules[i].tag;
    }
    return is_found;
}

outcome read_tag_names(tag_names *names, bw_tag_names *lookup) {
    *lookup = (bw_tag_names){0};
    if (!names->words.count) return DONE;
    names->rules = calloc(names->words.count, sizeof *names->rules);
    if (!names->rules) return REFUSE("out of memory");
    for (size_t i = 0; i < names->words.count; i++) {
        const char *word = names->words.items[i], *sign = strrchr(word, '=');
        names->rules[i] = (tag_rule){.pattern = word, .end = sign};
        const char *rest = sign && sign > word ? parse_tag(sign + 1, &names->rules[i].tag) : NULL;
        if (!rest || *rest) return REFUSE("--tag takes a name and a whole number, such as water=2, not '%s'", word);
    }
    *lookup = (bw_tag_names){find_tag, names};
    return DONE;
}

// Two names can then look alike and still differ, as macOS and older Windows programs spell accents in other ways.
static bool is_beyond_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) text++;
    return *text;
}

outcome check_tag_names(const tag_names *names) {
    for (size_t i = 0; i < names->words.count; i++) {
        if (names->rules[i].has_matched) continue;
        return REFUSE("--tag %s matches no material or object%s; %s%s", names->words.items[i],
                      is_beyond_ascii(names->words.items[i])
                          ? " (the file may encode its letters differently: try * for those beyond ASCII)"
                          : "",
                      *names->seen ? "the names include" : "there are no names", names->seen);
    }
    return DONE;
}

void release_tag_names(tag_names *names) {
    free((void *)names->words.items);
    free(names->rules);
}
