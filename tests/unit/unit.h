/* cmocka, for a test that also sees the library's insides. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#undef fail /* cmocka has its own */
#include <cmocka.h>
