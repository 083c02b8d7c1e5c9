// Files are the same under a locale whose decimal mark is a comma. The build makes that locale.
#include "support/files.h"

#include <locale.h>
#include <string.h>

static void the_locale_changes_no_file(void) {
    CHECK(setlocale(LC_ALL, "de_DE") && *localeconv()->decimal_point == ',');
    const char *text = "0.0 1.5e-30 0.0 0.0 0.30000000000000004 2.5 3.1999999999999993 0.0 0.0\n0 1 2\n3";
    bw_mesh *mesh = load_file(file_of_text("a.txt", text), NULL);
    CHECK_NEAR(bw_mesh_get_info(mesh)->area, 4, 1e-6);
    CHECK(strcmp(file_of_mesh("a.txt", mesh).bytes, text) == 0);
    bw_mesh_destroy(mesh);
}

TEST_MAIN(TEST(the_locale_changes_no_file))
