#include "fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *load_json(const char *path) {
    bw_error error;
    const bw_buffer *text = bw_text_load(path, NULL, &error);
    if (!text) {
        refuse_error(&error);
        return NULL;
    }
    json_error_t fault;
    json_t *value = json_loadb(text->bytes, text->size, JSON_REJECT_DUPLICATES, &fault);
    bw_buffer_destroy(text);
    if (!value) remark("%s:%d: it is not valid JSON: %s", path, fault.line, fault.text);
    return value;
}

void refuse_field(object_reader *r, const char *key, const char *fault) {
    if (!r->result) r->result = REFUSE("%s: %s%s %s", r->path, r->prefix, key, fault);
}

json_t *take(object_reader *r, const char *key) {
    json_t *value = json_object_get(r->object, key);
    value = json_is_null(value) ? NULL : json_incref(value);
    json_object_del(r->object, key);
    return value;
}

static bool take_at_least(object_reader *r, const char *key, double least, const char *fault, double *number) {
    json_t *value = take(r, key);
    if (!value) return false;
    *number = json_number_value(value);
    if (!json_is_number(value) || *number < least) refuse_field(r, key, fault);
    json_decref(value);
    return true;
}

bool take_number(object_reader *r, const char *key, double *number) {
    return take_at_least(r, key, 0, "must be a number, 0 or more", number);
}

bool take_signed_number(object_reader *r, const char *key, double *number) {
    return take_at_least(r, key, -INFINITY, "must be a number", number);
}

bool take_integer(object_reader *r, const char *key, json_int_t *integer) {
    json_t *value = take(r, key);
    if (!value) return false;
    double number = json_number_value(value);
    if (json_is_number(value) && number == floor(number) && fabs(number) < 0x1p53) {
        *integer = (json_int_t)number;
    } else {
        refuse_field(r, key, "must be a whole number");
    }
    json_decref(value);
    return true;
}

bool take_flag(object_reader *r, const char *key, bool *flag) {
    json_t *value = take(r, key);
    if (!value) return false;
    *flag = json_is_true(value);
    if (!json_is_boolean(value)) refuse_field(r, key, "must be true or false");
    json_decref(value);
    return true;
}

static bool read_point(json_t *value, bw_vec3 *point) {
    return json_unpack(value, "[FFF!]", &point->x, &point->y, &point->z) == 0;
}

bool take_point(object_reader *r, const char *key, bw_vec3 *point) {
    json_t *value = take(r, key);
    if (!value) return false;
    if (!read_point(value, point)) refuse_field(r, key, "must be [x, y, z]");
    json_decref(value);
    return true;
}

bool take_choice(object_reader *r, const char *key, const char *const *words, int *choice) {
    json_t *value = take(r, key);
    if (!value) return false;
    char fault[120] = "must be";
    int i = 0;
    for (; words[i] && !(json_is_string(value) && strcmp(json_string_value(value), words[i]) == 0); i++) {
        size_t used = strlen(fault);
        const char *joint = i == 0 ? "" : words[i + 1] ? "," : " or";
        (void)snprintf(fault + used, sizeof fault - used, "%s \"%s\"", joint, words[i]);
    }
    if (words[i]) {
        *choice = i;
    } else {
        refuse_field(r, key, fault);
    }
    json_decref(value);
    return true;
}

bw_vec3 *take_points(object_reader *r, const char *key, uint32_t *count) {
    json_t *list = take(r, key);
    size_t size = json_array_size(list);
    bw_vec3 *points = size < UINT32_MAX ? calloc(size + 1, sizeof *points) : NULL;
    if (!points) refuse_field(r, key, "is too long to fit in memory");
    bool is_sound = !list || json_is_array(list);
    for (size_t i = 0; points && i < size; i++) is_sound &= read_point(json_array_get(list, i), &points[i]);
    if (!is_sound) refuse_field(r, key, "must be a list of [x, y, z]");
    json_decref(list);
    *count = points ? (uint32_t)size : 0;
    return points;
}

void warn_of_unknown_field(const object_reader *r, bool *has_warned) {
    void *field = json_object_iter(r->object);
    if (!field || r->result || *has_warned) return;
    remark("warning: %s: %s%s is not a known field, and is ignored", r->path, r->prefix, json_object_iter_key(field));
    *has_warned = true;
}

// A reader for `object`, which is the value of `name` in the parent's.
static object_reader enter(object_reader *parent, const char *name, json_t *object) {
    if (!json_is_object(object)) refuse_field(parent, name, "must be an object");
    object_reader r = {.path = parent->path, .object = object, .result = parent->result};
    (void)snprintf(r.prefix, sizeof r.prefix, "%.38s%.38s.", parent->prefix, name);
    return r;
}

void *take_list(object_reader *r, const char *key, size_t item_size, size_t *count, item_reader *read, void *context) {
    json_t *list = take(r, key);
    if (list && !json_is_array(list)) refuse_field(r, key, "must be a list of objects");
    char *items = calloc(json_array_size(list) + 1, item_size);
    if (!items) refuse_field(r, key, "is too long to fit in memory");
    bool has_warned = false;
    for (*count = 0; items && *count < json_array_size(list) && !r->result; ++*count) {
        char name[40];
        (void)snprintf(name, sizeof name, "%s[%zu]", key, *count);
        object_reader item = enter(r, name, json_array_get(list, *count));
        read(&item, items + *count * item_size, context);
        warn_of_unknown_field(&item, &has_warned);
        r->result = item.result;
    }
    json_decref(list);
    return items;
}

bool take_object(object_reader *r, const char *key, item_reader *read, void *item) {
    json_t *value = take(r, key);
    if (!value) return false;
    object_reader inner = enter(r, key, value);
    read(&inner, item, NULL);
    warn_of_unknown_field(&inner, &(bool){false});
    r->result = inner.result;
    json_decref(value);
    return true;
}
