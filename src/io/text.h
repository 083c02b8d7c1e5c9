// Reading decoded text word by word. All text formats share this, so they all forgive and refuse the same things.
#ifndef BWI_TEXT_H
#define BWI_TEXT_H

#include "io/bytes.h"

typedef struct bwi_word {
    const char *begin, *end; // equal when there is no word
} bwi_word;

// A # starts a comment that runs to the end of its line.
typedef struct bwi_text {
    const bwi_input *input;
    const char *at;
    uint32_t line;
    bool joins_lines;   // a backslash at the end of a line continues it
    bool ignores_lines; // line ends are blanks

    // Set by bwi_begin_list, for the rest of the line.
    bool in_list, commas_separate;

    // "1,250" is 1.25 among decimal commas, but may be 1250 among decimal points.
    bool has_decimal_point;
    uint32_t doubtful_line;
    bwi_word doubtful;
} bwi_text;

// `input` holds what bwi_decode_text gave.
static inline bwi_text bwi_begin_text(const bwi_input *input) {
    return (bwi_text){.input = input, .at = input->bytes, .line = 1};
}

// Whether the line has another word.
bool bwi_has_word(bwi_text *text);
bwi_word bwi_next_word(bwi_text *text);
// Moves to the end of the line.
void bwi_skip_line(bwi_text *text);
// Moves to the next word, on this line or a later one. Gives false at the end of the text.
bool bwi_find_word(bwi_text *text);
// Takes the rest of the line as a script or a spreadsheet would write a list: with semicolons, quotes, or commas that
// cannot be decimal commas.
void bwi_begin_list(bwi_text *text);

// `name` is in lower case; the word may be in any.
bool bwi_word_is(bwi_word word, const char *name);
bool bwi_word_is_number(bwi_word word);

// For "%.*s". A long word is cut.
#define BWI_QUOTE(word) ((word).end - (word).begin > 40 ? 40 : (int)((word).end - (word).begin)), (word).begin

// These refuse a missing or unfit word, calling it `what`, such as "a coordinate".
bw_status bwi_read_number(bwi_text *text, const char *what, double *value);
bw_status bwi_read_point(bwi_text *text, bw_vec3 *point);
// A benchmark file's "x y", as (x, 0, y).
bw_status bwi_read_plan_point(bwi_text *text, bw_vec3 *point);
bw_status bwi_read_integer(bwi_text *text, const char *what, int64_t low, int64_t high, int64_t *value);
bw_status bwi_word_to_integer(bwi_text *text, bwi_word word, const char *what, int64_t low, int64_t high,
                              int64_t *value);

#endif
