#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Puts this thread in the C locale, and returns what leave_c_locale() needs. */
static locale_t enter_c_locale() {
    return uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
}

static void leave_c_locale(locale_t before) {
    freelocale(uselocale(before));
}

bool number_parse(Slice text, double *number) {
    char copy[64] = "", *end;
    if (text.size == 0 || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.size);
    locale_t before = enter_c_locale();
    *number = strtod(copy, &end);
    leave_c_locale(before);
    return end == copy + text.size && isfinite(*number);
}

void number_add_shortest(Buffer *out, float number) {
    char text[32];
    if (fabsf(number) < 1e6f && number == truncf(number)) {
        buffer_add(out, text, (size_t)snprintf(text, sizeof text, "%d", (int)number));
        return;
    }
    locale_t before = enter_c_locale();
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)number);
        if ((float)strtod(text, nullptr) == number)
            break;
    }
    leave_c_locale(before);
    buffer_add_string(out, text);
}

bool number_parse_whole(Slice text, int *number) {
    if (text.size == 0 || text.size > 9)
        return false;
    int value = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] < '0' || text.data[i] > '9')
            return false;
        value = 10 * value + (text.data[i] - '0');
    }
    *number = value;
    return true;
}
