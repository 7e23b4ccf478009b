#include "text/print.h"

#include <math.h>

#include "base/unicode.h"

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

static bool is_control(int32_t point) {
    return point < 0x20 || (point >= 0x7F && point < 0xA0);
}

static void add_escape(Buffer *out, int32_t point) {
    static const char HEX[] = "0123456789abcdef";
    static const char LETTERS[0xA0] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (LETTERS[point])
        buffer_add(out, (char[]){'\\', LETTERS[point]}, 2);
    else
        buffer_add(out, (char[]){'\\', 'u', '0', '0', HEX[point >> 4], HEX[point & 15]}, 6);
}

/* Where the run of bytes from `at` that stand for themselves in JSON ends. */
static size_t skip_plain(Slice text, size_t at) {
    while (at < text.size && (uint8_t)(text.data[at] - ' ') < 0x7F - ' ' && text.data[at] != '"' &&
           text.data[at] != '\\')
        at++;
    return at;
}

void print_json_string(Buffer *out, Slice text) {
    size_t copied = 0;
    buffer_add_char(out, '"');
    for (size_t at = 0; (at = skip_plain(text, at)) < text.size;) {
        size_t start = at;
        int32_t point = unicode_next(text, &at);
        if (point >= 0xA0 && point != REPLACEMENT_CHARACTER)
            continue;
        buffer_add_slice(out, slice_between(text, copied, start));
        if (point == REPLACEMENT_CHARACTER)
            buffer_add_string(out, REPLACEMENT);
        else
            add_escape(out, point);
        copied = at;
    }
    if (copied < text.size)
        buffer_add_slice(out, slice_between(text, copied, text.size));
    buffer_add_char(out, '"');
}

void print_json_comma(Buffer *out) {
    if (out->size && out->data[out->size - 1] != '{' && out->data[out->size - 1] != '[')
        buffer_add_string(out, ", ");
}

void print_json_key(Buffer *out, const char *key) {
    print_json_comma(out);
    print_json_string(out, slice_of(key));
    buffer_add_string(out, ": ");
}

/* number / 10^decimals */
static void add_scaled(Buffer *out, uint64_t number, int decimals) {
    char digits[32];
    size_t start = sizeof digits;
    for (int place = 0; number || place <= decimals; place++, number /= 10) {
        if (place == decimals && place)
            digits[--start] = '.';
        digits[--start] = (char)('0' + number % 10);
    }
    buffer_add(out, digits + start, sizeof digits - start);
}

void print_integer(Buffer *out, uint64_t number) {
    add_scaled(out, number, 0);
}

void print_fixed(Buffer *out, double number, int decimals) {
    double scale = pow(10, decimals), product = fabs(number) * scale;
    double lost =
        fma(fabs(number), scale, -product); /* settles a tie that only rounding made, as printf does */
    double scaled =
        lost != 0 && product - floor(product) == 0.5 ? floor(product) + (lost > 0) : rint(product);
    if (!(scaled < 1e18)) {
        buffer_add_string(out, "null");
        return;
    }
    if (number < 0 && scaled > 0)
        buffer_add_char(out, '-');
    add_scaled(out, (uint64_t)scaled, decimals);
}

void print_confidence(Buffer *out, double probability) {
    uint64_t scaled = probability > 0 ? (uint64_t)(MIN(probability, 1) * 1e4 + 0.5) : 0;
    int decimals = 4;
    for (; decimals > 1 && scaled % 10 == 0; decimals--)
        scaled /= 10;
    add_scaled(out, scaled, decimals);
}

void print_for_terminal(Buffer *out, Slice text) {
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        int32_t point = unicode_next(text, &at);
        bool is_layout =
            point == '\t' || point == '\n' || (point == '\r' && at < text.size && text.data[at] == '\n');
        if (point == REPLACEMENT_CHARACTER || (is_control(point) && !is_layout))
            buffer_add_string(out, REPLACEMENT);
        else
            buffer_add_slice(out, slice_between(text, start, at));
    }
}

void print_escaped(Buffer *out, Slice text, const char *special, void (*escape)(Buffer *out, char byte)) {
    size_t copied = 0;
    for (size_t at = 0; at < text.size; at++) {
        if (!text.data[at] || !strchr(special, text.data[at]))
            continue;
        print_for_terminal(out, slice_between(text, copied, at));
        escape(out, text.data[at]);
        copied = at + 1;
    }
    print_for_terminal(out, slice_between(text, copied, text.size));
}
