/* The library's only voice: events for the caller's callback. */
#pragma once

#include "base/error.h"

/* A zeroed Listener hears nothing. */
typedef struct {
    tagline_listener call;
    void *context;
} Listener;

PRINTF_LIKE(2) void listener_note(const Listener *listener, const char *format, ...);
PRINTF_LIKE(2) void listener_warn(const Listener *listener, const char *format, ...);
void listener_epoch(const Listener *listener, const tagline_epoch *epoch);

/* TAGLINE_STOPPED if the caller wants to stop. Long work calls this several times a second. */
Status listener_progress(const Listener *listener, const char *stage, double fraction, double seconds_left);

/* Seconds on a clock that never goes back. */
double clock_seconds();
