/* Numbers as text, with a decimal point whatever locale the host program has set. */
#pragma once

#include "base/buffer.h"

/* Whether all of `text` is a finite number. */
bool number_parse(Slice text, double *number);

/* Whether all of `text` is one to nine digits. */
bool number_parse_whole(Slice text, int *number);

/* Appends the fewest digits that read back as the same float. */
void number_add_shortest(Buffer *out, float number);
