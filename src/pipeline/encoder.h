/* Writes UTF-8 to an output in another encoding, so that redacted text keeps its input's bytes. */
#pragma once

#include <iconv.h>

#include "base/output.h"

typedef struct {
    Output *output;
    const char *encoding; /* Null to write the bytes as they are */
    iconv_t converter;
} Encoder;

/* Every successful open needs a close, which gives the outcome. */
Status encoder_open(Encoder *encoder, Output *output, const char *encoding);
Status encoder_write(Encoder *encoder, Slice text);
Status encoder_close(Encoder *encoder, Status status);
