#include "text/tokeniser/sentences.h"

#include "base/unicode.h"

/* Prose is wrapped at a width between these. */
enum { NARROWEST_WRAP = 50, WIDEST_WRAP = 132 };

/* Few single sentences have this many characters. */
enum { SHORTEST_DOCUMENT = 300 };

bool sentence_end_is_closer(const SentenceEnd *state, const Atom *first) {
    if (first->kind != ATOM_SYMBOL)
        return false;
    if (first->point == '"')
        return state->is_in_quote || !first->after_space;
    utf8proc_category_t category = utf8proc_category(first->point);
    /* “ closes in German. After an ideographic stop it opens, though no space comes between. */
    bool is_wide_stop = utf8proc_charwidth(state->stop.left.point) == 2;
    bool is_either_way = first->point == '\'' || (category == UTF8PROC_CATEGORY_PI && !is_wide_stop);
    return category == UTF8PROC_CATEGORY_PE || category == UTF8PROC_CATEGORY_PF || may_end_sentence(first) ||
           (is_either_way && !first->after_space);
}

void sentence_end_pass(SentenceEnd *state, const Atom *before, const Atom *last) {
    if (last->kind != ATOM_SYMBOL) {
        state->is_at_stop = false;
    } else if (may_end_sentence(last)) {
        state->is_at_stop = true;
        state->stop = (Boundary){.before = before ? *before : *last, .left = *last, .is_continued = before};
    } else {
        state->is_at_stop = state->is_at_stop && sentence_end_is_closer(state, last);
        state->is_in_quote ^= last->point == '"';
    }
}

bool text_is_flattened(Slice text) {
    return text.size >= SHORTEST_DOCUMENT && !slice_has(text, '\n') && !slice_has(text, '\r') &&
           text_length(text) >= SHORTEST_DOCUMENT;
}

static size_t longest_line(Slice text) {
    size_t width = 0;
    for (size_t start = 0, end = 0; start < text.size && width <= WIDEST_WRAP; start = ++end) {
        while (end < text.size && !is_line_end(text.data[end]))
            end++;
        size_t length = text_length(slice_between(text, start, end));
        width = MAX(width, length);
    }
    return width;
}

bool layout_breaks(Layout *layout, const Atom *last, const Atom *next) {
    const char *line_start = layout->line_start ? layout->line_start : layout->text.data;
    size_t line_ends = 0;
    for (const char *space = atom_end(last); space < next->text.data; space++)
        if (is_line_end(*space)) {
            line_ends += *space == '\r' || space[-1] != '\r';
            layout->line_start = space + 1;
        }
    if (line_ends != 1)
        return line_ends > 1;
    if (next->casing == CASE_LOWER || last->point == ',')
        return false;
    if (!layout->width)
        layout->width = longest_line(layout->text);
    /* A wrapped line is nearly as long as the longest, with the word that did not fit. */
    size_t length =
        text_length((Slice){line_start, (size_t)(atom_end(last) - line_start)}) + 1 + next->length;
    bool is_full = layout->width <= WIDEST_WRAP && 5 * length >= 4 * layout->width;
    return !is_full || (layout->width < NARROWEST_WRAP && last->casing != CASE_LOWER);
}
