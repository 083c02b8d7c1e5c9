#include "io/text.h"

#include "base/scalar.h"
#include "io/number.h"
#include "mesh/geometry.h"

#include <string.h>

// The length of a space that a word processor or a web page would leave, or 0.
static size_t wide_space_length(const char *at) {
    static const char *const spaces[] = {"\xC2\xA0", "\xE2\x80\x89", "\xE2\x80\x8B", "\xE2\x80\xAF", "\xE3\x80\x80"};
    for (size_t i = 0; i < BWI_COUNT_OF(spaces); i++) {
        if (!strncmp(at, spaces[i], strlen(spaces[i]))) return strlen(spaces[i]);
    }
    return 0;
}

// The length of a backslash with the end of its line, or 0.
static size_t joint_length(const char *at) {
    size_t blanks = strspn(at + 1, " \t");
    return at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

// The length of what separates words at `at`, or 0.
static inline size_t blank_length(const bwi_text *text, const char *at) {
    switch (*at) {
    case ' ':
    case '\t':
    case '\r':
    case '\v':
    case '\f':
        return 1;
    case '\n':
        return text->ignores_lines;
    case ';':
        return text->in_list;
    case ',':
        return text->commas_separate;
    case '\\':
        return text->joins_lines ? joint_length(at) : 0;
    default:
        return (uint8_t)*at >= 0x80 ? wide_space_length(at) : 0;
    }
}

// A spreadsheet's "#N/A" and Windows' "1.#INF" are broken numbers, which must not pass for comments.
static bool starts_comment(const bwi_text *text, const char *at) {
    static const char *const faults[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    if (*at != '#' || (at > text->input->bytes && at[-1] == '.')) return false;
    for (size_t i = 0; i < BWI_COUNT_OF(faults); i++) {
        if (!strncmp(at, faults[i], strlen(faults[i]))) return false;
    }
    return true;
}

static bool ends_line(char c) {
    return c == '\n' || c == '\0';
}

void bwi_skip_line(bwi_text *text) {
    text->at += strcspn(text->at, "\n");
}

bool bwi_has_word(bwi_text *text) {
    for (;;) {
        if (starts_comment(text, text->at)) bwi_skip_line(text);
        size_t length = blank_length(text, text->at);
        if (!length) return !ends_line(*text->at);
        text->at += length;
        text->line += text->at[-1] == '\n';
    }
}

bwi_word bwi_next_word(bwi_text *text) {
    bwi_has_word(text);
    const char *begin = text->at, *end = begin;
    if (text->in_list && *begin == '"') {
        end += 1 + strcspn(begin + 1, "\"\n");
        text->at = end + (*end == '"');
        return (bwi_word){begin + 1, end};
    }
    while (bwi_is_digit(*end) || !(ends_line(*end) || blank_length(text, end) || starts_comment(text, end))) end++;
    text->at = end;
    return (bwi_word){begin, end};
}

bool bwi_find_word(bwi_text *text) {
    while (!bwi_has_word(text)) {
        if (!*text->at) return false;
        text->at++;
        text->line++;
        text->in_list = text->commas_separate = false;
    }
    return true;
}

void bwi_begin_list(bwi_text *text) {
    text->in_list = true;
    bwi_text ahead = *text;
    while (!text->commas_separate && bwi_has_word(&ahead)) {
        bwi_word word = bwi_next_word(&ahead);
        const char *comma = memchr(word.begin, ',', (size_t)(word.end - word.begin));
        if (!comma) continue;
        text->commas_separate = comma + 1 == word.end || memchr(comma + 1, ',', (size_t)(word.end - comma - 1));
    }
}

bool bwi_word_is(bwi_word word, const char *name) {
    while (word.begin < word.end && bwi_lower_case(*word.begin) == *name) word.begin++, name++;
    return word.begin == word.end && !*name;
}

bool bwi_word_is_number(bwi_word word) {
    double value;
    return bwi_parse_number(word.begin, word.end, &value);
}

static bool could_group_thousands(bwi_word word, const char *comma) {
    const char *first = word.begin + !bwi_is_digit(*word.begin);
    return comma - first >= 1 && comma - first <= 3 && *first != '0' && word.end - comma == 4 && bwi_is_digit(comma[2]);
}

static bw_status check_decimal_mark(bwi_text *text, bwi_word word) {
    const char *mark = word.begin;
    while (mark < word.end && *mark != '.' && *mark != ',') mark++;
    if (mark == word.end) return BW_OK;
    if (*mark == '.') {
        text->has_decimal_point = true;
    } else if (!text->doubtful_line && could_group_thousands(word, mark)) {
        text->doubtful = word;
        text->doubtful_line = text->line;
    }
    if (!text->has_decimal_point || !text->doubtful_line) return BW_OK;
    return BWI_REFUSE(text->input, text->doubtful_line,
                      "'%.*s' is ambiguous in a file with decimal points; remove the comma or make it a point",
                      BWI_QUOTE(text->doubtful));
}

static bw_status word_to_number(bwi_text *text, bwi_word word, const char *what, double *value) {
    if (word.begin == word.end) {
        return BWI_REFUSE(text->input, text->line, "the %s ends where %s should be", *text->at ? "line" : "file", what);
    }
    if (bwi_parse_number(word.begin, word.end, value)) return BW_OK;
    return BWI_REFUSE(text->input, text->line, "'%.*s' is not a number, but should be %s", BWI_QUOTE(word), what);
}

bw_status bwi_read_number(bwi_text *text, const char *what, double *value) {
    bwi_word word = bwi_next_word(text);
    bw_status status = word_to_number(text, word, what, value);
    if (status) return status;
    if (fabs(*value) <= BWI_LARGEST_COORDINATE) return check_decimal_mark(text, word);
    return BWI_REFUSE(text->input, text->line, "'%.*s' is too large for %s", BWI_QUOTE(word), what);
}

bw_status bwi_read_point(bwi_text *text, bw_vec3 *point) {
    bw_status status = bwi_read_number(text, "an X coordinate", &point->x);
    if (!status) status = bwi_read_number(text, "a Y coordinate", &point->y);
    return status ? status : bwi_read_number(text, "a Z coordinate", &point->z);
}

bw_status bwi_read_plan_point(bwi_text *text, bw_vec3 *point) {
    point->y = 0;
    bw_status status = bwi_read_number(text, "an X coordinate", &point->x);
    return status ? status : bwi_read_number(text, "a Y coordinate", &point->z);
}

bw_status bwi_word_to_integer(bwi_text *text, bwi_word word, const char *what, int64_t low, int64_t high,
                              int64_t *value) {
    double number;
    bw_status status = word_to_number(text, word, what, &number);
    if (status) return status;
    // NumPy writes 3 as "3.0" or "3.000e+00". But "3.000" and "3,000" may be thousands.
    bool is_grouped = word.end - word.begin > 4 && (word.end[-4] == '.' || word.end[-4] == ',');
    if (number >= (double)low && number <= (double)high && !is_grouped) {
        *value = (int64_t)number;
        if ((double)*value == number) return BW_OK;
    }
    return BWI_REFUSE(text->input, text->line, "%s must be a whole number from %lld to %lld, not '%.*s'", what,
                      (long long)low, (long long)high, BWI_QUOTE(word));
}

bw_status bwi_read_integer(bwi_text *text, const char *what, int64_t low, int64_t high, int64_t *value) {
    return bwi_word_to_integer(text, bwi_next_word(text), what, low, high, value);
}
