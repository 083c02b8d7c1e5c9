// The commands whose answer is a point of the mesh.
#include "commands.h"
#include "probe.h"

#include <math.h>

#define WITHIN_OPTION(distance, help)                                                                                  \
    { "--within", "DISTANCE", OPTION_DISTANCE, distance, help, false }

typedef const bw_hit *question_of_two(bw_query *query, bw_vec3 from, bw_vec3 to, const bw_probe_def *def);

static outcome find_near(command_line *line, const bw_hit *(*find)(bw_query *, bw_vec3, const bw_probe_def *)) {
    probe p;
    bw_vec3 at;
    double within = INFINITY;
    begin_probe(&p, line,
                (option[]){POINT_OPTION("--at", &at, "Where to look"),
                           WITHIN_OPTION(&within, "Look no further than this"),
                           {0}});
    p.def.snap_distance = within;
    return end_probe(&p, report_finding(&p, find(p.query, at, &p.def)));
}

static outcome ask_of_two(command_line *line, question_of_two *ask, verdict found, verdict none) {
    probe p;
    bw_vec3 from, to;
    const option options[] = {
        POINT_OPTION("--from", &from, "The start"), POINT_OPTION("--to", &to, "The goal"), SNAP_OPTION(&p.def), {0}};
    (ask == bw_check_connected ? begin_probe : begin_ruled_probe)(&p, line, options);
    return end_probe(&p, report_hit(&p, ask(p.query, from, to, &p.def), found, none));
}

static outcome run_nearest(command_line *line) {
    return find_near(line, bw_nearest_point);
}

static outcome run_height(command_line *line) {
    return find_near(line, bw_ground_point);
}

static outcome run_connected(command_line *line) {
    return ask_of_two(line, bw_check_connected, (verdict){"connected", DONE, false},
                      (verdict){"apart", ANSWER_IS_NO, false});
}

static outcome run_ray(command_line *line) {
    return ask_of_two(line, bw_walk_ray, (verdict){"blocked", ANSWER_IS_NO, true}, (verdict){"clear", DONE, true});
}

static outcome run_slide(command_line *line) {
    return ask_of_two(line, bw_slide, (verdict){"moved", DONE, true}, (verdict){"moved", DONE, true});
}

static outcome run_wall(command_line *line) {
    probe p;
    bw_vec3 at;
    double within = INFINITY;
    const option options[] = {POINT_OPTION("--at", &at, "Where to look"),
                              WITHIN_OPTION(&within, "Look no further than this"),
                              SNAP_OPTION(&p.def),
                              {0}};
    begin_ruled_probe(&p, line, options);
    return end_probe(&p, report_finding(&p, bw_nearest_wall(p.query, at, within, &p.def)));
}

static outcome run_pick(command_line *line) {
    probe p;
    bw_vec3 from, direction;
    double within = INFINITY;
    const option options[] = {POINT_OPTION("--from", &from, "Where the ray starts"),
                              POINT_OPTION("--direction", &direction, "Of any length"),
                              WITHIN_OPTION(&within, "The length of the ray"),
                              {0}};
    begin_probe(&p, line, options);
    return end_probe(&p, report_finding(&p, bw_cast_ray(p.query, from, direction, within)));
}

static outcome run_random(command_line *line) {
    probe p;
    bw_vec3 centre = NO_POINT;
    double within = NAN;
    uint32_t count = 1, first_seed = 0;
    const option options[] = {
        {"--count", "N", OPTION_COUNT, &count, "How many points", false},
        {"--seed", "N", OPTION_COUNT, &first_seed, "The same seed gives the same points", false},
        {"--at", "X,Y,Z", OPTION_POINT, &centre, "Stay near this point", false},
        WITHIN_OPTION(&within, "The longest walk from it"),
        SNAP_OPTION(&p.def),
        {0},
    };
    begin_probe(&p, line, options);
    outcome result = !isnan(centre.x) == !isnan(within) ? DONE : refuse_usage(line, "--at and --within go together");
    uint64_t seed = first_seed;
    for (uint32_t i = 0; i < count && !result; i++) {
        result = report_finding(&p, isnan(within) ? bw_random_point(p.query, &seed)
                                                  : bw_random_point_near(p.query, centre, within, &seed, &p.def));
    }
    return end_probe(&p, result);
}

const command nearest_command = {
    .name = "nearest",
    .usage = "MESH --at X,Y,Z [OPTION...]",
    .summary = "Find the nearest point of the mesh",
    .details = "Distance is measured in 3D.",
    .examples = "  byway nearest level.byway --at 13,1,5\n",
    .run = run_nearest,
    ONE_MESH,
};

const command height_command = {
    .name = "height",
    .usage = "MESH --at X,Y,Z [OPTION...]",
    .summary = "Find the ground straight under or over a point",
    .details = "Of several floors, the one nearest to Y is taken.",
    .examples = "  byway height level.byway --at 6,0,12\n",
    .run = run_height,
    ONE_MESH,
};

const command connected_command = {
    .name = "connected",
    .usage = "MESH --from X,Y,Z --to X,Y,Z [OPTION...]",
    .summary = "Tell whether there is a path, without searching",
    .details = "It exits with 0 if the points are connected, and with 1 if they are apart or off the mesh.",
    .examples = "  byway connected level.byway --from 42,0,24 --to 3,4.5,2\n",
    .run = run_connected,
    ONE_MESH,
};

const command ray_command = {
    .name = "ray",
    .usage = "MESH --from X,Y,Z --to X,Y,Z [OPTION...]",
    .summary = "Walk a straight line, up to the first wall",
    .details = "It exits with 0 if the way is clear, and with 1 if it is blocked. The goal's Y plays no part.",
    .examples = "  byway ray level.byway --from 2,0,24 --to 20,0,24\n",
    .run = run_ray,
    ONE_MESH,
};

const command slide_command = {
    .name = "slide",
    .usage = "MESH --from X,Y,Z --to X,Y,Z [OPTION...]",
    .summary = "Make a short move, sliding along walls",
    .details = "It gives the point where the move ends.",
    .examples = "  byway slide level.byway --from 12,0,24 --to 13,0,23\n",
    .run = run_slide,
    ONE_MESH,
};

const command wall_command = {
    .name = "wall",
    .usage = "MESH --at X,Y,Z [OPTION...]",
    .summary = "Find the nearest wall",
    .details = "Only the point's own floor counts. Distance is measured in plan view.",
    .examples = "  byway wall level.byway --at 10,0,22 --within 5\n",
    .run = run_wall,
    ONE_MESH,
};

const command pick_command = {
    .name = "pick",
    .usage = "MESH --from X,Y,Z --direction X,Y,Z [OPTION...]",
    .summary = "Find where a ray through the air meets the mesh",
    .details = "The mesh is met from either side.",
    .examples = "  byway pick level.byway --from 22,20,30 --direction 0,-1,-1\n",
    .run = run_pick,
    ONE_MESH,
};

const command random_command = {
    .name = "random",
    .usage = "MESH [OPTION...]",
    .summary = "Choose random points",
    .details = "Equal areas have equal chances. Each point is one line.",
    .examples = "  byway random level.byway --count 100 --seed 7 --json\n"
                "  byway random level.byway --at 22,0,10 --within 8\n",
    .run = run_random,
    ONE_MESH,
};
