#include "level_import.h"

#include "level_checks.h"
#include "level_growth.h"
#include "level_guard.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <byway/io.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GLB_TEXT_AT 20

// The level's own file. Those that it refers to are read as they are.
typedef struct source {
    const char *path;
    const bw_buffer *text; // decoded; NULL if it is binary
} source;

static FILE *open_stream(const source *s, const char *path) {
    bool is_decoded = s->text && s->text->size && !strcmp(path, s->path);
    return is_decoded ? fmemopen((void *)s->text->bytes, s->text->size, "r") : fopen(path, "rb");
}

static FILE *stream_of(struct aiFile *file) {
    return (FILE *)(void *)file->UserData;
}

static size_t read_stream(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, stream_of(file));
}

static size_t tell_stream(struct aiFile *file) {
    return (size_t)ftell(stream_of(file));
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) ? aiReturn_FAILURE : aiReturn_SUCCESS;
}

static size_t measure_stream(struct aiFile *file) {
    size_t place = tell_stream(file);
    long size = seek_stream(file, 0, aiOrigin_END) ? 0 : ftell(stream_of(file));
    return seek_stream(file, place, aiOrigin_SET) || size < 0 ? 0 : (size_t)size;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *path, const char *mode) {
    FILE *stream = mode[0] == 'r' ? open_stream((const source *)(void *)files->UserData, path) : NULL;
    if (!stream) return NULL;
    struct aiFile *file = malloc(sizeof *file);
    if (!file) {
        (void)fclose(stream);
        return NULL;
    }
    *file = (struct aiFile){.ReadProc = read_stream,
                            .TellProc = tell_stream,
                            .FileSizeProc = measure_stream,
                            .SeekProc = seek_stream,
                            .UserData = (aiUserData)stream};
    return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    (void)fclose(stream_of(file));
    free(file);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

static bool may_be_text(const char *path) {
    return has_extension(path, ".gltf") || has_extension(path, ".fbx") || has_extension(path, ".stl") ||
           has_extension(path, ".ply") || has_extension(path, ".dae");
}

static bool grows_too_much(const source *s, FILE *stream, growth_fault *fault) {
    if (has_extension(s->path, ".glb"))
        return !fseek(stream, GLB_TEXT_AT, SEEK_SET) && gltf_grows_too_much(stream, fault);
    if (has_extension(s->path, ".gltf")) return gltf_grows_too_much(stream, fault);
    if (has_extension(s->path, ".dae")) return xml_nests_too_deeply(stream, fault);
    return has_extension(s->path, ".fbx") && s->text && braces_nest_too_deeply(stream, fault);
}

static bool check_source(const source *s, bw_error *error) {
    FILE *stream = open_stream(s, s->path);
    if (!stream || (getc(stream) == EOF && ferror(stream))) {
        refuse_level(error, s->path, "cannot be read: ", strerror(errno));
        if (stream) (void)fclose(stream);
        return false;
    }
    const char *fault = feof(stream) ? "it is empty" : NULL;
    rewind(stream);
    if (!fault && has_extension(s->path, ".ply")) fault = ply_fault(stream);
    if (!fault && has_extension(s->path, ".stl") && s->text) fault = stl_text_fault(s->text->bytes);
    growth_fault growth;
    if (!fault && grows_too_much(s, stream, &growth)) fault = growth.text;
    (void)fclose(stream);
    return !fault || refuse_level(error, s->path, fault, "");
}

static double stated_number(const struct aiScene *scene, const char *key, double otherwise) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, key) != 0) continue;
        const void *value = data->mValues[i].mData;
        if (data->mValues[i].mType == AI_INT32) return *(const int32_t *)value;
        if (data->mValues[i].mType == AI_FLOAT) return *(const float *)value;
        if (data->mValues[i].mType == AI_DOUBLE) return *(const double *)value;
    }
    return otherwise;
}

// Turns an FBX scene to Y up and metres. Only some versions of Assimp do, in the root's transform, so that is replaced.
static bool apply_fbx_settings(const struct aiScene *scene) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double metres = stated_number(scene, "UnitScaleFactor", 1) / 100;
    ai_real rows[4][4] = {[3][3] = 1};
    unsigned used = 0;
    for (int row = 0; row < 3; row++) {
        double axis = stated_number(scene, keys[row][0], row);
        if (axis != 0 && axis != 1 && axis != 2) return false;
        rows[row][(int)axis] = (ai_real)(stated_number(scene, keys[row][1], 1) < 0 ? -metres : metres);
        used |= 1U << (int)axis;
    }
    if (scene->mRootNode) memcpy(&scene->mRootNode->mTransformation, rows, sizeof rows);
    return used == 7 && metres > 0;
}

const struct aiScene *import_scene(const char *path, bw_error *error) {
    source s = {path, may_be_text(path) ? bw_text_load(path, NULL, NULL) : NULL};
    const struct aiScene *scene = NULL;
    if (check_source(&s, error)) {
        struct aiFileIO files = {open_file, close_file, (aiUserData)&s};
        begin_guard(path);
        // No post-processing: the baker triangulates, and merging vertices or nodes would only lose precision.
        scene = aiImportFileEx(path, 0, &files);
        end_guard();
        if (!scene) refuse_level(error, path, "cannot be read as a level: ", aiGetErrorString());
    }
    bw_buffer_destroy(s.text);
    if (!scene || !has_extension(path, ".fbx") || apply_fbx_settings(scene)) return scene;
    aiReleaseImport(scene);
    refuse_level(error, path, "its GlobalSettings need three different axes and a unit above 0", "");
    return NULL;
}
