#include "spoil.h"

#include <math.h>
#include <string.h>

#define LENGTH(array) ((uint32_t)(sizeof(array) / sizeof(array)[0]))

static spoil_kind spoiling;
static uint32_t turns_left;
static spoilt given;

void spoil_turn(spoil_kind kind, uint32_t turn) {
    spoiling = kind;
    turns_left = turn;
    given = (spoilt){0};
}

spoilt spoil_end(void) {
    spoiling = SPOIL_NOTHING;
    return given;
}

// Which of an argument's ways to take, or BW_NONE.
static uint32_t take_turns(spoil_kind kind, const char *name, uint32_t ways) {
    if (spoiling != kind) return BW_NONE;
    if (turns_left >= ways) {
        turns_left -= ways;
        return BW_NONE;
    }
    spoiling = SPOIL_NOTHING;
    given = (spoilt){.name = name, .value = turns_left, .must_be_refused = kind == SPOIL_WITH_NONSENSE};
    return turns_left;
}

bool spoil_once(const char *name) {
    return take_turns(SPOIL_WITH_NONSENSE, name, 1) == 0;
}

bool is_spoilt(const char *name) {
    return given.name && !strcmp(given.name, name);
}

static double spoil_with(const char *name, double number, number_rule rule, const double *extremes, uint32_t count) {
    const double nonsense[] = {NAN, INFINITY, -INFINITY};
    uint32_t way = take_turns(SPOIL_WITH_NONSENSE, name, LENGTH(nonsense));
    if (way != BW_NONE) {
        given.must_be_refused = rule == MUST_BE_FINITE || (rule == MAY_BE_INFINITE && way == 0);
        return given.value = nonsense[way];
    }
    way = take_turns(SPOIL_WITH_EXTREMES, name, count);
    return way == BW_NONE ? number : (given.value = extremes[way]);
}

double spoil_number(const char *name, double number, number_rule rule) {
    static const double extremes[] = {1e308, 9e14, 1e9, 1e6, 1e-6, 1e-9, 1e-320, 0, -2};
    return spoil_with(name, number, rule, extremes, LENGTH(extremes));
}

bw_vec3 spoil_point(const char *name, bw_vec3 point, number_rule plan_rule, number_rule height_rule) {
    static const double extremes[] = {9e14, -1e308, -9e8};
    point.x = spoil_with(name, point.x, plan_rule, extremes, 2);
    point.y = spoil_with(name, point.y, height_rule, extremes, 2);
    point.z = spoil_with(name, point.z, plan_rule, extremes + 2, 1);
    return point;
}

uint32_t spoil_count(const char *name, uint32_t count) {
    static const uint32_t extremes[] = {0, INT32_MAX, UINT32_MAX};
    uint32_t way = take_turns(SPOIL_WITH_EXTREMES, name, LENGTH(extremes));
    if (way == BW_NONE) return count;
    given.value = extremes[way];
    return extremes[way];
}

size_t spoil_size(const char *name, size_t size) {
    uint32_t way = take_turns(SPOIL_WITH_NONSENSE, name, 2);
    return way == BW_NONE ? size : way * (size + 8);
}

void spoil_id(const char *name, void *id, const void *stale) {
    static const uint32_t never_given[][2] = {{UINT32_MAX, 1}, {0, 77}};
    uint32_t way = take_turns(SPOIL_WITH_NONSENSE, name, LENGTH(never_given) + 1);
    if (way == BW_NONE) return;
    given.is_id = true;
    memcpy(id, way < LENGTH(never_given) ? never_given[way] : stale, sizeof never_given[0]);
}

bw_allocator spoil_allocator(bw_allocator allocator) {
    if (spoil_once("the allocator's release")) allocator.release = NULL;
    return allocator;
}

bw_tasks spoil_tasks(void) {
    return (bw_tasks){.worker_count = spoil_once("tasks without functions") ? 2 : 0};
}
