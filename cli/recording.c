#include "recording.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static outcome refuse_file(const recording *r) {
    return REFUSE("%s: cannot be written: %s", r->path, strerror(errno));
}

outcome recording_open(recording *r, const char *path, const bw_mesh *mesh) {
    if (!path) return DONE;
    bw_error error;
    *r = (recording){.path = path, .recorder = bw_recorder_create(mesh, NULL, &error)};
    if (!r->recorder) return refuse_error(&error);
    struct stat old;
    if (!stat(path, &old) && S_ISREG(old.st_mode)) {
        r->replacement = bw_output_create(path, NULL, &error);
        return r->replacement ? DONE : refuse_error(&error);
    }
    r->file = fopen(path, "wb");
    return r->file ? DONE : refuse_file(r);
}

static outcome replace_old_file(recording *r, const bw_buffer *frame) {
    bw_error error;
    bw_output_write(r->replacement, frame->bytes, frame->size);
    if (bw_output_commit(r->replacement, &error)) return refuse_error(&error);
    r->file = fopen(r->path, "ab");
    return r->file ? DONE : refuse_file(r);
}

outcome recording_add_frame(recording *r, double time, bw_crowd *crowd) {
    if (!r->recorder) return DONE;
    bw_error error;
    const bw_buffer *frame = bw_recorder_end_frame(r->recorder, time, crowd, &error);
    if (!frame) return refuse_error(&error);
    if (!r->file) return replace_old_file(r, frame);
    return fwrite(frame->bytes, 1, frame->size, r->file) == frame->size && fflush(r->file) == 0 ? DONE : refuse_file(r);
}

void recording_close(recording *r) {
    if (r->file) (void)fclose(r->file);
    bw_output_destroy(r->replacement);
    bw_recorder_destroy(r->recorder);
}
