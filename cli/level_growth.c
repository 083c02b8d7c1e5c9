#include "level_growth.h"

#include "input_limits.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>

static bool refuse(growth_fault *fault, const char *format, int limit) {
    (void)snprintf(fault->text, sizeof fault->text, format, limit);
    return true;
}

static bool refuse_nesting(growth_fault *fault) {
    return refuse(fault, "it is nested over %d levels deep", MOST_NESTING);
}

// With `is_one_value` it stops where that ends, since binary data may follow.
static bool is_too_deep(FILE *file, bool is_one_value) {
    long depth = 0;
    bool is_quoted = false;
    for (int c; depth <= MOST_NESTING && (c = getc_unlocked(file)) != EOF;) {
        if (is_quoted) {
            if (c == '\\' && is_one_value) (void)getc_unlocked(file);
            is_quoted = c != '"' && c != '\n';
            continue;
        }
        is_quoted = c == '"';
        if (c == '{' || c == '[') depth++;
        if ((c == '}' || c == ']') && --depth == 0 && is_one_value) break;
    }
    return depth > MOST_NESTING;
}

bool braces_nest_too_deeply(FILE *file, growth_fault *fault) {
    return is_too_deep(file, false) && refuse_nesting(fault);
}

bool xml_nests_too_deeply(FILE *file, growth_fault *fault) {
    long depth = 0;
    for (int before = 0, c; depth <= MOST_NESTING && (c = getc_unlocked(file)) != EOF; before = c) {
        if (before == '<' && isalpha(c)) depth++;
        if ((before == '<' && c == '/') || (before == '/' && c == '>')) depth--;
    }
    return depth > MOST_NESTING && refuse_nesting(fault);
}

typedef struct subtree {
    double instances; // 0 until it has been measured
    int depth;
} subtree;

// A loop among the nodes gives too great a depth, and so does not go on for ever.
static subtree measure(const json_t *nodes, subtree *measured, size_t node, int depth) {
    if (measured[node].instances > 0) return measured[node];
    subtree tree = {1, 1};
    const json_t *children = json_object_get(json_array_get(nodes, node), "children");
    for (size_t i = 0; i < json_array_size(children) && depth + tree.depth <= MOST_NESTING; i++) {
        double child = json_number_value(json_array_get(children, i));
        if (!(child >= 0 && child < (double)json_array_size(nodes))) continue;
        subtree below = measure(nodes, measured, (size_t)child, depth + 1);
        tree.instances += below.instances;
        if (below.depth >= tree.depth) tree.depth = below.depth + 1;
    }
    if (depth + tree.depth > MOST_NESTING) tree.depth = MOST_NESTING + 1;
    return measured[node] = tree;
}

static bool nodes_grow_too_much(const json_t *nodes, growth_fault *fault) {
    subtree *measured = calloc(json_array_size(nodes) + 1, sizeof *measured);
    bool is_too_much = false;
    for (size_t node = 0; measured && node < json_array_size(nodes) && !is_too_much; node++) {
        subtree tree = measure(nodes, measured, node, 0);
        if (tree.depth > MOST_NESTING) {
            is_too_much = refuse(fault, "its nodes are nested over %d levels deep, or in a loop", MOST_NESTING);
        } else if (tree.instances > MOST_INSTANCES) {
            is_too_much = refuse(fault, "its nodes stand for over %d instances", MOST_INSTANCES);
        }
    }
    free(measured);
    return is_too_much;
}

static bool accessors_grow_too_much(const json_t *accessors, growth_fault *fault) {
    double count = 0;
    for (size_t i = 0; i < json_array_size(accessors); i++) {
        const json_t *accessor = json_array_get(accessors, i);
        if (!json_object_get(accessor, "bufferView")) count += json_number_value(json_object_get(accessor, "count"));
    }
    return count > MOST_UNSTORED_ITEMS &&
           refuse(fault, "its accessors without a buffer view have over %d items", MOST_UNSTORED_ITEMS);
}

bool gltf_grows_too_much(FILE *file, growth_fault *fault) {
    long start = ftell(file);
    if (is_too_deep(file, true)) return refuse_nesting(fault);
    if (fseek(file, start, SEEK_SET)) return false;
    json_t *root = json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    bool is_too_much = nodes_grow_too_much(json_object_get(root, "nodes"), fault) ||
                       accessors_grow_too_much(json_object_get(root, "accessors"), fault);
    json_decref(root);
    return is_too_much;
}
