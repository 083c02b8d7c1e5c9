#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((size_t)128 << 20)

typedef union block_header {
    size_t size;
    char alignment[16];
} block_header;

static size_t live_bytes, live_blocks;

const target *nth_target(size_t number) {
    const target *lists[] = {
        binary_targets,
        text_targets,
        geometry_targets,
#ifdef FUZZ_SCENES
        scene_targets,
#endif
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const target *t = lists[i]; t->name; t++) {
            if (number-- == 0) return t;
        }
    }
    return NULL;
}

const target *find_target(const char *name) {
    size_t number = 0;
    while (nth_target(number) && strcmp(nth_target(number)->name, name) != 0) number++;
    return nth_target(number);
}

bool run_target(const target *t, const void *bytes, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    EXPECT(copy);
    if (size) memcpy(copy, bytes, size);
    size_t blocks_before = live_blocks;
    bool was_accepted = t->run(copy, size);
    free(copy);
    EXPECT(live_blocks == blocks_before);
    return was_accepted;
}

_Noreturn void give_up(const char *file, int line, const char *what) {
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
    abort();
}

bool expect_refusal(const bw_error *error) {
    EXPECT(error->status != BW_OK && error->status != BW_ERROR_MEMORY);
    EXPECT(error->message[0] && !strchr(error->message, '\n'));
    return false;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    EXPECT(size <= MOST_BYTES - live_bytes);
    block_header *header = malloc(sizeof *header + size);
    EXPECT(header);
    header->size = size;
    live_bytes += size;
    live_blocks++;
    return header + 1;
}

static void release(void *user, void *block) {
    (void)user;
    if (!block) return;
    block_header *header = (block_header *)block - 1;
    live_bytes -= header->size;
    live_blocks--;
    free(header);
}

bw_allocator watched_allocator(void) {
    return (bw_allocator){.allocate = allocate, .release = release};
}

bw_load_def watched_load_def(bw_format format) {
    bw_load_def def = bw_default_load_def();
    def.allocator = watched_allocator();
    def.format = format;
    return def;
}

void write_file(const char *name, const void *bytes, size_t size) {
    (void)remove(name); // truncating makes some file systems wait for the disk
    FILE *file = fopen(name, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void sow_buffer(seed_sink sink, const bw_buffer *buffer) {
    EXPECT(buffer);
    sink.take(sink.user, buffer->bytes, buffer->size);
    bw_buffer_destroy(buffer);
}

void sow_text(seed_sink sink, const char *text) {
    sink.take(sink.user, text, strlen(text));
}
