/* The cells of tables on a terminal. */
#pragma once

#include "base/buffer.h"

/* How many places the text takes. */
size_t text_width(Slice text);

/* Users' text, on the left of at least `width` places. */
void table_add_text(Buffer *out, Slice text, size_t width);

/* To two decimals, on the right of `width` places. */
void table_add_percent(Buffer *out, double percentage, size_t width);

/* Spaces from `taken` places up to `width`. */
void table_pad(Buffer *out, size_t taken, size_t width);
