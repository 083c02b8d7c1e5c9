// Runs the targets without libFuzzer, under any compiler.
//
//   fuzz_replay                    lists the targets
//   fuzz_replay TARGET             runs its seeds, which must be accepted
//   fuzz_replay TARGET FILE...     runs those inputs; one named accepted-* or refused-* must be so
//   fuzz_replay --seeds TARGET     writes its seeds into the working folder
#include "fuzz.h"

#include <stdio.h>
#include <string.h>

#define MOST_INPUT_BYTES 65536

typedef struct sowing {
    const target *target;
    int count;
} sowing;

static void run_seed(void *user, const void *bytes, size_t size) {
    sowing *s = user;
    printf("%s: seed %d\n", s->target->name, s->count++);
    EXPECT(run_target(s->target, bytes, size));
}

static void write_seed(void *user, const void *bytes, size_t size) {
    sowing *s = user;
    char name[32];
    (void)snprintf(name, sizeof name, "seed-%d", s->count++);
    write_file(name, bytes, size);
}

static void run_file(const target *t, const char *path) {
    static uint8_t bytes[MOST_INPUT_BYTES];
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    EXPECT(feof(file) && fclose(file) == 0);
    printf("%s: ", path);
    (void)fflush(stdout);
    bool was_accepted = run_target(t, bytes, size);
    puts(was_accepted ? "accepted" : "refused");
    EXPECT(!strstr(path, was_accepted ? "/refused-" : "/accepted-"));
}

int main(int argc, char **argv) {
    if (argc == 1) {
        for (size_t number = 0; nth_target(number); number++) puts(nth_target(number)->name);
        return 0;
    }
    bool writes_seeds = argc == 3 && !strcmp(argv[1], "--seeds");
    sowing s = {.target = find_target(argv[1 + writes_seeds])};
    if (!s.target) {
        (void)fprintf(stderr, "there is no target '%s'\n", argv[1 + writes_seeds]);
        return 2;
    }
    if (writes_seeds || argc == 2) s.target->make_seeds((seed_sink){writes_seeds ? write_seed : run_seed, &s});
    for (int i = 2; i < argc && !writes_seeds; i++) run_file(s.target, argv[i]);
    return 0;
}
