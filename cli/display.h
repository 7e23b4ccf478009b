/* What standard error shows: notes, warnings, a row for each epoch and, on a terminal, a progress bar. */
#pragma once

#include "tagline.h"

typedef struct {
    bool quiet, has_bar, has_colour;
    bool bar_is_shown, heading_is_shown;
    double next_draw; /* on the monotonic clock */
} Display;

/* A bar is drawn only if it is wanted and standard error is a terminal. */
Display display_new(bool quiet, bool wants_bar);

void display_event(Display *display, const tagline_event *event);
void display_error(Display *display, const char *message);
void display_erase_bar(Display *display);
