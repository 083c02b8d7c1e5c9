// Reading the fields of a JSON file's objects, with refusals that name the file and the field.
#ifndef FIELDS_H
#define FIELDS_H

#include "console.h"

// One object of the file. The first fault is reported; reading on after it does nothing.
typedef struct object_reader {
    const char *path;
    char prefix[80]; // such as "agents[3]."
    json_t *object;  // fields are removed as they are read, so that what remains is unknown
    outcome result;
} object_reader;

// The file's value, which the caller releases. NULL after a refusal.
json_t *load_json(const char *path);

void refuse_field(object_reader *r, const char *key, const char *fault);

// The caller releases the value. A field that is null counts as absent.
json_t *take(object_reader *r, const char *key);

// These leave the target as it is, and give false, if the field is absent.
bool take_number(object_reader *r, const char *key, double *number); // 0 or more
bool take_signed_number(object_reader *r, const char *key, double *number);
bool take_integer(object_reader *r, const char *key, json_int_t *integer);
bool take_flag(object_reader *r, const char *key, bool *flag);
bool take_point(object_reader *r, const char *key, bw_vec3 *point);
// `choice` becomes the place of the field's word in `words`, which ends with NULL.
bool take_choice(object_reader *r, const char *key, const char *const *words, int *choice);

// A list of points, to be freed, with room for one more. NULL after a refusal. If it is absent, `*count` is 0.
bw_vec3 *take_points(object_reader *r, const char *key, uint32_t *count);

// Reads one object of a list into `item`, which is all zero.
typedef void item_reader(object_reader *r, void *item, void *context);

// A list of objects, to be freed, also after a refusal. `*count` says how many items have been begun.
void *take_list(object_reader *r, const char *key, size_t item_size, size_t *count, item_reader *read, void *context);

// Reads the object that is the field's value, if there is one.
bool take_object(object_reader *r, const char *key, item_reader *read, void *item);

// A misspelt field would silently take its default. Files may carry notes, though, so this only warns, and only once.
void warn_of_unknown_field(const object_reader *r, bool *has_warned);

#endif
