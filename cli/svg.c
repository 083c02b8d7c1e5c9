#include "svg.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static double dot(bw_vec3 a, bw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

page_point svg_project(const svg *page, bw_vec3 point) {
    return (page_point){page->offset.x + page->scale * dot(page->right, point),
                        page->offset.y + page->scale * dot(page->down, point)};
}

void svg_include(const svg *page, bw_vec3 point, page_box *box) {
    page_point p = svg_project(page, point);
    *box = (page_box){{fmin(box->low.x, p.x), fmin(box->low.y, p.y)}, {fmax(box->high.x, p.x), fmax(box->high.y, p.y)}};
}

void svg_print(const svg *page, const char *format, ...) {
    char markup[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(markup, sizeof markup, format, arguments);
    va_end(arguments);
    bw_output_write(page->output, markup, strlen(markup));
}

void svg_path_to(const svg *page, char verb, page_point point) {
    svg_print(page, "%c%.1f %.1f", verb, point.x, point.y);
}

static unsigned channel(double value) {
    return (unsigned)lround(fmin(fmax(value, 0), 255));
}

void svg_colour(const svg *page, const char *name, colour c) {
    svg_print(page, " %s=\"#%02x%02x%02x\"", name, channel(c.red), channel(c.green), channel(c.blue));
}

// The length of the UTF-8 character at `text` if XML allows it, and otherwise 0.
static size_t character_length(const char *text) {
    uint8_t lead = (uint8_t)*text;
    size_t length = (size_t)1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < ' ' || strnlen(text, length) < length) return 0;
    if (length == 3 && !strncmp(text, "\xEF\xBF", 2) && (uint8_t)text[2] >= 0xBE) return 0;
    json_t *valid = json_stringn(text, length);
    if (!valid) return 0;
    json_decref(valid);
    return length;
}

void svg_text(const svg *page, const char *text) {
    while (*text) {
        size_t length = character_length(text);
        if (!length || strchr("<>&\"'", *text)) {
            svg_print(page, "&#%d;", length ? *text : '?');
            text++;
        } else {
            bw_output_write(page->output, text, length);
            text += length;
        }
    }
}

colour colour_along(const colour *stops, size_t count, double place) {
    double steps = fmin(fmax(place, 0), 1) * (double)(count - 1), first = fmin(floor(steps), (double)(count - 2));
    colour a = stops[(size_t)first], b = stops[(size_t)first + 1];
    double t = steps - first;
    return (colour){a.red + t * (b.red - a.red), a.green + t * (b.green - a.green), a.blue + t * (b.blue - a.blue)};
}

colour colour_times(colour c, double factor) {
    return (colour){c.red * factor, c.green * factor, c.blue * factor};
}
