#include "mesh/edit/form.h"

#include "geom/cdt_rings.h"
#include "mesh/geometry.h"

#include <string.h>

bw_shape bw_box(bw_vec3 center, bw_vec3 size, double angle) {
    return (bw_shape){.kind = BW_SHAPE_BOX, .center = center, .angle = angle, .size = size};
}

bw_shape bw_cylinder(bw_vec3 center, double radius, double height) {
    return (bw_shape){.kind = BW_SHAPE_CYLINDER, .center = center, .size.y = height, .radius = radius};
}

bw_shape bw_prism(bw_vec3 center, const bw_vec3 *outline, uint32_t outline_count, double height) {
    return (bw_shape){
        .kind = BW_SHAPE_PRISM, .center = center, .size.y = height, .outline = outline, .outline_count = outline_count};
}

bw_status bwi_check_pose(bw_vec3 center, double angle, bw_error *error) {
    if (!bwi_is_length(fabs(angle))) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the angle is not finite, or is absurd");
    return bwi_check_position(center, "center", error);
}

static bw_status check_size(double size, const char *name, bw_error *error) {
    return bwi_is_length(size) ? BW_OK
                               : BWI_FAIL(error, BW_ERROR_ARGUMENT, "%s must be finite, and not negative", name);
}

static bw_status check_outline(const bw_shape *shape, bw_error *error) {
    if (!shape->outline || shape->outline_count < 3) {
        return BWI_FAIL(error, BW_ERROR_ARGUMENT, "a prism needs an outline of at least 3 corners");
    }
    if (shape->outline_count > BWI_MOST_PRISM_CORNERS) {
        return BWI_FAIL(error, BW_ERROR_LIMIT, "a prism's outline has at most %d corners", BWI_MOST_PRISM_CORNERS);
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < shape->outline_count && !status; i++) {
        status = bwi_check_position((bw_vec3){shape->outline[i].x, 0, shape->outline[i].z}, "prism's outline", error);
    }
    return status;
}

static bw_status check_shape(const bw_shape *shape, bw_error *error) {
    if (!shape) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "the shape is NULL");
    for (size_t i = 0; i < BWI_COUNT_OF(shape->reserved); i++) {
        if (shape->reserved[i]) return BWI_FAIL(error, BW_ERROR_ARGUMENT, "a shape's reserved fields must be NULL");
    }
    bw_status status = bwi_check_pose(shape->center, shape->angle, error);
    if (!status) status = check_size(shape->size.y, "the shape's height", error);
    if (status) return status;
    switch (shape->kind) {
    case BW_SHAPE_BOX:
        status = check_size(shape->size.x, "the box's size", error);
        return status ? status : check_size(shape->size.z, "the box's size", error);
    case BW_SHAPE_CYLINDER:
        return check_size(shape->radius, "the cylinder's radius", error);
    case BW_SHAPE_PRISM:
        return check_outline(shape, error);
    }
    return BWI_FAIL(error, BW_ERROR_ARGUMENT, "%d is not a kind of shape", (int)shape->kind);
}

static bwi_form *allocate(const bw_allocator *allocator, uint32_t part_count, size_t point_count, size_t corner_count) {
    size_t size = sizeof(bwi_form) + point_count * sizeof(bwi_plan_point) + corner_count * sizeof(bw_vec3) +
                  (part_count + (size_t)1) * sizeof(uint32_t);
    bwi_form *form = bwi_allocate(allocator, 1, size);
    if (!form) return NULL;
    *form = (bwi_form){.part_count = part_count, .points = (bwi_plan_point *)(form + 1)};
    form->outline = (bw_vec3 *)(form->points + point_count);
    form->starts = (uint32_t *)(form->outline + corner_count);
    form->starts[0] = 0;
    form->starts[part_count] = (uint32_t)point_count;
    return form;
}

static bwi_form *make_convex(const bw_allocator *allocator, const bw_shape *shape) {
    bool is_box = shape->kind == BW_SHAPE_BOX;
    double x = is_box ? shape->size.x / 2 : 0, z = is_box ? shape->size.z / 2 : 0;
    const bwi_plan_point corners[] = {{x, z}, {-x, z}, {-x, -z}, {x, -z}};
    bwi_form *form = allocate(allocator, 1, is_box ? 4 : 1, 0);
    if (!form) return NULL;
    form->radius = is_box ? 0 : shape->radius;
    memcpy(form->points, corners, form->starts[1] * sizeof *corners);
    return form;
}

static bw_status triangulate(bwi_arena *scratch, const bw_shape *shape, bwi_cdt *cdt) {
    bw_vec3 low = shape->outline[0], high = low;
    for (uint32_t i = 1; i < shape->outline_count; i++) bwi_bounds_add(&low, &high, shape->outline[i]);
    bwi_lattice lattice = bwi_finest_lattice(low, high);
    bwi_point *ring = BWI_TAKE(scratch, bwi_point, shape->outline_count);
    if (!ring) return BW_ERROR_MEMORY;
    for (uint32_t i = 0; i < shape->outline_count; i++) ring[i] = bwi_to_lattice(&lattice, shape->outline[i]);
    const uint32_t starts[] = {0, shape->outline_count};
    return bwi_cdt_build(scratch, &(bwi_outlines){.count = 1, .starts = starts, .points = ring}, &(bwi_cdt_trace){0},
                         cdt);
}

static bw_status make_prism(bwi_arena *scratch, const bw_shape *shape, bwi_form **made, bw_error *error) {
    bwi_cdt cdt;
    bwi_cdt_rings inside;
    bwi_merged parts;
    bw_status status = triangulate(scratch, shape, &cdt);
    if (status == BW_ERROR_DATA) return BWI_FAIL(error, status, "the edges of the prism's outline cross");
    if (status || !bwi_cdt_list_inside(&cdt, &inside) ||
        !bwi_merge_convex(scratch, &inside.rings, (bwi_merge_rules){0}, &parts)) {
        return bwi_out_of_memory(error);
    }
    if (parts.count == 0) return BWI_FAIL(error, BW_ERROR_DATA, "the prism's outline has no area");
    bwi_form *form = *made =
        allocate(&scratch->allocator, parts.count, parts.starts[parts.count], shape->outline_count);
    if (!form) return bwi_out_of_memory(error);
    memcpy(form->starts, parts.starts, parts.count * sizeof *parts.starts);
    for (uint32_t i = 0; i < shape->outline_count; i++) {
        form->outline[i] = (bw_vec3){shape->outline[i].x, 0, shape->outline[i].z};
    }
    for (uint32_t i = 0; i < parts.starts[parts.count]; i++) {
        bw_vec3 corner = shape->outline[cdt.edges[inside.edges[parts.corners[i]]].from];
        form->points[i] = (bwi_plan_point){corner.x, corner.z};
    }
    return BW_OK;
}

bwi_form *bwi_form_create(bwi_arena *scratch, const bw_shape *shape, bw_error *error) {
    if (check_shape(shape, error)) return NULL;
    bwi_form *form = NULL;
    if (shape->kind == BW_SHAPE_PRISM) {
        make_prism(scratch, shape, &form, error);
        bwi_arena_reset(scratch);
    } else if (form = make_convex(&scratch->allocator, shape), !form) {
        bwi_out_of_memory(error);
    }
    return form;
}

// The cosine and sine, from their series: those of libm differ between platforms. Right angles come out exact.
static bwi_plan_point direction_of(double degrees) {
    double quarters = floor(degrees / 90 + 0.5), rest = (degrees - 90 * quarters) * (3.14159265358979323846 / 180);
    bwi_plan_point direction = {1, 1};
    for (int n = 16; n > 0; n -= 2) {
        direction.x = 1 - direction.x * rest * rest / (n * (n - 1));
        direction.z = 1 - direction.z * rest * rest / (n * (n + 1));
    }
    direction.z *= rest;
    for (int turns = (int)(quarters - 4 * floor(quarters / 4)); turns > 0; turns--) {
        direction = (bwi_plan_point){-direction.z, direction.x};
    }
    return direction;
}

void bwi_place_form(const bwi_form *form, const bw_shape *shape, bwi_plan_point *points) {
    bwi_plan_point axis = direction_of(shape->angle);
    for (uint32_t i = 0; i < form->starts[form->part_count]; i++) {
        bwi_plan_point p = form->points[i];
        points[i] = (bwi_plan_point){shape->center.x + (p.x * axis.x - p.z * axis.z),
                                     shape->center.z + (p.x * axis.z + p.z * axis.x)};
    }
}
