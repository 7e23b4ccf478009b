#include "pipeline/encoder.h"

#include <errno.h>
#include <stdint.h>

Status encoder_open(Encoder *encoder, Output *output, const char *encoding) {
    *encoder = (Encoder){.output = output};
    if (!encoding || slice_is_caseless(slice_of(encoding), "utf-8"))
        return TAGLINE_OK;
    encoder->converter = iconv_open(encoding, "UTF-8");
    if ((intptr_t)encoder->converter == -1)
        return errno == ENOMEM
                   ? fail_memory()
                   : fail(TAGLINE_ERROR_USAGE,
                          "there is no encoding '%.60s'; give a name that `iconv -l` lists", encoding);
    encoder->encoding = encoding;
    return TAGLINE_OK;
}

/* With null for `from`, writes whatever ends the text in this encoding. */
static Status convert(Encoder *encoder, char **from, size_t left) {
    int fault;
    do {
        char room[16 << 10], *to = room;
        size_t free_size = sizeof room;
        fault = iconv(encoder->converter, from, &left, &to, &free_size) == (size_t)-1 ? errno : 0;
        TRY(output_write(encoder->output, (Slice){room, sizeof room - free_size}));
    } while (fault == E2BIG);
    if (fault)
        return fail(TAGLINE_ERROR_DATA, "a label cannot be written in %.60s; convert the input to UTF-8",
                    encoder->encoding);
    return TAGLINE_OK;
}

Status encoder_write(Encoder *encoder, Slice text) {
    char *from = (char *)text.data; /* iconv() only reads it */
    return encoder->encoding ? convert(encoder, &from, text.size) : output_write(encoder->output, text);
}

Status encoder_close(Encoder *encoder, Status status) {
    if (!encoder->encoding)
        return status;
    if (status == TAGLINE_OK)
        status = convert(encoder, nullptr, 0);
    iconv_close(encoder->converter);
    return status;
}
