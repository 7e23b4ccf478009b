/* The text itself, with its spans taken out or picked out. */
#include "pipeline/writer.h"
#include "text/print.h"

/* Redacted */

/* All of a record's text but its white space is in its tokens, so nothing untagged is written. */
static void add_redacted(const Writer *writer, const Result *result, Buffer *out) {
    SpanWalk walk = {.result = result, .tags = writer->tags, .unit = OFFSETS_BYTES};
    size_t written = 0;
    for (FoundSpan span; span_walk_next(&walk, &span); written = span.end) {
        buffer_add_slice(out, slice_between(result->text, written, span.start));
        buffer_add_char(out, '[');
        buffer_add_slice(out, span.label.size ? span.label : slice_of("REDACTED"));
        buffer_add_char(out, ']');
    }
    buffer_add_slice(out, slice_between(result->text, written, result->text.size));
}

Status write_redacted(const Writer *writer, Document *document, Arena *arena, Buffer *out) {
    buffer_add_slice(out, document->blank_lines);
    for (size_t r = 0; r < document->record_count; r++) {
        const Record *record = &document->records[r];
        Result result;
        TRY(result_of(document, record, arena, &result));
        if (record->is_skipped)
            buffer_add_string(out, SKIPPED_MARK);
        else
            add_redacted(writer, &result, out);
        buffer_add_slice(out, record->after.data ? record->after : slice_of("\n"));
    }
    return TAGLINE_OK;
}

/* Highlighted, for a terminal */

static void add_style(const Writer *writer, const char *style, Buffer *out) {
    if (writer->has_colour)
        buffer_printf(out, "\x1B[%sm", style);
}

static void add_highlighted_spans(const Writer *writer, const Result *result, Buffer *out) {
    static const char *const COLOURS[] = {"1;36", "1;33", "1;32", "1;35", "1;34", "1;31"};
    SpanWalk walk = {.result = result, .tags = writer->tags, .unit = OFFSETS_BYTES};
    size_t written = 0;
    for (FoundSpan span; span_walk_next(&walk, &span); written = span.end) {
        print_for_terminal(out, slice_between(result->text, written, span.start));
        size_t label = (size_t)string_table_find(&writer->tags->labels, span.label);
        add_style(writer, COLOURS[label % COUNT_OF(COLOURS)], out);
        buffer_add_char(out, '[');
        print_for_terminal(out, span.text);
        add_style(writer, "22", out);
        buffer_add_string(out, span.label.size ? " " : "");
        print_for_terminal(out, span.label);
        buffer_add_char(out, ']');
        add_style(writer, "0", out);
    }
    print_for_terminal(out, slice_between(result->text, written, result->text.size));
}

static void add_highlighted_tags(const Writer *writer, const Result *result, Buffer *out) {
    for (size_t s = 0; s < result->sentence_count; s++)
        for (size_t t = 0; t < result->sentences[s].token_count; t++) {
            buffer_add_string(out, t ? " " : s ? "\n" : "");
            print_for_terminal(out, result->sentences[s].tokens[t].word);
            add_style(writer, "36", out);
            buffer_add_char(out, '/');
            print_for_terminal(out, writer->names[result->sentences[s].paths->tags[t]]);
            add_style(writer, "0", out);
        }
}

Status write_highlighted(const Writer *writer, Document *document, Arena *arena, Buffer *out) {
    for (size_t r = 0; r < document->record_count; r++) {
        const Record *record = &document->records[r];
        Result result;
        TRY(result_of(document, record, arena, &result));
        if (record->has_offset && record->line > 1)
            buffer_add_char(out, '\n'); /* between paragraphs */
        if (record->is_skipped)
            buffer_add_string(out, SKIPPED_MARK);
        else if (writer->tags->scheme == SCHEME_PLAIN)
            add_highlighted_tags(writer, &result, out);
        else
            add_highlighted_spans(writer, &result, out);
        buffer_add_char(out, '\n');
    }
    return TAGLINE_OK;
}
