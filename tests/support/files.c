#include "files.h"

#include <stdio.h>
#include <string.h>

test_file file_of_bytes(const char *name, const void *bytes, size_t size) {
    return (test_file){name, memcpy(test_alloc(size + 1, 1), bytes, size), size};
}

test_file file_of_text(const char *name, const char *text) {
    return file_of_bytes(name, text, strlen(text));
}

test_file file_of_mesh(const char *name, const bw_mesh *mesh) {
    bw_save_def def = bw_default_save_def();
    def.format = bw_format_of(name);
    const bw_buffer *buffer = bw_mesh_save_memory(mesh, &def, NULL);
    CHECK(buffer);
    test_file file = file_of_bytes(name, buffer->bytes, buffer->size);
    bw_buffer_destroy(buffer);
    return file;
}

bw_mesh *load_file(test_file file, bw_error *error) {
    bw_load_def def = bw_default_load_def();
    def.name = file.name;
    return bw_mesh_load_memory(file.bytes, file.size, &def, error);
}

const char *write_file(test_file file) {
    FILE *stream = fopen(file.name, "wb");
    CHECK(stream);
    size_t written = fwrite(file.bytes, 1, file.size, stream);
    CHECK(fclose(stream) == 0 && written == file.size);
    return file.name;
}

test_file read_file(const char *name) {
    enum {
        LARGEST = 1 << 16
    };
    FILE *stream = fopen(name, "rb");
    CHECK(stream);
    char *bytes = test_alloc(LARGEST, 1);
    size_t size = fread(bytes, 1, LARGEST, stream);
    CHECK(fclose(stream) == 0 && size < LARGEST);
    return (test_file){name, bytes, size};
}

test_file sample_file(int number) {
    static const char *const texts[][2] = {
        {"l.obj", "v 0 0 0\nv 0 0 2.5\nv 2.5 0 2.5\nv 2.5 0 0\nv 5 0 2.5\nv 5 0 0\nv 0 0 5\nv 2.5 0 5\n"
                  "f 1 2 3 4\nf 4 3 5 6\nf 2 7 8 3\n"},
        {"l.txt", "0 0 0 0 0 2.5 2.5 0 2.5 2.5 0 0 5 0 2.5 5 0 0 0 0 5 2.5 0 5\n0 1 2 3 3 2 4 5 1 6 7 2\n4 4 4"},
        {"two.mesh", "mesh\n2\n8 3\n0 0 2 0 -1\n0 2.5 3 0 2 -1\n2.5 2.5 4 0 1 2 -1\n2.5 0 3 0 1 -1\n5 2.5 2 1 -1\n"
                     "5 0 2 1 -1\n0 5 2 2 -1\n2.5 5 2 2 -1\n"
                     "4 0 3 2 1 -1 -1 1 2\n4 3 5 4 2 0 -1 -1 -1\n4 1 2 7 6 -1 0 -1 -1\n"},
        {"three.mesh", "mesh\n3\n9 4\n0 0\n0 2.5\n2.5 2.5\n2.5 0\n5 2.5\n5 0\n0 5\n2.5 5\n5 5\n"
                       "1 4 1 4 3 2 0 0 3 4\n0 4 3 5 9 8 -4 -3 0 0\n1 4 4 6 5 3 1 0 0 -2\n1 4 2 3 8 7 0 1 -2 0\n"},
        {"l.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.@\n"},
        {"text.pgm", "P2\n# a comment\n2 2\n255\n254 255\n206 205\n"},
        {"binary.pgm", "P5\n2 2\n255\n\xFE\xFF\xCE\xCD"},
    };
    int text_count = sizeof texts / sizeof texts[0];
    if (number < text_count) return file_of_text(texts[number][0], texts[number][1]);
    bw_mesh *mesh = load_file(file_of_text(texts[0][0], texts[0][1]), NULL);
    CHECK(bw_mesh_build_index(mesh, NULL, NULL) == BW_OK);
    test_file file = file_of_mesh(number == text_count ? "l.bin" : "l.byway", mesh);
    bw_mesh_destroy(mesh);
    return file;
}

uint32_t word_at(test_file file, size_t offset) {
    uint32_t word = 0;
    for (size_t i = 4; i-- > 0;) word = word << 8 | (uint8_t)file.bytes[offset + i];
    return word;
}

void set_word(test_file file, size_t offset, uint32_t word) {
    for (size_t i = 0; i < 4; i++) ((uint8_t *)file.bytes)[offset + i] = (uint8_t)(word >> 8 * i);
}

void reseal(test_file file) {
    seal_checksums((uint8_t *)file.bytes, file.size);
}
