// Wavefront OBJ. Only vertices and faces matter here, and the names that give tags.
#include "base/error.h"
#include "io/formats.h"
#include "io/number.h"
#include "io/text.h"
#include "mesh/geometry.h"

#include <string.h>

// In the order in which they decide a face's tag.
enum {
    MATERIAL,
    GROUP,
    OBJECT,
    NAME_KINDS
};

// What the present names stand for.
typedef struct naming {
    bool is_known[NAME_KINDS];
    uint32_t tags[NAME_KINDS];
} naming;

static bw_status read_vertex(bwi_text *text, bwi_faces *faces) {
    bw_vec3 vertex;
    bw_status status = bwi_read_point(text, &vertex);
    if (status) return status;
    // A weight or a colour may follow.
    while (bwi_has_word(text)) {
        bwi_word word = bwi_next_word(text);
        if (bwi_word_is(word, "v") || bwi_word_is(word, "f")) {
            return BWI_REFUSE(text->input, text->line, "a line end is missing before '%.*s'", BWI_QUOTE(word));
        }
    }
    return BWI_PUSH(&text->input->allocator, &faces->vertices, vertex) ? BW_OK : bwi_out_of_memory(text->input->error);
}

// A corner is "v", "v/t", "v//n" or "v/t/n". A negative `v` counts back from the latest vertex.
static bw_status read_corner(bwi_text *text, bwi_faces *faces) {
    bwi_word word = bwi_next_word(text);
    const char *slash = memchr(word.begin + 1, '/', (size_t)(word.end - word.begin - 1));
    if (slash) word.end = slash;
    int64_t number, most = BWI_MOST_INDICES;
    bw_status status = bwi_word_to_integer(text, word, "a vertex number", -most, most, &number);
    if (status) return status;
    if (!number) return BWI_REFUSE(text->input, text->line, "the face uses vertex 0, but OBJ counts from 1");
    int64_t index = number > 0 ? number - 1 : faces->vertices.count + number;
    if (index < 0) {
        return BWI_REFUSE(text->input, text->line, "the face uses vertex %lld, but only %u come before it",
                          (long long)number, faces->vertices.count);
    }
    if (!BWI_PUSH(&text->input->allocator, &faces->indices, (uint32_t)index)) {
        return bwi_out_of_memory(text->input->error);
    }
    return BW_OK;
}

static uint32_t present_tag(const naming *names) {
    for (int kind = 0; kind < NAME_KINDS; kind++) {
        if (names->is_known[kind]) return names->tags[kind];
    }
    return 0;
}

static bw_status read_face(bwi_text *text, const naming *names, bwi_faces *faces) {
    const bwi_input *input = text->input;
    uint32_t first = faces->indices.count, line = text->line;
    while (bwi_has_word(text)) {
        bw_status status = read_corner(text, faces);
        if (status) return status;
    }
    uint32_t size = faces->indices.count - first;
    // Some exporters write a loose edge as a face. At the very end, though, it is a face that was cut short.
    if (size == 2 && *text->at) {
        faces->indices.count = first;
        return BW_OK;
    }
    if (size < 3) return BWI_REFUSE(input, line, "a face needs at least 3 corners, but this has %u", size);
    bool stored = BWI_PUSH(&input->allocator, &faces->sizes, size) && BWI_PUSH(&input->allocator, &faces->lines, line);
    if (stored && faces->tag_names.find) stored = BWI_PUSH(&input->allocator, &faces->tags, present_tag(names));
    return stored ? BW_OK : bwi_out_of_memory(input->error);
}

// Skips a statement and the numbers that continue it. A backslash before anything else ends the name of a folder.
static void skip_statement(bwi_text *text) {
    for (;;) {
        const char *begin = text->at;
        bwi_skip_line(text);
        const char *end = text->at;
        while (end > begin && (end[-1] == ' ' || end[-1] == '\t')) end--;
        bwi_text ahead = *text;
        if (end == begin || end[-1] != '\\' || !bwi_find_word(&ahead) || !strchr("+-.0123456789", *ahead.at)) return;
        *text = ahead;
    }
}

// Copies a name with no-break spaces as plain ones, and without the blanks round it.
static void copy_name(char *name, const char *from, const char *end) {
    char *to = name;
    for (; from < end; from++) {
        bool is_no_break = strncmp(from, "\xC2\xA0", 2) == 0;
        from += is_no_break;
        *to = is_no_break ? (char)' ' : *from;
        to += to > name || (*to != ' ' && *to != '\t');
    }
    while (to > name && (to[-1] == ' ' || to[-1] == '\t')) to--;
    *to = '\0';
}

// A name is the rest of its line, since exporters write such as "Material #25".
static bw_status read_name(bwi_text text, int kind, const bw_tag_names *known, naming *names) {
    const bwi_input *input = text.input;
    const char *begin = text.at, *end = begin + strcspn(begin, "\n");
    char *name = BWI_NEW(&input->allocator, char, (size_t)(end - begin) + 1);
    if (!name) return bwi_out_of_memory(input->error);
    copy_name(name, begin, end);
    if (kind == OBJECT) names->is_known[GROUP] = false;
    names->is_known[kind] = *name && known->find(known->user, name, &names->tags[kind]);
    bwi_release(&input->allocator, name);
    return BW_OK;
}

static bw_status read_statement(bwi_text *text, naming *names, bwi_faces *faces) {
    bwi_word word = bwi_next_word(text);
    if (bwi_word_is(word, "v")) return read_vertex(text, faces);
    if (bwi_word_is(word, "f")) return read_face(text, names, faces);
    // Skipping what is left of a damaged vertex would silently renumber all later ones.
    bool is_joined = strchr("vf", *word.begin) && strchr("+-.,;0123456789", word.begin[1]);
    if (is_joined || bwi_word_is_number(word)) {
        return BWI_REFUSE(text->input, text->line, "the line starts with '%.*s', not with a keyword such as v or f",
                          BWI_QUOTE(word));
    }
    static const char *const keywords[NAME_KINDS] = {"usemtl", "g", "o"};
    for (int kind = 0; kind < NAME_KINDS && faces->tag_names.find; kind++) {
        if (bwi_word_is(word, keywords[kind]) && read_name(*text, kind, &faces->tag_names, names))
            return BW_ERROR_MEMORY;
    }
    skip_statement(text);
    return BW_OK;
}

// This waits until the end because a face may come before its vertices.
static bw_status check_corners(const bwi_input *input, const bwi_faces *faces) {
    const uint32_t *index = faces->indices.items;
    for (uint32_t face = 0; face < faces->sizes.count; face++) {
        for (const uint32_t *end = index + faces->sizes.items[face]; index < end; index++) {
            if (*index < faces->vertices.count) continue;
            return BWI_REFUSE(input, faces->lines.items[face], "the face uses vertex %u, but there are only %u",
                              *index + 1, faces->vertices.count);
        }
    }
    return faces->sizes.count ? BW_OK : BWI_REFUSE(input, 0, "it has no faces (lines that start with f)");
}

#define STATEMENTS_BETWEEN_REPORTS 16384

bw_status bwi_read_obj(const bwi_input *input, bwi_faces *faces) {
    bwi_text text = bwi_begin_text(input);
    text.joins_lines = true;
    naming names = {0};
    for (uint32_t count = 1; bwi_find_word(&text); count++) {
        bw_status status = read_statement(&text, &names, faces);
        if (!status && count % STATEMENTS_BETWEEN_REPORTS == 0) {
            double share = (double)(text.at - input->bytes) / (double)input->size;
            share = BWI_DECODED_SHARE + share * (BWI_PARSED_SHARE - BWI_DECODED_SHARE);
            status = bwi_report_load(input, &faces->progress, share);
        }
        if (status) return status;
    }
    return check_corners(input, faces);
}

void bwi_write_obj(const bw_mesh *mesh, bwi_writer *writer) {
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh);
    bwi_put_text(writer, "# A navmesh from Byway. Y is up.\n");
    for (uint32_t vertex = 0; vertex < polygons->vertex_count; vertex++) {
        bwi_put_text(writer, "v ");
        bwi_put_point(writer, polygons->vertices[vertex]);
        bwi_put_text(writer, "\n");
    }
    for (uint32_t polygon = 0; polygon < polygons->polygon_count; polygon++) {
        if (polygons->tags[polygon] != (polygon ? polygons->tags[polygon - 1] : 0)) {
            bwi_put_text(writer, "g tag_");
            bwi_put_count(writer, polygons->tags[polygon]);
            bwi_put_text(writer, "\n");
        }
        bwi_put_text(writer, "f");
        for (uint32_t corner = polygons->starts[polygon]; corner < polygons->starts[polygon + 1]; corner++) {
            bwi_put_text(writer, " ");
            bwi_put_count(writer, polygons->indices[corner] + 1);
        }
        bwi_put_text(writer, "\n");
    }
}
