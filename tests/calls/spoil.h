// Marks the arguments of a call, so that a test can spoil one at a time. An argument that is left alone passes through.
#ifndef SPOIL_H
#define SPOIL_H

#include <byway/byway.h>

typedef enum spoil_kind {
    SPOIL_NOTHING,
    SPOIL_WITH_NONSENSE, // NaN, infinity, NULL, stale ids and the like
    SPOIL_WITH_EXTREMES, // finite numbers that are huge, tiny, zero or negative
} spoil_kind;

typedef struct spoilt {
    const char *name; // NULL if the call had fewer turns
    double value;
    bool must_be_refused, is_id;
} spoilt;

// Each way to spoil each marked argument is one turn. This chooses that of the next call.
void spoil_turn(spoil_kind kind, uint32_t turn);
// What the call was given. Nothing is spoilt from here on.
spoilt spoil_end(void);

typedef enum number_rule {
    MUST_BE_FINITE,
    MAY_BE_INFINITE,
    MAY_BE_ANYTHING,
} number_rule;

bool spoil_once(const char *name);
// Whether the argument with this name is the one that was spoilt.
bool is_spoilt(const char *name);
double spoil_number(const char *name, double number, number_rule rule);
bw_vec3 spoil_point(const char *name, bw_vec3 point, number_rule plan_rule, number_rule height_rule);
uint32_t spoil_count(const char *name, uint32_t count);
size_t spoil_size(const char *name, size_t size);
// Both point to an index and a generation.
void spoil_id(const char *name, void *id, const void *stale);
bw_allocator spoil_allocator(bw_allocator allocator);
bw_tasks spoil_tasks(void);

// Of arguments.
#define NEEDED(pointer) (spoil_once(#pointer) ? NULL : (pointer))
#define NUMBER(number) spoil_number(#number, number, MUST_BE_FINITE)
#define REACH(number) spoil_number(#number, number, MAY_BE_INFINITE)
#define POINT(point) spoil_point(#point, point, MUST_BE_FINITE, MUST_BE_FINITE)
#define PLAN_POINT(point) spoil_point(#point, point, MUST_BE_FINITE, MAY_BE_ANYTHING)
#define BOUND(point) spoil_point(#point, point, MAY_BE_INFINITE, MAY_BE_INFINITE)
#define PLAN_BOUND(point) spoil_point(#point, point, MAY_BE_INFINITE, MAY_BE_ANYTHING)
#define COUNT(count) spoil_count(#count, count)
// Stands for a number that names nothing: no constant of its enum, or no item of its list.
#define CHOICE(choice) (spoil_once(#choice) ? 99999 : (choice))

// Of fields, in place.
#define SPOIL_NUMBER(field) ((field) = NUMBER(field))
#define SPOIL_REACH(field) ((field) = REACH(field))
#define SPOIL_IGNORED(field) ((field) = spoil_number(#field, field, MAY_BE_ANYTHING))
#define SPOIL_POINT(field) ((field) = POINT(field))
#define SPOIL_PLAN_POINT(field) ((field) = PLAN_POINT(field))
#define SPOIL_COUNT(field) ((field) = COUNT(field))
#define SPOIL_CHOICE(field) ((field) = CHOICE(field))
#define SPOIL_POINTER(field) ((field) = NEEDED(field))
#define SPOIL_SIZE(def) ((def).size = spoil_size(#def ".size", (def).size))
#define SPOIL_RESERVED(thing) ((thing).reserved[3] = spoil_once(#thing ".reserved") ? &(thing) : NULL)

#endif
