#include "text/reader.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/unicode.h"

Format format_by_name(Slice name) {
    static const struct {
        const char *suffix;
        Format format;
    } SUFFIXES[] = {
        {".conll", FORMAT_COLUMNS}, {".tsv", FORMAT_COLUMNS}, {".iob", FORMAT_COLUMNS},
        {".iob2", FORMAT_COLUMNS},  {".bio", FORMAT_COLUMNS}, {".bmes", FORMAT_COLUMNS},
        {".conllu", FORMAT_CONLLU}, {".jsonl", FORMAT_JSONL}, {".ndjson", FORMAT_JSONL},
        {".json", FORMAT_JSON},     {".csv", FORMAT_CSV},
    };
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (path_has_suffix(name, SUFFIXES[i].suffix))
            return SUFFIXES[i].format;
    return FORMAT_BY_NAME;
}

static const FormatReader *const KINDS[] = {
    [FORMAT_COLUMNS] = &TABLE_READER, [FORMAT_CSV] = &TABLE_READER,     [FORMAT_CONLLU] = &CONLLU_READER,
    [FORMAT_JSONL] = &JSON_READER,    [FORMAT_JSON] = &JSON_READER,     [FORMAT_TEXT] = &TEXT_READER,
    [FORMAT_LINES] = &LINES_READER,   [FORMAT_TOKENS] = &TOKENS_READER,
};

MemoryData *memory_data_find(MemoryData *files, const char *name) {
    while (files && strcmp(files->name, name) != 0)
        files = files->next;
    return files;
}

/* The options "from" and "encoding" describe only real files. */
static Status open_input(Reader *reader) {
    const ReadOptions *options = reader->job.options;
    const MemoryData *file = memory_data_find(options->in_memory, reader->path);
    if (!file)
        return input_open(reader->path, options->encoding, &reader->input);
    Format format = format_by_name(slice_of(file->name));
    reader->format = format == FORMAT_BY_NAME ? FORMAT_JSONL : format;
    reader->kind = file->kind;
    return input_open_bytes(reader->path, buffer_slice(&file->bytes), &reader->input);
}

static Status start(Reader *reader) {
    const ReadJob *job = &reader->job;
    if (job->needs_labels && reader->format >= FORMAT_TEXT)
        return fail(TAGLINE_ERROR_USAGE,
                    "text, lines and tokens have no tags; give --from a format that has");
    TRY(open_input(reader));
    input_before_waiting(reader->input, job->before_waiting);
    if (reader->format == FORMAT_BY_NAME)
        reader->format = format_by_name(input_name(reader->input));
    if (reader->format == FORMAT_BY_NAME)
        reader->format = job->needs_labels || reader_wants_features(reader) ? FORMAT_COLUMNS : FORMAT_TEXT;
    TRY(reader_check_features(reader));
    reader->keeps_rows =
        !job->needs_labels && (reader->format == FORMAT_COLUMNS || reader->format == FORMAT_CONLLU);
    if (!reader->kind)
        reader->kind = KINDS[reader->format];
    reader->state = calloc(1, reader->kind->state_size + 1);
    return reader->state ? TAGLINE_OK : fail_memory();
}

Status reader_open(Reader *reader, const char *path, const ReadJob *job) {
    *reader = (Reader){.format = job->options->format, .job = *job, .path = path};
    Status status = start(reader);
    if (status != TAGLINE_OK)
        reader_close(reader);
    return status;
}

Status reader_next(Reader *reader, Arena *arena, Document *document, bool *done) {
    *document = (Document){.path = reader->path};
    *done = false;
    TRY(reader->kind->next(reader, arena, document, done));
    document->follows_bom = !reader->has_started && input_has_bom(reader->input);
    reader->has_started = true;
    return TAGLINE_OK;
}

void reader_close(Reader *reader) {
    if (reader->state && reader->kind->close)
        reader->kind->close(reader->state);
    free(reader->state);
    input_close(reader->input);
    *reader = (Reader){};
}

/* One pass for the usual case: a NUL wraps around, and so sets the high bit too. */
static bool is_plain_ascii(Slice text) {
    unsigned char bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits |= (unsigned char)(text.data[i] | (text.data[i] - 1));
    return bits < 0x80;
}

Status reader_check_text(const Reader *reader, Slice text, size_t line) {
    if (is_plain_ascii(text))
        return TAGLINE_OK;
    size_t valid = strnlen(text.data, unicode_valid_size(text));
    if (valid == text.size)
        return TAGLINE_OK;
    for (size_t i = 0; i < valid; i++)
        line += text.data[i] == '\n' || (text.data[i] == '\r' && text.data[i + 1] != '\n');
    return fail_at(reader->path, line,
                   "this is not UTF-8 text (byte 0x%02X); name its encoding, as in --encoding %s",
                   (unsigned char)text.data[valid], slice_has(text, '\0') ? "utf-16" : "cp1252");
}

bool reader_is_too_much(const Reader *reader, Slice text) {
    return reader->job.tokeniser && tokeniser_finds_more(reader->job.tokeniser, text, MOST_RECORD_TOKENS);
}

Status reader_fail_too_much(const Reader *reader, size_t line) {
    return fail_at(reader->path, line,
                   "this record has more than %d tokens; divide it, or let --from text cut a plain file",
                   MOST_RECORD_TOKENS);
}

Status reader_forgive(const Reader *reader, Status status, bool *is_skipped) {
    *is_skipped = status == TAGLINE_ERROR_DATA && reader->job.options->on_error != ON_ERROR_STOP;
    if (!*is_skipped)
        return status;
    if (reader->job.options->on_error == ON_ERROR_LIST)
        return problems_keep_error(reader->job.problems);
    TRY(reader_await_turn(reader));
    listener_warn(reader->job.listener, "%s (skipped)", error_message());
    return TAGLINE_OK;
}
