#include "base/listener.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/unicode.h"

static bool deliver(const Listener *listener, tagline_event event) {
    return !listener->call || listener->call(&event, listener->context);
}

[[gnu::format(printf, 3, 0)]] static void say(const Listener *listener, tagline_event_kind kind,
                                              const char *format, va_list arguments) {
    char message[MESSAGE_CAPACITY];
    vsnprintf(message, sizeof message, format, arguments);
    unicode_make_printable(message);
    deliver(listener, (tagline_event){.kind = kind, .message = message});
}

void listener_note(const Listener *listener, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(listener, TAGLINE_EVENT_NOTE, format, arguments);
    va_end(arguments);
}

void listener_warn(const Listener *listener, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(listener, TAGLINE_EVENT_WARNING, format, arguments);
    va_end(arguments);
}

void listener_epoch(const Listener *listener, const tagline_epoch *epoch) {
    deliver(listener, (tagline_event){.kind = TAGLINE_EVENT_EPOCH, .message = "", .epoch = *epoch});
}

Status listener_progress(const Listener *listener, const char *stage, double fraction, double seconds_left) {
    tagline_event event = {
        .kind = TAGLINE_EVENT_PROGRESS, .message = stage, .fraction = fraction, .seconds_left = seconds_left};
    return deliver(listener, event) ? TAGLINE_OK : fail(TAGLINE_STOPPED, "stopped");
}

double clock_seconds() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
