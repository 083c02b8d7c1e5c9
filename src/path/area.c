#include "path/area.h"

// Narrows the range to where a number that goes from `a` to `b` is no further from 0 than `reach`.
static void clip_to_strip(double a, double b, double reach, double range[2]) {
    if (a == b) {
        if (fabs(a) > reach) range[1] = -1;
        return;
    }
    double first = (-reach - a) / (b - a), second = (reach - a) / (b - a);
    range[0] = BWI_MAX(range[0], BWI_MIN(first, second));
    range[1] = BWI_MIN(range[1], BWI_MAX(first, second));
}

bool bwi_area_clip(const bwi_area *area, bwi_point a, bwi_point b, double range[2]) {
    double au = bwi_area_along(area, a), av = bwi_area_across(area, a);
    double bu = bwi_area_along(area, b), bv = bwi_area_across(area, b);
    double half_length = area->half_length - BWI_AREA_SLACK, half_width = area->half_width - BWI_AREA_SLACK;
    if (area->is_round) {
        double length = bwi_distance(a, b), foot = (au * (bu - au) + av * (bv - av)) / length;
        double away = (au * bv - av * bu) / length, squared_chord = half_width * half_width - away * away;
        if (squared_chord < 0) return false;
        clip_to_strip(foot, foot + length, sqrt(squared_chord), range);
    } else {
        clip_to_strip(au, bu, half_length, range);
        clip_to_strip(av, bv, half_width, range);
    }
    return range[0] <= range[1];
}
