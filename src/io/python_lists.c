#include "io/python_lists.h"

#include "base/error.h"
#include "io/number.h"
#include "mesh/geometry.h"

#include <string.h>

typedef struct list_reader {
    bwi_text *text;
    bwi_faces *faces;
    bw_status (*add)(struct list_reader *r, bwi_word word);
    bw_status (*end_group)(struct list_reader *r); // an inner list
    uint32_t count, group_start;                   // of the numbers so far
} list_reader;

static bw_status add_coordinate(list_reader *r, bwi_word word) {
    const bwi_input *input = r->text->input;
    double value;
    if (!bwi_parse_number(word.begin, word.end, &value) || fabs(value) > BWI_LARGEST_COORDINATE) {
        return BWI_REFUSE(input, r->text->line, "'%.*s' is not a coordinate", BWI_QUOTE(word));
    }
    if (r->count % 2 == 0) {
        bool is_stored = BWI_PUSH(&input->allocator, &r->faces->vertices, ((bw_vec3){value, 0, 0}));
        return is_stored ? BW_OK : bwi_out_of_memory(input->error);
    }
    r->faces->vertices.items[r->count / 2].z = value;
    return BW_OK;
}

static bw_status end_pair(list_reader *r) {
    if (r->count - r->group_start == 2) return BW_OK;
    return BWI_REFUSE(r->text->input, r->text->line, "in brackets, a vertex is a pair: x, z");
}

static bw_status add_index(list_reader *r, bwi_word word) {
    const bwi_input *input = r->text->input;
    int64_t index, last = (int64_t)r->faces->vertices.count - 1;
    bw_status status = bwi_word_to_integer(r->text, word, "a vertex index", 0, last, &index);
    if (status || BWI_PUSH(&input->allocator, &r->faces->indices, (uint32_t)index)) return status;
    return bwi_out_of_memory(input->error);
}

static bw_status end_polygon(list_reader *r) {
    const bwi_input *input = r->text->input;
    bool is_stored = BWI_PUSH(&input->allocator, &r->faces->sizes, r->count - r->group_start);
    return is_stored ? BW_OK : bwi_out_of_memory(input->error);
}

static void skip_separators(bwi_text *text) {
    while (bwi_find_word(text) && *text->at == ',') text->at++;
}

// Its items are all numbers, or all lists of numbers.
static bw_status read_list(list_reader r) {
    bwi_text *text = r.text;
    bool has_groups = false, has_numbers = false;
    int depth = 0;
    do {
        skip_separators(text);
        bwi_word word = {text->at, text->at + strcspn(text->at, " \t\n,[]()")};
        bw_status status = BW_OK;
        if (!*text->at) return BWI_REFUSE(text->input, text->line, "the file ends before both lists are closed");
        if (bwi_opens_list(*text->at)) {
            has_groups |= ++depth == 2;
            r.group_start = r.count;
        } else if (depth == 0) {
            return BWI_REFUSE(text->input, text->line, "a list in brackets should begin here");
        } else if (word.begin == word.end) {
            if (--depth == 1) status = r.end_group(&r);
        } else {
            has_numbers |= depth == 1;
            status = r.add(&r, word);
            r.count++;
        }
        if (status) return status;
        if (depth > 2 || (has_groups && has_numbers)) {
            return BWI_REFUSE(text->input, text->line, "a list must hold only numbers, or only lists of numbers");
        }
        text->at = word.begin == word.end ? text->at + 1 : word.end;
    } while (depth > 0);
    if (r.add != add_coordinate || r.count % 2 == 0) return BW_OK;
    return BWI_REFUSE(text->input, text->line, "%u coordinates are not whole pairs of x, z", r.count);
}

bw_status bwi_read_python_lists(bwi_text *text, bwi_faces *faces) {
    bw_status status = read_list((list_reader){text, faces, add_coordinate, end_pair, 0, 0});
    if (!status) status = read_list((list_reader){text, faces, add_index, end_polygon, 0, 0});
    if (status || !bwi_find_word(text)) return status;
    return BWI_REFUSE(text->input, text->line, "there is more than the two lists: x, z pairs and polygons");
}
