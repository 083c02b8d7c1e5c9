#include "level.h"

#include "input_limits.h"
#include "level_guard.h"
#include "level_import.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOO_LARGE "the level does not fit in memory"

typedef struct affine {
    double rows[3][4];
} affine;

typedef struct level {
    bw_geometry view; // its counts say how much of the arrays is used
    bw_vec3 *vertices;
    uint32_t *indices, *sizes, *tags;
    size_t vertex_room, index_room, size_room, tag_room;
    bw_tag_names names;
    uint32_t tag; // of the faces that are added next
} level;

typedef struct placed_node {
    const struct aiNode *node;
    affine parent;
    uint32_t parent_tag;
} placed_node;

// Gives the old block, and leaves `room` too small, if it cannot grow.
static void *grow(void *items, size_t *room, size_t wanted, size_t item_size) {
    if (wanted <= *room || wanted > MOST_ITEMS) return items;
    size_t larger = wanted > 2 * *room ? wanted : 2 * *room;
    void *grown = realloc(items, larger * item_size);
    if (grown) *room = larger;
    return grown ? grown : items;
}

static bool add_vertex(level *l, const affine *place, bw_vec3 v) {
    size_t count = l->view.vertex_count;
    l->vertices = grow(l->vertices, &l->vertex_room, count + 1, sizeof *l->vertices);
    if (count >= l->vertex_room) return false;
    double placed[3];
    for (int i = 0; i < 3; i++) {
        const double *row = place->rows[i];
        placed[i] = row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3];
    }
    l->vertices[l->view.vertex_count++] = (bw_vec3){placed[0], placed[1], placed[2]};
    return true;
}

static bool add_face(level *l, size_t first_vertex, const uint32_t *corners, uint32_t size, bool is_mirrored) {
    size_t index_count = l->view.index_count + size, face_count = l->view.face_count + 1;
    l->indices = grow(l->indices, &l->index_room, index_count, sizeof *l->indices);
    l->sizes = grow(l->sizes, &l->size_room, face_count, sizeof *l->sizes);
    l->tags = grow(l->tags, &l->tag_room, face_count, sizeof *l->tags);
    if (index_count > l->index_room || face_count > l->size_room || face_count > l->tag_room) return false;
    for (uint32_t i = 0; i < size; i++) {
        l->indices[l->view.index_count++] = (uint32_t)first_vertex + corners[is_mirrored ? (size - i) % size : i];
    }
    l->tags[l->view.face_count] = l->tag;
    l->sizes[l->view.face_count++] = size;
    return true;
}

static bool add_own_format(level *l, const char *path, const affine *place, bw_error *error) {
    bw_load_def def = bw_default_load_def();
    def.tag_names = l->names;
    bw_geometry *part = bw_geometry_load(path, &def, error);
    if (!part) return false;
    size_t first = l->view.vertex_count;
    const bw_vec3 *vertices = part->vertices;
    const uint32_t *corners = part->indices;
    bool fits = true;
    for (size_t i = 0; i < part->vertex_count && fits; i++) fits = add_vertex(l, place, vertices[i]);
    for (size_t i = 0; i < part->face_count && fits; corners += part->face_sizes[i++]) {
        l->tag = part->face_tags ? part->face_tags[i] : 0;
        fits = add_face(l, first, corners, part->face_sizes[i], false);
    }
    bw_geometry_destroy(part);
    return fits || refuse_level(error, path, TOO_LARGE, "");
}

static affine compose(const affine *parent, const struct aiMatrix4x4 *m) {
    const double child[4][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}, {0, 0, 0, 1}};
    affine product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 4; k++) product.rows[row][column] += parent->rows[row][k] * child[k][column];
        }
    }
    return product;
}

static bool is_mirror(const affine *place) {
    const double *a = place->rows[0], *b = place->rows[1], *c = place->rows[2];
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
    return determinant < 0;
}

// Gives what is wrong, or NULL. So does the next.
static const char *add_instance(level *l, const struct aiMesh *mesh, const affine *place) {
    if (!mesh->mVertices || !mesh->mFaces) return NULL;
    size_t first = l->view.vertex_count;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D v = mesh->mVertices[i];
        if (!add_vertex(l, place, (bw_vec3){v.x, v.y, v.z})) return TOO_LARGE;
        bw_vec3 placed = l->vertices[first + i];
        if (!isfinite(placed.x + placed.y + placed.z)) return "a vertex or a node's transform is not a finite number";
    }
    bool is_mirrored = is_mirror(place);
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (!face->mNumIndices) return "a face has no corners, so the file seems to be cut short";
        if (face->mNumIndices < 3) continue;
        for (unsigned i = 0; i < face->mNumIndices; i++) {
            if (face->mIndices[i] >= mesh->mNumVertices) return "a face uses a vertex that is not there";
        }
        if (!add_face(l, first, face->mIndices, face->mNumIndices, is_mirrored)) return TOO_LARGE;
    }
    return NULL;
}

static uint32_t tag_by_name(const level *l, const struct aiString *name, uint32_t otherwise) {
    uint32_t tag = 0;
    return l->names.find && name->length && l->names.find(l->names.user, name->data, &tag) ? tag : otherwise;
}

// The material decides before the mesh's own name, and that before the nodes that it is in.
static uint32_t tag_of_mesh(const level *l, const struct aiScene *scene, const struct aiMesh *mesh, uint32_t of_node) {
    uint32_t tag = tag_by_name(l, &mesh->mName, of_node);
    struct aiString name;
    if (mesh->mMaterialIndex >= scene->mNumMaterials) return tag;
    if (aiGetMaterialString(scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name)) return tag;
    return tag_by_name(l, &name, tag);
}

// Instances can make a small file ask for any number of vertices or faces, so they are counted before any is made.
static double count_items(const struct aiScene *scene, const struct aiNode *node, int depth) {
    double count = depth > MOST_NESTING + 1 ? INFINITY : 0; // Assimp may add a root
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = node->mMeshes[i] < scene->mNumMeshes ? scene->mMeshes[node->mMeshes[i]] : NULL;
        if (mesh) count += fmax(mesh->mNumVertices, 3.0 * mesh->mNumFaces);
    }
    for (unsigned i = 0; i < node->mNumChildren && count <= MOST_ITEMS; i++)
        count += count_items(scene, node->mChildren[i], depth + 1);
    return count;
}

static const char *add_nodes(level *l, const struct aiScene *scene, const affine *root) {
    placed_node *waiting = NULL, next = {scene->mRootNode, *root, 0};
    size_t count = 0, room = 0;
    const char *fault = NULL;
    while (next.node && !fault) {
        const struct aiNode *node = next.node;
        affine place = compose(&next.parent, &node->mTransformation);
        uint32_t tag = tag_by_name(l, &node->mName, next.parent_tag);
        for (unsigned i = 0; i < node->mNumMeshes && !fault; i++) {
            const struct aiMesh *mesh = node->mMeshes[i] < scene->mNumMeshes ? scene->mMeshes[node->mMeshes[i]] : NULL;
            if (!mesh) continue;
            l->tag = tag_of_mesh(l, scene, mesh, tag);
            fault = add_instance(l, mesh, &place);
        }
        waiting = grow(waiting, &room, count + node->mNumChildren, sizeof *waiting);
        if (count + node->mNumChildren > room) fault = TOO_LARGE;
        for (unsigned i = node->mNumChildren; i-- > 0 && !fault;) {
            waiting[count++] = (placed_node){node->mChildren[i], place, tag};
        }
        next = count ? waiting[--count] : (placed_node){0};
    }
    free(waiting);
    return fault;
}

static bool add_foreign_format(level *l, const char *path, const affine *place, bw_error *error) {
    const struct aiScene *scene = import_scene(path, error);
    if (!scene) return false;
    size_t faces_before = l->view.face_count;
    double count = scene->mRootNode ? count_items(scene, scene->mRootNode, 1) : 0;
    char excess[80];
    (void)snprintf(excess, sizeof excess,
                   isinf(count) ? "it is nested over %d levels deep" : "its instances have over %d vertices or indices",
                   isinf(count) ? MOST_NESTING : MOST_ITEMS);
    const char *fault = count > MOST_ITEMS ? excess : add_nodes(l, scene, place);
    begin_guard(path);
    aiReleaseImport(scene);
    end_guard();
    if (!fault && l->view.face_count == faces_before) fault = "it has no faces";
    return !fault || refuse_level(error, path, fault, "");
}

const bw_geometry *level_load(const char *const *paths, size_t count, level_placement placement,
                              const bw_tag_names *names, bw_error *error) {
    double s = placement.scale;
    affine place = placement.z_up ? (affine){{{s, 0, 0, 0}, {0, 0, s, 0}, {0, -s, 0, 0}}}
                                  : (affine){{{s, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}};
    level *l = calloc(1, sizeof *l);
    bool loaded = l || refuse_level(error, "the level", "out of memory", "");
    if (l && names) l->names = *names;
    for (size_t i = 0; i < count && loaded; i++) {
        loaded = (bw_format_of(paths[i]) ? add_own_format : add_foreign_format)(l, paths[i], &place, error);
    }
    if (!loaded) {
        level_destroy((const bw_geometry *)l);
        return NULL;
    }
    l->view.vertices = l->vertices;
    l->view.indices = l->indices;
    l->view.face_sizes = l->sizes;
    l->view.face_tags = l->names.find ? l->tags : NULL;
    return &l->view;
}

void level_destroy(const bw_geometry *geometry) {
    level *l = (level *)geometry;
    if (!l) return;
    free(l->vertices);
    free(l->indices);
    free(l->sizes);
    free(l->tags);
    free(l);
}
