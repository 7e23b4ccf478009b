#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/unicode.h"

static thread_local char message[MESSAGE_CAPACITY];
static thread_local int system_number;

void error_set(const char *path, size_t line, const char *format, ...) {
    char cause[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (path && line)
        snprintf(message, sizeof message, "%.400s:%zu: %.600s", path, line, cause);
    else if (path)
        snprintf(message, sizeof message, "%.400s: %.600s", path, cause);
    else
        memcpy(message, cause, strlen(cause) + 1);
    unicode_make_printable(message);
    system_number = 0;
}

void error_set_system(const char *path, const char *action, int number) {
    error_set(path, 0, "cannot %s: %s", action, strerror(number));
    system_number = number;
}

const char *error_message() {
    return message;
}

int error_number() {
    return system_number;
}

void error_save(SavedError *saved, Status status) {
    saved->status = status;
    saved->number = system_number;
    memcpy(saved->message, message, sizeof message);
}

Status error_restore(const SavedError *saved) {
    if (saved->status != TAGLINE_OK) {
        memcpy(message, saved->message, sizeof message);
        system_number = saved->number;
    }
    return saved->status;
}
