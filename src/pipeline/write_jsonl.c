/* A JSON object for each record. */
#include "base/number.h"
#include "pipeline/writer.h"
#include "text/print.h"

/* Every item of a list is followed by ", ", and this takes back the last. */
static void close_list(Buffer *out) {
    if (!out->failed && out->data[out->size - 1] == ' ')
        out->size -= 2;
    buffer_add_char(out, ']');
}

static void add_tokens(const Result *result, Buffer *out) {
    buffer_add_string(out, ", \"tokens\": [");
    for (size_t s = 0; s < result->sentence_count; s++)
        for (size_t t = 0; t < result->sentences[s].token_count; t++) {
            print_json_string(out, result->sentences[s].tokens[t].word);
            buffer_add_string(out, ", ");
        }
    close_list(out);
}

static void add_tags(const Writer *writer, const Result *result, Reading reading, Buffer *out) {
    print_json_key(out, "tags");
    buffer_add_char(out, '[');
    for (size_t s = 0; s < result->sentence_count; s++) {
        const Path *path = reading_path(result, reading, s);
        for (size_t t = 0; t < result->sentences[s].token_count; t++) {
            buffer_add_slice(out, writer->json_names[path->tags[t]]);
            buffer_add_string(out, ", ");
        }
    }
    close_list(out);
}

static void add_confidences(const Result *result, Buffer *out) {
    buffer_add_string(out, ", \"confidences\": [");
    for (size_t s = 0; s < result->sentence_count; s++)
        for (size_t t = 0; t < result->sentences[s].token_count; t++) {
            print_confidence(out, result->sentences[s].paths->confidence[t]);
            buffer_add_string(out, ", ");
        }
    close_list(out);
}

static void open_stretch(size_t start, size_t end, Slice label, Buffer *out) {
    buffer_add_string(out, "{\"start\": ");
    print_integer(out, start);
    buffer_add_string(out, ", \"end\": ");
    print_integer(out, end);
    buffer_add_string(out, ", \"label\": ");
    print_json_string(out, label);
}

static void close_stretch(const Writer *writer, float confidence, Buffer *out) {
    if (!writer->lacks_confidences) {
        buffer_add_string(out, ", \"confidence\": ");
        print_confidence(out, confidence);
    }
    buffer_add_string(out, "}, ");
}

static void add_spans(const Writer *writer, const Result *result, Reading reading, Buffer *out) {
    buffer_add_string(out, ", \"spans\": [");
    SpanWalk walk = {.result = result, .tags = writer->tags, .reading = reading, .unit = writer->offsets};
    for (FoundSpan span; span_walk_next(&walk, &span);) {
        open_stretch(span.start, span.end, span.label, out);
        buffer_add_string(out, ", \"text\": ");
        print_json_string(out, span.text);
        close_stretch(writer, span.confidence, out);
    }
    close_list(out);
}

static void add_segments(const Writer *writer, const Result *result, Reading reading, Buffer *out) {
    buffer_add_string(out, ", \"segments\": [");
    SegmentWalk walk = {.result = result, .tags = writer->tags, .reading = reading};
    for (Segment segment; segment_walk_next(&walk, &segment);) {
        open_stretch(segment.start, segment.end, string_table_at(&writer->tags->labels, segment.label), out);
        close_stretch(writer, segment.confidence, out);
    }
    close_list(out);
}

static bool has_segments(const Writer *writer) {
    return tagset_has_segments(writer->tags, &writer->features);
}

static void add_reading(const Writer *writer, const Result *result, Reading reading, Buffer *out) {
    add_tags(writer, result, reading, out);
    if (has_segments(writer))
        add_segments(writer, result, reading, out);
    else if (writer->tags->scheme != SCHEME_PLAIN)
        add_spans(writer, result, reading, out);
}

static Status add_n_best(const Writer *writer, const Result *result, Arena *arena, Buffer *out) {
    Reading *readings;
    size_t count = writer->n_best;
    TRY(result_readings(result, arena, &readings, &count));
    buffer_add_string(out, ", \"n_best\": [");
    for (size_t r = 0; r < count; r++) {
        buffer_add_string(out, "{\"probability\": ");
        number_add_shortest(out, (float)MIN(readings[r].probability, 1));
        add_reading(writer, result, readings[r], out);
        buffer_add_string(out, "}, ");
    }
    close_list(out);
    return TAGLINE_OK;
}

/* For a sequence of a table, which has no keys of its own to be known by. */
static void add_origin(const Document *document, const Record *record, Buffer *out) {
    print_json_key(out, "file");
    print_json_string(out, slice_of(document->path));
    if (record->name.size) {
        print_json_key(out, "sequence");
        print_json_string(out, record->name);
    }
}

static Status add_result(const Writer *writer, Document *document, const Record *record, Arena *arena,
                         Buffer *out) {
    Result result;
    TRY(result_of(document, record, arena, &result));
    buffer_add_slice(out, record->other_keys);
    if (has_segments(writer) && document->separator && !record->other_keys.size)
        add_origin(document, record, out);
    if (!writer->features.lacks_words) {
        print_json_key(out, "text");
        print_json_string(out, result.text);
        add_tokens(&result, out);
    }
    add_reading(writer, &result, (Reading){}, out);
    if (!writer->lacks_confidences)
        add_confidences(&result, out);
    return writer->n_best ? add_n_best(writer, &result, arena, out) : TAGLINE_OK;
}

Status write_jsonl(const Writer *writer, Document *document, Arena *arena, Buffer *out) {
    for (size_t r = 0; r < document->record_count; r++) {
        const Record *record = &document->records[r];
        buffer_add_char(out, '{');
        if (record->is_skipped) {
            buffer_add_string(out, "\"skipped\": true, \"line\": ");
            print_integer(out, record->line);
        } else {
            TRY(add_result(writer, document, record, arena, out));
        }
        if (record->has_offset || record->is_skipped) {
            print_json_key(out, "file");
            print_json_string(out, slice_of(document->path));
        }
        if (record->has_offset) {
            print_json_key(out, "offset");
            print_integer(out, record->offset);
        }
        buffer_add_string(out, "}\n");
    }
    return TAGLINE_OK;
}
