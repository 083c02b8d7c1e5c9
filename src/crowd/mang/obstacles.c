// Turns moving obstacles into sites: a small one is a single disc, and any other a chain of discs along its outline.
#include "crowd/mang/graph.h"

#include "mesh/live.h"

enum {
    MOST_DISCS = 1024, // on one edge or quarter circle; a longer one gets larger discs
};

typedef struct lister {
    const bw_mesh *mesh;
    const bwi_mover *mover;
    double spacing;
    const bw_allocator *allocator;
    bwi_given_sites *sites;
} lister;

// A disc that is just off the mesh moves onto it, so that a chain which crosses a wall leaves no gap there.
static bool add_disc(const lister *l, double x, double z, double radius) {
    const bwi_mover *mover = l->mover;
    double half_height = (mover->high_y - mover->low_y) / 2, aside = 2 * radius + mover->radius * (mover->count > 1);
    bw_vec3 middle = {x, mover->low_y + half_height, z};
    bwi_location ground;
    if (!bwi_ground_at(l->mesh, middle, half_height, &ground)) {
        if (!bwi_nearest(l->mesh, middle, half_height + aside, BW_NONE, &ground)) return true;
        bw_vec3 at = ground.position;
        if (bwi_length(at.x - x, at.z - z) > aside || at.y < mover->low_y || at.y > mover->high_y) return true;
    }
    return BWI_PUSH(l->allocator, l->sites, (bw_site){.position = ground.position, .radius = radius});
}

static uint32_t disc_count(const lister *l, double length) {
    return (uint32_t)BWI_MIN(2 * length / l->spacing, MOST_DISCS - 1) + 1;
}

// Neighbouring discs overlap a little, which closes the gates between them for a mover of any size.
static double disc_radius(double length, uint32_t count) {
    return 0.55 * length / count;
}

static bool add_edge(const lister *l, bwi_plan_point from, bwi_plan_point to) {
    double x = to.x - from.x, z = to.z - from.z, length = bwi_length(x, z);
    uint32_t count = disc_count(l, length);
    for (uint32_t i = 0; i < count; i++) {
        double radius = BWI_MAX(disc_radius(length, count), l->mover->radius);
        if (!add_disc(l, from.x + x * i / count, from.z + z * i / count, radius)) return false;
    }
    return true;
}

// The tangent of half the angle runs evenly over each quarter, so no step is longer than 2 * radius / count.
static bool add_circle(const lister *l, bwi_plan_point centre, double radius) {
    uint32_t count = disc_count(l, 2 * radius);
    double small = disc_radius(2 * radius, count);
    for (uint32_t i = 0; i < count; i++) {
        double t = (double)i / count, scale = (radius - small) / (1 + t * t), x = (1 - t * t) * scale,
               z = 2 * t * scale;
        if (!add_disc(l, centre.x + x, centre.z + z, small) || !add_disc(l, centre.x - z, centre.z + x, small) ||
            !add_disc(l, centre.x - x, centre.z - z, small) || !add_disc(l, centre.x + z, centre.z - x, small)) {
            return false;
        }
    }
    return true;
}

static bool add_mover(const lister *l) {
    const bwi_mover *mover = l->mover;
    if (mover->count == 1) {
        if (mover->radius > l->spacing) return add_circle(l, mover->ring[0], mover->radius);
        return add_disc(l, mover->ring[0].x, mover->ring[0].z, mover->radius);
    }
    for (uint32_t i = 0; i < mover->count; i++) {
        if (!add_edge(l, mover->ring[i], mover->ring[(i + 1) % mover->count])) return false;
    }
    return true;
}

bool bwi_list_obstacle_sites(const bw_mesh *mesh, double spacing, const bw_allocator *allocator,
                             bwi_given_sites *sites) {
    bwi_movers movers = bwi_movers_of(mesh);
    for (uint32_t i = 0; i < movers.count; i++) {
        if (!add_mover(&(lister){mesh, &movers.items[i], spacing, allocator, sites})) return false;
    }
    return true;
}
