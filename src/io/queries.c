// Lists of starts and goals: six numbers a line, or a benchmark scenario.
#include "base/error.h"
#include "base/memory.h"
#include "io/text.h"

#define PLAIN_COLUMNS 6
// A scenario's line is: bucket, map, width, height, start x y, goal x y, length. The map's name may hold spaces.
#define SCENARIO_COLUMNS 9
#define SCENARIO_NUMBERS 5

typedef struct owned_queries {
    bw_query_file view;
    bw_allocator allocator;
    BWI_ARRAY(bw_vec3) starts, goals;
    BWI_ARRAY(double) lengths;
} owned_queries;

// Counts the words left on the line, and how many of them are numbers.
static size_t count_words(bwi_text text, size_t *number_count) {
    size_t count = 0;
    for (*number_count = 0; bwi_has_word(&text); count++) *number_count += bwi_word_is_number(bwi_next_word(&text));
    return count;
}

static bw_status add_query(owned_queries *queries, bw_vec3 start, bw_vec3 goal, bw_error *error) {
    bool stored =
        BWI_PUSH(&queries->allocator, &queries->starts, start) && BWI_PUSH(&queries->allocator, &queries->goals, goal);
    return stored ? BW_OK : bwi_out_of_memory(error);
}

static bw_status read_plain_line(bwi_text *text, bool is_first, owned_queries *queries) {
    bwi_begin_list(text);
    size_t numbers, count = count_words(*text, &numbers);
    bool names_columns = is_first && count >= PLAIN_COLUMNS && !numbers;
    if (!count || names_columns) {
        bwi_skip_line(text);
        return BW_OK;
    }
    if (count != PLAIN_COLUMNS) {
        return BWI_REFUSE(text->input, text->line, "a query is 6 numbers, start then goal, not %zu word%s", count,
                          count == 1 ? "" : "s");
    }
    bw_vec3 start, goal;
    bw_status status = bwi_read_point(text, &start);
    if (!status) status = bwi_read_point(text, &goal);
    return status ? status : add_query(queries, start, goal, text->input->error);
}

static bw_status read_scenario_line(bwi_text *text, owned_queries *queries) {
    size_t numbers, count = count_words(*text, &numbers);
    if (count < SCENARIO_COLUMNS || numbers != SCENARIO_COLUMNS - 1) {
        return BWI_REFUSE(text->input, text->line,
                          "a scenario's line is: bucket, map, width, height, start x y, goal x y, length");
    }
    for (; count > SCENARIO_NUMBERS; count--) bwi_next_word(text);
    bw_vec3 start, goal;
    double length;
    bw_status status = bwi_read_plan_point(text, &start);
    if (!status) status = bwi_read_plan_point(text, &goal);
    if (!status) status = bwi_read_number(text, "a length", &length);
    if (status) return status;
    if (!BWI_PUSH(&queries->allocator, &queries->lengths, length)) return bwi_out_of_memory(text->input->error);
    return add_query(queries, start, goal, text->input->error);
}

static bw_status read_queries(const bwi_input *input, owned_queries *queries) {
    bwi_text text = bwi_begin_text(input);
    bwi_find_word(&text);
    bwi_text ahead = text;
    bool is_scenario = bwi_word_is(bwi_next_word(&ahead), "version");
    if (is_scenario) bwi_skip_line(&text);
    for (bool is_first = true; bwi_find_word(&text); is_first = false) {
        bw_status status = is_scenario ? read_scenario_line(&text, queries) : read_plain_line(&text, is_first, queries);
        if (status) return status;
    }
    queries->view =
        (bw_query_file){queries->starts.items, queries->goals.items, queries->lengths.items, queries->starts.count};
    return BW_OK;
}

const bw_query_file *bw_query_file_load(const char *path, const bw_allocator *allocator, bw_error *error) {
    const bw_buffer *text = bw_text_load(path, allocator, error);
    if (!text) return NULL;
    bwi_input input = {path, text->bytes, text->size, allocator ? *allocator : (bw_allocator){0}, error};
    owned_queries *queries = BWI_NEW_ZEROED(&input.allocator, owned_queries, 1);
    if (queries) queries->allocator = input.allocator;
    bw_status status = queries ? read_queries(&input, queries) : bwi_out_of_memory(error);
    bw_buffer_destroy(text);
    if (!status) return &queries->view;
    bw_query_file_destroy((const bw_query_file *)queries);
    return NULL;
}

void bw_query_file_destroy(const bw_query_file *queries) {
    if (!queries) return;
    owned_queries *owned = (owned_queries *)queries;
    bw_allocator allocator = owned->allocator;
    bwi_release(&allocator, owned->starts.items);
    bwi_release(&allocator, owned->goals.items);
    bwi_release(&allocator, owned->lengths.items);
    bwi_release(&allocator, owned);
}
