// The bytes of a recording. docs/formats.md has the layout.
#ifndef BWI_FRAME_H
#define BWI_FRAME_H

#include "base/arena.h"
#include "io/transfer.h"

#include <byway/record.h>

#define BWI_RECORDING_MAGIC "\211BYREC\r\n"
#define BWI_RECORDING_VERSION 1

enum {
    BWI_MAGIC_SIZE = 8,
    BWI_RECORDING_HEADER_SIZE = BWI_MAGIC_SIZE + 4,
    // A frame's size and the complement of that, so that a damaged one is not taken for a frame that is still arriving.
    BWI_FRAME_PREFIX_SIZE = 2 * 8,
};

#define BWI_TIME_TAG BWI_TAG('T', 'I', 'M', 'E')
#define BWI_LEVEL_TAG BWI_TAG('L', 'E', 'V', 'L')
#define BWI_EDITS_TAG BWI_TAG('E', 'D', 'I', 'T')
#define BWI_AGENTS_TAG BWI_TAG('A', 'G', 'N', 'T')
#define BWI_QUERIES_TAG BWI_TAG('Q', 'U', 'R', 'Y')

// Moves the parts of a frame to bytes or from them. What is read goes into `arena`, but texts stay in the bytes.
typedef struct bwi_frame_file {
    bwi_transfer file;
    bwi_arena *arena;
    bw_vec3 origin;
    bool is_unsound;
} bwi_frame_file;

void bwi_move_time(bwi_frame_file *f, double *time);
void bwi_move_query(bwi_frame_file *f, bw_recorded_query *query);
void bwi_move_agent(bwi_frame_file *f, bw_recorded_agent *agent);

static inline bool bwi_has_failed(const bwi_frame_file *f) {
    return f->file.ran_out || f->is_unsound || (f->arena && f->arena->failed);
}

#endif
