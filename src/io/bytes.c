#include "io/bytes.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Of a longer path only the end is shown, which leaves room for the cause.
#define LONGEST_NAME 240

char *bwi_reserve_bytes(bwi_writer *writer, size_t size) {
    if (size > SIZE_MAX / 4 - writer->size) writer->failed = true;
    if (writer->failed) return NULL;
    size_t wanted = writer->size + size + 1;
    if (wanted > writer->capacity) {
        size_t capacity = BWI_MAX(wanted, BWI_MAX(2 * writer->capacity, 256));
        char *grown = bwi_allocate(&writer->allocator, capacity, 1);
        writer->failed = !grown;
        if (!grown) return NULL;
        if (writer->size) memcpy(grown, writer->bytes, writer->size);
        bwi_release(&writer->allocator, writer->bytes);
        writer->bytes = grown;
        writer->capacity = capacity;
    }
    return writer->bytes + writer->size;
}

void bwi_put_bytes(bwi_writer *writer, const void *bytes, size_t size) {
    char *room = bwi_reserve_bytes(writer, size);
    if (!room || !size) return;
    memcpy(room, bytes, size);
    writer->size += size;
}

void bwi_put_text(bwi_writer *writer, const char *text) {
    bwi_put_bytes(writer, text, strlen(text));
}

void bwi_writer_release(bwi_writer *writer) {
    bwi_release(&writer->allocator, writer->bytes);
    *writer = (bwi_writer){.allocator = writer->allocator};
}

const bw_buffer *bwi_writer_finish(bwi_writer *writer, bw_error *error) {
    char *end = bwi_reserve_bytes(writer, 0);
    bwi_buffer *buffer = end ? BWI_NEW(&writer->allocator, bwi_buffer, 1) : NULL;
    if (!buffer) {
        bwi_writer_release(writer);
        bwi_out_of_memory(error);
        return NULL;
    }
    *end = '\0';
    *buffer = (bwi_buffer){{writer->bytes, writer->size}, *writer};
    return &buffer->view;
}

void bw_buffer_destroy(const bw_buffer *buffer) {
    if (!buffer) return;
    bwi_buffer *owned = (bwi_buffer *)buffer;
    bwi_writer writer = owned->writer;
    if (!writer.bytes) return;
    bwi_release(&writer.allocator, owned);
    bwi_writer_release(&writer);
}

void bwi_set_file_error(bw_error *error, bw_status status, const char *name, uint32_t line, const char *format, ...) {
    if (!error) return;
    char cause[sizeof error->message], place[16] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line) (void)snprintf(place, sizeof place, ":%u", line);

    size_t length = strlen(name), cut = length > LONGEST_NAME ? length - LONGEST_NAME : 0;
    bwi_set_error(error, status, "%s%s%s: %s", cut ? "..." : "", name + cut, place, cause);
    error->line = line;
    // Names and quoted words come from outside. They must not break the line or command a terminal.
    for (char *c = error->message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7F') *c = '?';
    }
}

bw_status bwi_pass_on(const bwi_input *input, uint32_t line, const bw_error *cause) {
    bwi_set_file_error(input->error, cause->status, input->name, line, "%s", cause->message);
    if (input->error) input->error->face = cause->face;
    return cause->status;
}
