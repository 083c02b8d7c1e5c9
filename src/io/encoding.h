// Turning text in any common encoding into UTF-8.
#ifndef BWI_ENCODING_H
#define BWI_ENCODING_H

#include "io/bytes.h"

// Gives the text without byte order marks or zero bytes, and with "\n" for line ends. Refuses what is not text.
bw_status bwi_decode_text(const bwi_input *input, const bw_buffer **text);

#endif
