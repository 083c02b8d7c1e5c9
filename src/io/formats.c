#include "io/formats.h"

#include "base/error.h"
#include "base/scalar.h"
#include "io/text.h"

#include <string.h>

static const bwi_format formats[] = {
    [BW_FORMAT_BYWAY] = {".byway", .write = bwi_write_byway},
    [BW_FORMAT_OBJ] = {".obj", .is_text = true, .read_faces = bwi_read_obj, .write = bwi_write_obj},
    [BW_FORMAT_TXT] = {".txt", .is_text = true, .read_faces = bwi_read_txt, .write = bwi_write_txt},
    [BW_FORMAT_BIN] = {".bin", .read_faces = bwi_read_bin, .write = bwi_write_bin},
    [BW_FORMAT_MESH] = {".mesh", .is_text = true, .read_faces = bwi_read_benchmark_mesh},
    [BW_FORMAT_MAP] = {".map", .is_text = true, .read_cells = bwi_read_map},
    [BW_FORMAT_PGM] = {".pgm", .read_cells = bwi_read_pgm},
};

bw_format bw_format_of(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 1; dot && i < BWI_COUNT_OF(formats); i++) {
        if (bwi_word_is((bwi_word){dot, dot + strlen(dot)}, formats[i].extension)) return (bw_format)i;
    }
    return BW_FORMAT_UNKNOWN;
}

const bwi_format *bwi_choose_format(bw_format stated, const char *path, bw_format fallback, bw_error *error) {
    if ((size_t)stated >= BWI_COUNT_OF(formats)) {
        bwi_set_error(error, BW_ERROR_ARGUMENT, "`format` is unknown");
        return NULL;
    }
    if (stated || !path) return &formats[stated ? stated : fallback];
    bw_format format = bw_format_of(path);
    if (format) return &formats[format];
    bwi_set_file_error(error, BW_ERROR_ARGUMENT, path, 0,
                       "its extension is none of .byway, .obj, .txt, .bin, .mesh, .map and .pgm");
    return NULL;
}
