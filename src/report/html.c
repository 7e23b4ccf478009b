#include "report/html.h"

#include "base/unicode.h"
#include "text/print.h"

enum { LONGEST_TEXT = 400, LONGEST_LABEL = 60 };

static void add_entity(Buffer *out, char byte) {
    buffer_printf(out, "&#%d;", byte);
}

static void add_escaped(Buffer *out, Slice text) {
    print_escaped(out, text, "<>&\"'", add_entity);
}

static size_t character_start(Slice text, size_t at) {
    for (int back = 0; back < 3 && unicode_is_continuation(text.data[at]); back++)
        at--;
    return at;
}

static void add_shortened(Buffer *out, Slice text, size_t limit) {
    if (text.size > limit) {
        add_escaped(out, slice_between(text, 0, character_start(text, limit / 2)));
        buffer_add_string(out, " … ");
        text = slice_between(text, character_start(text, text.size - limit / 2), text.size);
    }
    add_escaped(out, text);
}

void html_add_text(Buffer *out, Slice text) {
    add_shortened(out, text, LONGEST_TEXT);
}

void html_add_bare_label(Buffer *out, Slice label) {
    add_shortened(out, label.size ? label : slice_of("span"), LONGEST_LABEL);
}

void html_add_label(Buffer *out, Slice label) {
    buffer_add_string(out, "<bdi>");
    html_add_bare_label(out, label);
    buffer_add_string(out, "</bdi>");
}
