/* jansson's parser, made to tell of every failed allocation. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/slice.h"

/* Fails only for want of memory. For bad syntax, `value` is null, and `error` says why. */
Status json_load_slice(Slice text, size_t flags, json_t **value, json_error_t *error);
