// The fuzz targets, and what they share. README.md says how to run them.
#ifndef FUZZ_H
#define FUZZ_H

#include <byway/byway.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

// Takes one seed, which lasts for the call.
typedef struct seed_sink {
    void (*take)(void *user, const void *bytes, size_t size);
    void *user;
} seed_sink;

typedef enum input_kind {
    INPUT_WORDS, // little-endian numbers of 4 and 8 bytes
    INPUT_TEXT,
    INPUT_BYTES,
} input_kind;

typedef struct target {
    const char *name;
    input_kind kind;
    // Reads the input, and uses what it gives. Returns whether it was accepted. It may change the bytes.
    bool (*run)(uint8_t *bytes, size_t size);
    // Makes inputs that are accepted.
    void (*make_seeds)(seed_sink sink);
} target;

// Each list ends with {0}.
extern const target binary_targets[], text_targets[], geometry_targets[], scene_targets[];

// NULL after the last.
const target *nth_target(size_t number);
const target *find_target(const char *name);

// Runs it on a copy that has exactly the input's size, and checks that all memory came back.
bool run_target(const target *t, const void *bytes, size_t size);

// A broken promise aborts, as a sanitizer would.
#define EXPECT(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
_Noreturn void give_up(const char *file, int line, const char *what);

// A refusal must name its cause in one line. Returns false.
bool expect_refusal(const bw_error *error);

// Gives up at far more memory than any small input should need.
bw_allocator watched_allocator(void);
bw_load_def watched_load_def(bw_format format);

// For the readers that take only a path. The file goes into the working folder.
void write_file(const char *name, const void *bytes, size_t size);

// Gives the buffer to the sink, and destroys it.
void sow_buffer(seed_sink sink, const bw_buffer *buffer);
void sow_text(seed_sink sink, const char *text);

#endif
