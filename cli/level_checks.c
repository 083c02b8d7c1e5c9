#include "level_checks.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PROPERTIES 256
#define CUT_SHORT "it is cut short: there is less than its header counts"

typedef struct ply_property {
    int size, length_size; // in bytes; `length_size` is 0 unless it is a list
    bool begins_element;
    unsigned long long element_count;
} ply_property;

typedef struct ply_header {
    bool is_text, is_big_endian;
    ply_property properties[MOST_PROPERTIES];
    size_t property_count;
} ply_header;

// 0 for an unknown type.
static int type_size(const char *name) {
    if (strstr(name, "char") || strstr(name, "8")) return 1;
    if (strstr(name, "short") || strstr(name, "16")) return 2;
    if (strstr(name, "double") || strstr(name, "64")) return 8;
    return strstr(name, "int") || strstr(name, "float") ? 4 : 0;
}

static const char *read_header(FILE *file, ply_header *header) {
    ply_property next = {0};
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        char words[4][32] = {""};
        if (sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]) < 1) continue;
        if (!strcmp(words[0], "end_header")) return strchr(line, '\n') ? NULL : CUT_SHORT;
        if (!strcmp(words[0], "format")) {
            header->is_text = !strcmp(words[1], "ascii");
            header->is_big_endian = !strcmp(words[1], "binary_big_endian");
        } else if (!strcmp(words[0], "element")) {
            next = (ply_property){.begins_element = true, .element_count = strtoull(words[2], NULL, 10)};
        } else if (!strcmp(words[0], "property")) {
            bool is_list = !strcmp(words[1], "list");
            next.size = type_size(words[is_list ? 3 : 1]);
            next.length_size = is_list ? type_size(words[2]) : 0;
            if (!next.size || (is_list && !next.length_size)) return "a property in its header has no known type";
            if (header->property_count == MOST_PROPERTIES) return "its header has over 256 properties";
            header->properties[header->property_count++] = next;
            next.begins_element = false;
        }
    }
    return "it is cut short, or is not PLY: there is no end_header";
}

// Gives false at the end of the file. The value is meaningful only for a whole number.
static bool read_value(FILE *file, const ply_header *header, int size, uint64_t *value) {
    *value = 0;
    if (header->is_text) {
        char word[512];
        if (fscanf(file, "%511s", word) != 1) return false;
        *value = strtoull(word, NULL, 10);
        return true;
    }
    for (int i = 0; i < size; i++) {
        int byte = getc(file);
        if (byte == EOF) return false;
        *value |= (uint64_t)byte << 8 * (header->is_big_endian ? size - 1 - i : i);
    }
    return true;
}

static bool skip_property(FILE *file, const ply_header *header, const ply_property *property) {
    uint64_t length = 1, value;
    bool is_there = !property->length_size || read_value(file, header, property->length_size, &length);
    for (; length && is_there; length--) is_there = read_value(file, header, property->size, &value);
    return is_there;
}

const char *ply_fault(FILE *file) {
    ply_header header = {0};
    const char *fault = read_header(file, &header);
    if (fault) return fault;
    const ply_property *limit = header.properties + header.property_count, *end;
    for (const ply_property *first = header.properties; first < limit; first = end) {
        for (end = first + 1; end < limit && !end->begins_element;) end++;
        for (unsigned long long left = first->element_count; left; left--) {
            for (const ply_property *property = first; property < end; property++) {
                if (!skip_property(file, &header, property)) return CUT_SHORT;
            }
        }
    }
    return NULL;
}

const char *stl_text_fault(const char *text) {
    const char *rest = text;
    for (const char *vertex; (vertex = strstr(rest, "vertex "));) rest = vertex + 1;
    return strstr(rest, "endsolid") ? NULL : "it is cut short, or is not STL: there is no endsolid";
}
