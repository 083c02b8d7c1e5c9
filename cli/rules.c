#include "rules.h"

#include <ctype.h>
#include <stdlib.h>

#define TAG_RANGE "a whole number from 0 to 4294967294"

// Gives room for one more item. The block doubles whenever `count` reaches a power of two.
static void *grow(void *items, size_t count, size_t item_size) {
    return count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * item_size);
}

outcome add_cost(rules *r, uint32_t tag, double cost) {
    bw_tag_cost *costs = grow(r->costs, r->traversal.cost_count, sizeof *costs);
    if (!costs) return REFUSE("out of memory");
    if (!r->traversal.size) r->traversal = bw_default_traversal();
    r->traversal.costs = r->costs = costs;
    costs[r->traversal.cost_count++] = (bw_tag_cost){tag, cost};
    return DONE;
}

outcome add_one_way(rules *r, uint32_t from, uint32_t to) {
    bw_tag_step *steps = grow(r->barred_steps, r->traversal.barred_step_count, sizeof *steps);
    if (!steps) return REFUSE("out of memory");
    if (!r->traversal.size) r->traversal = bw_default_traversal();
    r->traversal.barred_steps = r->barred_steps = steps;
    steps[r->traversal.barred_step_count++] = (bw_tag_step){.from = to, .to = from};
    return DONE;
}

outcome add_rules(rules *r, const rules *more) {
    outcome result = DONE;
    for (size_t i = 0; i < more->traversal.cost_count && !result; i++) {
        result = add_cost(r, more->costs[i].tag, more->costs[i].cost);
    }
    for (size_t i = 0; i < more->traversal.barred_step_count && !result; i++) {
        result = add_one_way(r, more->barred_steps[i].to, more->barred_steps[i].from);
    }
    return result;
}

const bw_traversal *traversal_of(const rules *r) {
    return r->traversal.size ? &r->traversal : NULL;
}

void release_rules(rules *r) {
    free(r->costs);
    free(r->barred_steps);
}

const char *parse_tag(const char *text, uint32_t *tag) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    *tag = (uint32_t)number;
    return number < BW_TAG_HOLE ? end : NULL;
}

static bool read_tag(const json_t *value, uint32_t *tag) {
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number >= BW_TAG_HOLE || number != floor(number)) return false;
    *tag = (uint32_t)number;
    return true;
}

bool take_tag(object_reader *reader, const char *key, uint32_t *tag) {
    json_t *value = take(reader, key);
    if (!value) return false;
    if (!read_tag(value, tag)) refuse_field(reader, key, "must be " TAG_RANGE);
    json_decref(value);
    return true;
}

static void read_forbidden(object_reader *reader, rules *r) {
    json_t *list = take(reader, "forbid");
    bool is_sound = !list || json_is_array(list);
    for (size_t i = 0; i < json_array_size(list) && is_sound && !reader->result; i++) {
        uint32_t tag;
        is_sound = read_tag(json_array_get(list, i), &tag);
        if (is_sound) reader->result = add_cost(r, tag, BW_FORBIDDEN);
    }
    if (!is_sound) refuse_field(reader, "forbid", "must be a list of tags, each " TAG_RANGE);
    json_decref(list);
}

static void read_costs(object_reader *reader, void *item, void *context) {
    (void)context;
    for (void *field; !reader->result && (field = json_object_iter(reader->object));) {
        const char *key = json_object_iter_key(field);
        uint32_t tag = 0;
        const char *end = parse_tag(key, &tag);
        double cost = json_number_value(json_object_iter_value(field));
        if (!end || *end) refuse_field(reader, key, "is not a tag, which is " TAG_RANGE);
        if (!is_cost(cost)) refuse_field(reader, key, "must be a number from 0.000001 to 1000000; see also \"forbid\"");
        if (!reader->result) reader->result = add_cost(item, tag, cost);
        json_object_del(reader->object, key);
    }
}

static void read_one_way(object_reader *reader, void *item, void *context) {
    bw_tag_step *step = item;
    if (!take_tag(reader, "from", &step->from)) refuse_field(reader, "from", "is missing");
    if (!take_tag(reader, "to", &step->to)) refuse_field(reader, "to", "is missing");
    if (step->from == step->to) refuse_field(reader, "to", "must be another tag than \"from\"");
    if (!reader->result) reader->result = add_one_way(context, step->from, step->to);
}

void read_rules(object_reader *reader, rules *r) {
    read_forbidden(reader, r);
    take_object(reader, "costs", read_costs, r);
    free(take_list(reader, "one_way", sizeof(bw_tag_step), &(size_t){0}, read_one_way, r));
}
