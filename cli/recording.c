#include "recording.h"

#include <errno.h>
#include <string.h>

static outcome refuse_file(const recording *r) {
    return REFUSE("%s: cannot be written: %s", r->path, strerror(errno));
}

outcome recording_open(recording *r, const char *path, const bw_mesh *mesh) {
    if (!path) return DONE;
    bw_error error;
    *r = (recording){.path = path, .recorder = bw_recorder_create(mesh, NULL, &error)};
    if (!r->recorder) return refuse_error(&error);
    r->file = fopen(path, "wb");
    return r->file ? DONE : refuse_file(r);
}

outcome recording_add_frame(recording *r, double time, bw_crowd *crowd) {
    if (!r->file) return DONE;
    bw_error error;
    const bw_buffer *frame = bw_recorder_end_frame(r->recorder, time, crowd, &error);
    if (!frame) return refuse_error(&error);
    return fwrite(frame->bytes, 1, frame->size, r->file) == frame->size && fflush(r->file) == 0 ? DONE : refuse_file(r);
}

void recording_close(recording *r) {
    if (r->file) (void)fclose(r->file);
    bw_recorder_destroy(r->recorder);
}
