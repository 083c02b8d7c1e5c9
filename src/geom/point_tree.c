#include "geom/point_tree.h"

enum {
    LEAF_SIZE = 8,
    MOST_LEVELS = 32,
};

typedef struct node {
    uint32_t number, begin, end;
} node;

static int32_t coordinate(bwi_tree_point point, bool along_x) {
    return along_x ? point.at.x : point.at.z;
}

// Puts the smaller points before `middle` (Hoare's selection, with scrambled pivots so that no order is slow).
static void split_at(bwi_tree_point *points, int64_t low, int64_t middle, int64_t high, bool along_x) {
    while (low < high) {
        uint64_t pick = bwi_mix((uint64_t)(low << 32 | high)) % (uint64_t)(high - low + 1);
        int32_t pivot = coordinate(points[low + (int64_t)pick], along_x);
        int64_t i = low, j = high;
        while (i <= j) {
            while (coordinate(points[i], along_x) < pivot) i++;
            while (coordinate(points[j], along_x) > pivot) j--;
            if (i > j) break;
            bwi_tree_point swapped = points[i];
            points[i++] = points[j];
            points[j--] = swapped;
        }
        if (j < middle) low = i;
        if (middle < i) high = j;
    }
}

static uint32_t middle_of(node n) {
    return n.begin + (n.end - n.begin) / 2;
}

static void push_halves(node *stack, uint32_t *depth, node n) {
    stack[(*depth)++] = (node){2 * n.number + 1, middle_of(n), n.end};
    stack[(*depth)++] = (node){2 * n.number, n.begin, middle_of(n)};
}

bool bwi_point_tree_build(bwi_arena *arena, bwi_tree_point *points, uint32_t count, bwi_point_tree *tree) {
    *tree = (bwi_point_tree){points, count, BWI_TAKE(arena, bwi_box, 4 * (size_t)(count / LEAF_SIZE + 1))};
    if (!tree->boxes) return false;
    node stack[MOST_LEVELS] = {{1, 0, count}};
    for (uint32_t depth = 1; depth > 0;) {
        node n = stack[--depth];
        bwi_box box = bwi_empty_box();
        for (uint32_t i = n.begin; i < n.end; i++) bwi_box_add(&box, points[i].at);
        tree->boxes[n.number] = box;
        if (n.end - n.begin <= LEAF_SIZE) continue;
        split_at(points, n.begin, middle_of(n), n.end - 1, box.high.x - box.low.x > box.high.z - box.low.z);
        push_halves(stack, &depth, n);
    }
    return true;
}

// Whether some point of the box has a value of dot(direction, point - origin) from `least` to `most`.
static bool box_reaches(bwi_box box, bwi_point origin, bwi_point direction, int64_t least, int64_t most) {
    bwi_point low = bwi_minus(box.low, origin), high = bwi_minus(box.high, origin);
    bwi_point nearest = {direction.x > 0 ? low.x : high.x, direction.z > 0 ? low.z : high.z};
    bwi_point furthest = {direction.x > 0 ? high.x : low.x, direction.z > 0 ? high.z : low.z};
    return bwi_dot(direction, nearest) <= most && bwi_dot(direction, furthest) >= least;
}

bool bwi_points_along(const bwi_point_tree *tree, bwi_point a, bwi_point b, double reach, bwi_point_visitor *visit,
                      void *context) {
    bwi_point along = bwi_minus(b, a), sideways = {-along.z, along.x};
    int64_t width = (int64_t)(reach * bwi_distance(a, b)), length = bwi_dot(along, along) - 1;
    node stack[MOST_LEVELS] = {{1, 0, tree->count}};
    for (uint32_t depth = tree->count > 0; depth > 0;) {
        node n = stack[--depth];
        bwi_box box = tree->boxes[n.number];
        if (!box_reaches(box, a, along, 1, length) || !box_reaches(box, a, sideways, -width, width)) continue;
        if (n.end - n.begin > LEAF_SIZE) {
            push_halves(stack, &depth, n);
            continue;
        }
        for (uint32_t i = n.begin; i < n.end; i++) {
            bwi_point offset = bwi_minus(tree->points[i].at, a);
            int64_t ahead = bwi_dot(along, offset), aside = bwi_dot(sideways, offset);
            if (ahead < 1 || ahead > length || aside < -width || aside > width) continue;
            if (!visit(context, tree->points[i])) return false;
        }
    }
    return true;
}
