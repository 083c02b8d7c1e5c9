// Stands in for all that a crowd calls of src/crowd/mang, so that the smaller WebAssembly module links none of it.
#include "crowd/mang/round.h"

#if defined(BWI_NO_MANG)
bw_status bwi_read_mang_profile(bwi_profile *profile, const bw_request_table *table, bw_error *error) {
    (void)profile, (void)table, (void)error;
    return BW_OK;
}

bool bwi_mang_round(bw_crowd *crowd) {
    (void)crowd;
    return true;
}

void bw_mang_destroy(bw_mang *mang) {
    (void)mang;
}
#endif
