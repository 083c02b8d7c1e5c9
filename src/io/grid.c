// Maps of free and blocked cells: PGM pictures, and the Moving AI benchmarks' .map files.
#include "base/error.h"
#include "base/limits.h"
#include "io/encoding.h"
#include "io/formats.h"
#include "io/text.h"

#include <string.h>

#define BRIGHTEST_MAXIMUM 65535
// Robots' maps mark unexplored space with this grey, out of 255. Only brighter cells are free.
#define UNEXPLORED_GREY 205

static bw_status add_cell(const bwi_input *input, bwi_cells *grid, bool is_blocked) {
    return BWI_PUSH(&input->allocator, &grid->cells, is_blocked) ? BW_OK : bwi_out_of_memory(input->error);
}

static bw_status read_side(bwi_text *text, const char *what, uint32_t *side) {
    int64_t value = 0;
    bw_status status = bwi_read_integer(text, what, 1, BWI_LONGEST_GRID_SIDE, &value);
    *side = (uint32_t)value;
    return status;
}

static bw_status read_map_header(bwi_text *text, bwi_cells *grid) {
    bw_status status = BW_OK;
    while (!status && bwi_find_word(text)) {
        bwi_word word = bwi_next_word(text);
        if (bwi_word_is(word, "map") && grid->columns && grid->rows) return BW_OK;
        if (bwi_word_is(word, "height")) {
            status = read_side(text, "the height", &grid->rows);
        } else if (bwi_word_is(word, "width")) {
            status = read_side(text, "the width", &grid->columns);
        } else if (bwi_word_is(word, "type")) {
            bwi_skip_line(text);
        } else {
            break;
        }
    }
    if (status) return status;
    return BWI_REFUSE(text->input, text->line, "a Moving AI map starts with the lines: type, height, width, map");
}

static bw_status read_map_row(bwi_text *text, bwi_cells *grid) {
    bwi_word row = bwi_next_word(text);
    if (row.end - row.begin != (ptrdiff_t)grid->columns) {
        return BWI_REFUSE(text->input, text->line, "the row has %td cells, but the width is %u", row.end - row.begin,
                          grid->columns);
    }
    bw_status status = BW_OK;
    for (const char *cell = row.begin; cell < row.end && !status; cell++) {
        bool is_blocked = strchr("@OTW", *cell);
        if (!is_blocked && !strchr(".GS", *cell)) {
            return BWI_REFUSE(text->input, text->line, "cell %td is neither free (. G S) nor blocked (@ O T W)",
                              cell - row.begin + 1);
        }
        status = add_cell(text->input, grid, is_blocked);
    }
    return status;
}

bw_status bwi_read_map(const bwi_input *input, bwi_cells *grid) {
    bwi_text text = bwi_begin_text(input);
    bw_status status = read_map_header(&text, grid);
    for (uint32_t row = 0; row < grid->rows && !status; row++) {
        if (!bwi_find_word(&text)) return BWI_REFUSE(input, text.line, "it ends after %u of %u rows", row, grid->rows);
        status = read_map_row(&text, grid);
    }
    if (status || !bwi_find_word(&text)) return status;
    return BWI_REFUSE(input, text.line, "there are more rows than the height, %u", grid->rows);
}

static bool is_dark(int64_t value, int64_t maximum) {
    return value * 255 <= UNEXPLORED_GREY * maximum;
}

static bw_status read_text_pixels(bwi_text *text, int64_t maximum, bwi_cells *grid) {
    bw_status status = BW_OK;
    for (uint64_t left = (uint64_t)grid->columns * grid->rows; left && !status; left--) {
        int64_t value;
        status = bwi_read_integer(text, "a pixel", 0, maximum, &value);
        if (!status) status = add_cell(text->input, grid, is_dark(value, maximum));
    }
    if (status || !bwi_has_word(text)) return status;
    return BWI_REFUSE(text->input, text->line, "there are more than %u by %u pixels", grid->columns, grid->rows);
}

static bw_status read_binary_pixels(const bwi_input *input, size_t header_size, int64_t maximum, bwi_cells *grid) {
    size_t width = maximum > UINT8_MAX ? 2 : 1;
    uint64_t size = (uint64_t)grid->columns * grid->rows * width;
    if (header_size + size >= input->size) return BWI_REFUSE(input, 0, "it is cut short in its pixels");
    // One blank ends the header, but a program on Windows may have written two.
    bool has_crlf = header_size + size + 2 == input->size && !memcmp(input->bytes + header_size, "\r\n", 2);
    const uint8_t *pixels = (const uint8_t *)input->bytes + header_size + 1 + has_crlf;
    bw_status status = BW_OK;
    for (size_t at = 0; at < size && !status; at += width) {
        status = add_cell(input, grid, is_dark(width == 2 ? pixels[at] << 8 | pixels[at + 1] : pixels[at], maximum));
    }
    return status;
}

// `input` ends with a zero. It is decoded text, unless the picture is binary.
static bw_status read_picture(const bwi_input *input, const char *kind, bwi_cells *grid) {
    bwi_text text = bwi_begin_text(input);
    text.ignores_lines = true;
    if (!bwi_word_is(bwi_next_word(&text), kind)) return BWI_REFUSE(input, 0, "a PGM picture starts with P2 or P5");
    int64_t maximum = 0;
    bw_status status = read_side(&text, "the width", &grid->columns);
    if (!status) status = read_side(&text, "the height", &grid->rows);
    if (!status) status = bwi_read_integer(&text, "the brightest value", 1, BRIGHTEST_MAXIMUM, &maximum);
    if (status) return status;
    if (!strcmp(kind, "p2")) return read_text_pixels(&text, maximum, grid);
    return read_binary_pixels(input, (size_t)(text.at - input->bytes), maximum, grid);
}

bw_status bwi_read_pgm(const bwi_input *input, bwi_cells *grid) {
    bool is_binary = input->size >= 2 && !memcmp(input->bytes, "P5", 2);
    const bw_buffer *content;
    if (is_binary) {
        bwi_writer copy = {.allocator = input->allocator};
        bwi_put_bytes(&copy, input->bytes, input->size);
        content = bwi_writer_finish(&copy, input->error);
        if (!content) return BW_ERROR_MEMORY;
    } else {
        bw_status status = bwi_decode_text(input, &content);
        if (status) return status;
    }
    bwi_input ended = {input->name, content->bytes, content->size, input->allocator, input->error};
    bw_status status = read_picture(&ended, is_binary ? "p5" : "p2", grid);
    bw_buffer_destroy(content);
    return status;
}
