#include "io/encoding.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "io/file.h"

#include <string.h>

#define BYTE_ORDER_MARK 0xFEFFU
#define REPLACEMENT 0xFFFDU
#define DOS_END_OF_FILE '\x1A'

typedef struct encoding {
    size_t width; // of a unit, in bytes
    bool big_endian;
} encoding;

static uint32_t unit_at(const char *bytes, encoding form) {
    uint32_t unit = 0;
    for (size_t i = 0; i < form.width; i++) unit = unit << 8 | (uint8_t)bytes[form.big_endian ? i : form.width - 1 - i];
    return unit;
}

// Each of our formats starts with an ASCII character, which gives away a wide encoding even without a mark.
static encoding detect_encoding(const bwi_input *input) {
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < BWI_COUNT_OF(wide); i++) {
        uint32_t first = input->size >= wide[i].width ? unit_at(input->bytes, wide[i]) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80)) return wide[i];
    }
    return (encoding){1, false};
}

static void put_utf8(bwi_writer *text, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = REPLACEMENT;
    size_t last = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4];
    for (size_t i = last; i > 0; i--, code >>= 6) bytes[i] = (uint8_t)(0x80 | (code & 0x3F));
    bytes[0] = (uint8_t)(leads[last] | code);
    bwi_put_bytes(text, bytes, last + 1);
}

static void put_wide_text(bwi_writer *text, const bwi_input *input, encoding form) {
    for (size_t at = 0; at < input->size; at += form.width) {
        uint32_t code = unit_at(input->bytes + at, form);
        uint32_t next = at + form.width < input->size ? unit_at(input->bytes + at + form.width, form) : 0;
        if (code >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += form.width;
        }
        put_utf8(text, code);
    }
}

// Works in place, on text that ends with a zero. Joined files have byte order marks in their middle too.
static size_t tidy(char *text) {
    char *to = text;
    for (const char *from = text; *from;) {
        size_t plain = strcspn(from, "\r\xEF");
        memmove(to, from, plain);
        to += plain;
        from += plain;
        if (*from == '\r') {
            // "\r\r\n" is what a Windows program makes of a text that already had "\r\n".
            from += strncmp(from, "\r\r\n", 3) ? 1 + (from[1] == '\n') : 3;
            *to++ = '\n';
        } else if (!strncmp(from, "\xEF\xBB\xBF", 3)) {
            from += 3;
        } else if (*from) {
            *to++ = *from++;
        }
    }
    return (size_t)(to - text);
}

static bw_status decode(const bwi_input *input, bwi_writer *text) {
    encoding form = detect_encoding(input);
    if (input->size % form.width) return BWI_REFUSE(input, 0, "it is not text, or is cut short within a character");
    if (form.width == 1) {
        bwi_put_bytes(text, input->bytes, input->size);
    } else {
        put_wide_text(text, input, form);
    }
    if (!bwi_reserve_bytes(text, 0)) return bwi_out_of_memory(input->error);
    // Some programs end a file with one of these. A longer run of zeros is what a crash leaves of lost content.
    if (text->size && (!text->bytes[text->size - 1] || text->bytes[text->size - 1] == DOS_END_OF_FILE)) text->size--;
    text->bytes[text->size] = '\0';
    if (strlen(text->bytes) < text->size) {
        uint32_t line = 1;
        for (const char *at = text->bytes; *at; at++) line += *at == '\n';
        return BWI_REFUSE(input, line, "there is a zero byte, so this is not text");
    }
    text->size = tidy(text->bytes);
    return BW_OK;
}

bw_status bwi_decode_text(const bwi_input *input, const bw_buffer **text) {
    bwi_writer writer = {.allocator = input->allocator};
    bw_status status = decode(input, &writer);
    *text = status ? NULL : bwi_writer_finish(&writer, input->error);
    if (status) bwi_writer_release(&writer);
    return status || *text ? status : BW_ERROR_MEMORY;
}

const bw_buffer *bw_text_load(const char *path, const bw_allocator *allocator, bw_error *error) {
    const bw_buffer *file = bwi_read_file(path, allocator, error), *text = NULL;
    if (!file) return NULL;
    bwi_input input = {path, file->bytes, file->size, allocator ? *allocator : (bw_allocator){0}, error};
    bwi_decode_text(&input, &text);
    bw_buffer_destroy(file);
    return text;
}

const bw_buffer *bw_text_load_memory(const void *bytes, size_t size, const bw_allocator *allocator, bw_error *error) {
    bwi_input input = {"the text", bytes, size, allocator ? *allocator : (bw_allocator){0}, error};
    const bw_buffer *text = NULL;
    if (!bytes && size) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "`bytes` is NULL");
    } else if (!bwi_check_allocator(&input.allocator, error)) {
        bwi_decode_text(&input, &text);
    }
    return text;
}
