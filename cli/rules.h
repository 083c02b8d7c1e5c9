// Costs, forbidden tags and one-way steps, from a JSON object or from options.
#ifndef RULES_H
#define RULES_H

#include "fields.h"

// All zero is no rules.
typedef struct rules {
    bw_tag_cost *costs;
    bw_tag_step *barred_steps;
    bw_traversal traversal;
} rules;

// Where two entries name one tag, the first counts. So add the more particular rules first.
outcome add_cost(rules *r, uint32_t tag, double cost);
// Allows the step from `from` onto `to`, and bars the step back.
outcome add_one_way(rules *r, uint32_t from, uint32_t to);
outcome add_rules(rules *r, const rules *more);

// Adds the fields "forbid", "costs" and "one_way".
void read_rules(object_reader *reader, rules *r);

// NULL if there are no rules. It is valid while `r` stays as it is, and where it is.
const bw_traversal *traversal_of(const rules *r);
void release_rules(rules *r);

// Gives false if the field is absent.
bool take_tag(object_reader *reader, const char *key, uint32_t *tag);
// Reads a tag's digits, and gives what follows them, or NULL if they are no tag.
const char *parse_tag(const char *text, uint32_t *tag);

static inline bool is_cost(double cost) {
    return cost >= 1e-6 && cost <= 1e6;
}

#endif
