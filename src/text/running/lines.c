/* A record to a line: of running text, or of tokens with spaces between them. */
#include "text/running/running.h"

enum { LONGEST_RECORD = 32 << 20 };

/* Returns the number of tokens, and stores them unless `tokens` is null. */
static size_t split_at_spaces(Slice text, size_t line, Token *tokens) {
    size_t count = 0;
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && text.data[end] != ' ' && text.data[end] != '\t')
            end++;
        if (end > start && tokens)
            tokens[count] = (Token){.word = slice_between(text, start, end), .line = line};
        count += end > start;
    }
    return count;
}

/* A paragraph has been cut to fit already. */
static bool is_too_much(const Reader *reader, Slice text) {
    if (reader->format == FORMAT_TOKENS)
        return text.size > MOST_RECORD_TOKENS && split_at_spaces(text, 0, nullptr) > MOST_RECORD_TOKENS;
    return reader->format == FORMAT_LINES && reader_is_too_much(reader, text);
}

static Status check_record(const Reader *reader, Slice text, size_t line) {
    if (text.size > LONGEST_RECORD)
        return fail_at(reader->path, line, "this line is longer than %d MB; --from text cuts it into records",
                       LONGEST_RECORD >> 20);
    TRY(reader_check_text(reader, text, line));
    return is_too_much(reader, text) ? reader_fail_too_much(reader, line) : TAGLINE_OK;
}

Status record_take_text(const Reader *reader, Slice text, Record *record) {
    TRY(reader_forgive(reader, check_record(reader, text, record->line), &record->is_skipped));
    record->text = record->is_skipped ? (Slice){} : text;
    record->is_unsplit = !record->is_skipped;
    return TAGLINE_OK;
}

static Status next_line(Reader *reader, Arena *arena, Document *document, bool *done) {
    Slice line;
    TRY(input_line(reader->input, &line));
    if ((*done = !line.data))
        return TAGLINE_OK;
    Slice bytes = arena_copy(arena, (Slice){line.data, line.size + input_line_end(reader->input).size});
    Record *record = ARENA_ARRAY(arena, Record, 1);
    if (!bytes.data || !record)
        return fail_memory();
    *record = (Record){.line = input_line_number(reader->input),
                       .after = slice_between(bytes, line.size, bytes.size)};
    document->records = record;
    document->record_count = 1;
    return record_take_text(reader, slice_between(bytes, 0, line.size), record);
}

const FormatReader LINES_READER = {0, next_line, nullptr, nullptr};

static Status next_tokens(Reader *reader, Arena *arena, Document *document, bool *done) {
    TRY(next_line(reader, arena, document, done));
    if (*done)
        return TAGLINE_OK;
    Record *record = document->records;
    record->is_unsplit = false;
    size_t count = split_at_spaces(record->text, record->line, nullptr);
    if (count == 0)
        return TAGLINE_OK;
    Token *tokens = ARENA_ARRAY(arena, Token, count);
    Sentence *sentence = ARENA_ARRAY(arena, Sentence, 1);
    if (!tokens || !sentence)
        return fail_memory();
    *sentence =
        (Sentence){.tokens = tokens, .token_count = split_at_spaces(record->text, record->line, tokens)};
    document->sentences = sentence;
    document->sentence_count = record->sentence_count = 1;
    return TAGLINE_OK;
}

const FormatReader TOKENS_READER = {0, next_tokens, nullptr, nullptr};
