#include "path_report.h"

static const char *const fault_names[] = {
    [BW_FAULT_START] = "start", [BW_FAULT_GOAL] = "goal", [BW_FAULT_SEGMENT] = "segment"};

static json_t *links_as_json(const bw_path *path) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < path->link_count; i++) {
        const bw_path_link *link = &path->links[i];
        list = json_and(list, json_pack("{sI sI sI sb}", "link", (json_int_t)link->id.index, "segment",
                                        (json_int_t)link->segment, "tag", (json_int_t)link->tag, "reversed",
                                        link->is_reversed));
    }
    return list;
}

static json_t *tags_as_json(const bw_path *path) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < path->tag_count; i++) {
        const bw_path_tag *tag = &path->tags[i];
        list = json_and(list, json_pack("{sI sf so}", "tag", (json_int_t)tag->tag, "distance", tag->distance,
                                        "position", json_point(tag->position)));
    }
    return list;
}

static json_t *path_as_json(path_style style, const bw_path *path) {
    json_t *answer = json_pack("{ss sf}", "status", bw_path_status_name(path->status), "length", path->length);
    if (style.names_goal) answer = json_with(answer, "goal", json_integer(path->goal));
    if (path->fault) answer = json_with(answer, "fault", json_string(fault_names[path->fault]));
    if (path->fault == BW_FAULT_SEGMENT) answer = json_with(answer, "segment", json_integer(path->bad_segment));
    if (style.has_costs) {
        answer = json_with(answer, "cost", json_real(path->cost));
        answer = json_with(answer, "exact", json_boolean(path->is_exact));
    }
    if (isfinite(style.def->search_margin)) answer = json_with(answer, "bounded", json_boolean(path->was_bounded));
    if (!style.def->want_points) return answer;
    answer = json_with(answer, "length_3d", json_real(path->length_3d));
    answer = json_with(answer, "points", json_points(path->points, path->point_count));
    if (style.has_costs) answer = json_with(answer, "links", links_as_json(path));
    if (style.def->want_tags) answer = json_with(answer, "tags", tags_as_json(path));
    if (style.shows_surface) {
        answer = json_with(answer, "surface", json_points(path->surface_points, path->surface_point_count));
    }
    if (!style.def->want_corridor) return answer;
    return json_with(answer, "corridor", json_counts(path->corridor, path->corridor_count));
}

static void print_summary(path_style style, const bw_path *path) {
    if (style.names_goal) printf("goal %u, ", path->goal);
    printf("%s", bw_path_status_name(path->status));
    if (path->fault == BW_FAULT_SEGMENT) printf(": segment %u", path->bad_segment);
    if (path->fault != BW_FAULT_SEGMENT && path->status == BW_PATH_FORBIDDEN) printf(": %s", fault_names[path->fault]);
    if (has_way(path)) printf(": length %.7g", path->length);
    if (path->point_count) printf(" (%.7g on the surface)", path->length_3d);
    if (has_way(path) && style.has_costs) printf(", cost %.7g", path->cost);
    if (path->point_count) printf(", %u points", path->point_count);
    if (path->was_bounded) printf(", held in by --margin");
}

static void print_path(path_style style, const bw_path *path) {
    print_summary(style, path);
    const bw_vec3 *points = style.shows_surface ? path->surface_points : path->points;
    uint32_t count = style.shows_surface ? path->surface_point_count : path->point_count;
    for (uint32_t i = 0; i < count; i++) print_point(style.is_one_line ? " " : "\n  ", points[i]);
    for (uint32_t i = 0; i < path->link_count; i++) printf("%s %u", i ? "" : "; links", path->links[i].id.index);
    for (uint32_t i = 0; i < path->tag_count; i++) printf("%s %u", i ? "" : "; tags", path->tags[i].tag);
    for (uint32_t i = 0; i < path->corridor_count; i++) printf("%s %u", i ? "" : "; corridor", path->corridor[i]);
    putchar('\n');
}

outcome report_path(path_style style, const bw_path *path) {
    if (style.is_json) return print_json(path_as_json(style, path));
    print_path(style, path);
    return DONE;
}
