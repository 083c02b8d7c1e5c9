// Files for tests: a sample in each format, and ways to make and change bytes.
#ifndef TEST_FILES_H
#define TEST_FILES_H

#include "seal.h"
#include "test.h"

// Lives until the test ends. A zero follows the bytes.
typedef struct test_file {
    const char *name;
    char *bytes;
    size_t size;
} test_file;

test_file file_of_bytes(const char *name, const void *bytes, size_t size);
test_file file_of_text(const char *name, const char *text);
test_file file_of_mesh(const char *name, const bw_mesh *mesh);

bw_mesh *load_file(test_file file, bw_error *error);

// Writes it in the working folder, which is a temporary one, and gives its name.
const char *write_file(test_file file);
test_file read_file(const char *name);

// An L of three squares, 2.5 wide, in every format that holds a mesh. The grids have cells 1 wide.
#define SAMPLE_COUNT 9
#define SAMPLE_AREA 18.75
test_file sample_file(int number);

// Little-endian words of a .byway file.
uint32_t word_at(test_file file, size_t offset);
void set_word(test_file file, size_t offset, uint32_t word);
// Makes a .byway file's checksums right again, as far as its table fits.
void reseal(test_file file);

#endif
