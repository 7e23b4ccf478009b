#include "base/error.h"

const char *tagline_version() {
    return TAGLINE_VERSION;
}

const char *tagline_error() {
    return error_message();
}

int tagline_error_number() {
    return error_number();
}
