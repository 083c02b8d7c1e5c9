#include "probe.h"

#include <stdlib.h>

#define MOST_PROBE_OPTIONS 24

static void begin(probe *p, command_line *line, const option *own, const option *common) {
    *p = (probe){.def = bw_default_probe_def(), .ground = NEW_GROUND};
    option options[MOST_PROBE_OPTIONS] = {0}, *next = options;
    while (own->name) *next++ = *own++;
    while (common->name) *next++ = *common++;
    read_options(line, options);

    p->ground.query_def.use_landmarks = false;
    if (load_ground(&p->ground, line->words[0]) || open_ground(&p->ground, &p->query)) exit((int)end_probe(p, REFUSED));
}

void begin_probe(probe *p, command_line *line, const option *own) {
    begin(p, line, own, (option[]){JSON_OPTION(&p->json), GROUND_OPTIONS(&p->ground), {0}});
}

void begin_ruled_probe(probe *p, command_line *line, const option *own) {
    begin(p, line, own, (option[]){RULE_OPTIONS(&p->ground), JSON_OPTION(&p->json), GROUND_OPTIONS(&p->ground), {0}});
    p->def.traversal = traversal_of(&p->ground.rules);
}

void begin_uncut_probe(probe *p, command_line *line, const option *own) {
    begin(p, line, own, (option[]){JSON_OPTION(&p->json), WELD_OPTIONS(&p->ground.load), {0}});
}

outcome end_probe(probe *p, outcome result) {
    bw_query_destroy(p->query);
    release_ground(&p->ground);
    return result;
}

static json_t *hit_as_json(const bw_hit *hit, verdict v) {
    if (!v.has_point) return json_pack("{ss}", "status", v.word);
    return json_pack("{ss so so sf sI sI}", "status", v.word, "position", json_point(hit->position), "normal",
                     json_point(hit->normal), "distance", hit->distance, "polygon", (json_int_t)hit->polygon, "island",
                     (json_int_t)hit->island);
}

outcome report_hit(const probe *p, const bw_hit *hit, verdict found, verdict none) {
    if (hit->error) return refuse_error(hit->error);
    verdict v = hit->status == BW_HIT_FOUND ? found : none;
    if (hit->status == BW_HIT_OFF_MESH) v = (verdict){"off_mesh", ANSWER_IS_NO, false};
    if (p->json) return print_json(hit_as_json(hit, v)) ? REFUSED : v.outcome;
    printf("%s", v.word);
    if (v.has_point) {
        print_point(": ", hit->position);
        print_point("  normal ", hit->normal);
        printf("  distance %.7g  polygon %u  island %u", hit->distance, hit->polygon, hit->island);
    }
    putchar('\n');
    return v.outcome;
}

outcome report_finding(const probe *p, const bw_hit *hit) {
    return report_hit(p, hit, (verdict){"found", DONE, true}, (verdict){"none", ANSWER_IS_NO, false});
}
