// Loading tells how far it has come, and can be cancelled at each report.
#include "support/test.h"

#include <string.h>

typedef struct listener {
    uint32_t count, last; // it cancels at the last report that it wants
    double fraction;
} listener;

static bool listen_to(void *user, double fraction) {
    listener *l = user;
    CHECK(fraction >= l->fraction && fraction <= 1);
    l->fraction = fraction;
    return ++l->count != l->last;
}

// Returns how many reports a whole load makes.
static uint32_t cancel_at_each_report(const char *bytes, size_t size, bw_format format, bool is_geometry) {
    for (uint32_t last = 1;; last++) {
        test_heap heap = {0};
        listener l = {.last = last};
        bw_load_def def = bw_default_load_def();
        def.allocator = test_allocator(&heap);
        def.format = format;
        def.progress = (bw_progress){listen_to, &l};
        bw_error error = {0};
        if (is_geometry) {
            bw_geometry_destroy(bw_geometry_load_memory(bytes, size, &def, &error));
        } else {
            bw_mesh_destroy(bw_mesh_load_memory(bytes, size, &def, &error));
        }
        CHECK(heap.live_blocks == 0 && error.status == (l.count == last ? BW_ERROR_CANCELLED : BW_OK));
        if (error.status) continue;
        CHECK(l.fraction == 1);
        return l.count;
    }
}

static const char triangle[] = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";

static void each_kind_of_file_can_be_cancelled(void) {
    static const char map[] = "type octile\nheight 1\nwidth 2\nmap\n..\n";
    CHECK(cancel_at_each_report(triangle, strlen(triangle), BW_FORMAT_OBJ, false) == 3);
    CHECK(cancel_at_each_report(map, strlen(map), BW_FORMAT_MAP, false) == 3);
    bw_load_def def = bw_default_load_def();
    def.format = BW_FORMAT_OBJ;
    bw_mesh *mesh = bw_mesh_load_memory(triangle, strlen(triangle), &def, NULL);
    const bw_buffer *file = bw_mesh_save_memory(mesh, NULL, NULL);
    CHECK(cancel_at_each_report(file->bytes, file->size, BW_FORMAT_BYWAY, false) == 2);
    bw_buffer_destroy(file);
    bw_mesh_destroy(mesh);
}

static void a_long_obj_file_reports_as_it_is_read(void) {
    const size_t count = 10000, size = strlen(triangle);
    char *text = test_alloc(count, size);
    for (size_t i = 0; i < count * size; i++) text[i] = triangle[i % size];
    CHECK(cancel_at_each_report(text, count * size, BW_FORMAT_OBJ, true) > 4);
}

TEST_MAIN(TEST(each_kind_of_file_can_be_cancelled), TEST(a_long_obj_file_reports_as_it_is_read))
