#include "report/table.h"

#include "base/unicode.h"
#include "text/print.h"

size_t text_width(Slice text) {
    size_t width = 0;
    for (size_t at = 0; at < text.size;)
        width += (size_t)utf8proc_charwidth(unicode_next(text, &at));
    return width;
}

void table_pad(Buffer *out, size_t taken, size_t width) {
    for (; taken < width; taken++)
        buffer_add_char(out, ' ');
}

void table_add_text(Buffer *out, Slice text, size_t width) {
    print_for_terminal(out, text);
    table_pad(out, text_width(text), width);
}

void table_add_percent(Buffer *out, double percentage, size_t width) {
    Buffer digits = {};
    print_fixed(&digits, percentage, 2);
    table_pad(out, digits.size, width);
    buffer_add_slice(out, buffer_slice(&digits));
    out->failed |= digits.failed;
    buffer_free(&digits);
}
