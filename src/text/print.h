/* Appends JSON values and terminal text, quickly and whatever the locale. An invalid byte becomes U+FFFD. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* With its quotes. DEL and the C1 controls are escaped too, so that JSON is safe on a terminal. */
void print_json_string(Buffer *out, Slice text);

/* `"key": `, after `, ` unless the buffer ends with an opening brace. */
void print_json_key(Buffer *out, const char *key);

/* `, `, unless the buffer ends with an opening bracket or brace. */
void print_json_comma(Buffer *out);

void print_integer(Buffer *out, uint64_t number);

/* Rounded to exactly `decimals` places, at most 9. `null` if it is not finite or has more than 18 digits. */
void print_fixed(Buffer *out, double number, int decimals);

/* A probability to four places, without trailing zeros: 0.998, 1.0. */
void print_confidence(Buffer *out, double probability);

/* Control codes become U+FFFD, except for tabs, and line ends that are LF or CRLF. */
void print_for_terminal(Buffer *out, Slice text);

/* As print_for_terminal(), but each of the ASCII bytes in `special` goes through `escape`. */
void print_escaped(Buffer *out, Slice text, const char *special, void (*escape)(Buffer *out, char byte));
