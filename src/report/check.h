/* The report of `check`. */
#pragma once

#include "text/audit.h"

Status check_print(const Audit *audit, Buffer *out);
Status check_print_json(const Audit *audit, Buffer *out);
