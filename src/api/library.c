#include "base/error.h"

const char *tagline_version(void) {
    return TAGLINE_VERSION;
}

const char *tagline_error(void) {
    return error_message();
}

int tagline_error_number(void) {
    return error_number();
}
