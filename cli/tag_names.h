// The --tag option: which names of materials and objects stand for which tags.
#ifndef TAG_NAMES_H
#define TAG_NAMES_H

#include "options.h"

#include <byway/io.h>

typedef struct tag_names {
    word_list words; // each is NAME=TAG
    struct tag_rule *rules;
    char seen[200]; // the first few names that were asked about, for a refusal
} tag_names;

#define TAG_OPTION(names)                                                                                              \
    {                                                                                                                  \
        "--tag", "NAME=TAG", OPTION_WORDS, &(names)->words,                                                            \
            "Tag a material or object; * is any text; may be repeated", false                                          \
    }

// Reads the words, and gives the lookup for a loader, which is all zero if there are none.
outcome read_tag_names(tag_names *names, bw_tag_names *lookup);
// After loading, refuses a name that nothing had, since it is likely to be a slip.
outcome check_tag_names(const tag_names *names);
void release_tag_names(tag_names *names);

#endif
