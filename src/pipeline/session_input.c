#include "pipeline/session_input.h"

#include <stdio.h>

#include "base/unicode.h"
#include "text/matrices.h"

enum { NAME_ROOM = 64, BYTES_PER_STEP = 16 };

typedef struct {
    const tagline_input *input;
    size_t number;
    const Model *model;
    Arena *arena;
} Job;

static Status fail_too_many_tokens() {
    return fail(TAGLINE_ERROR_DATA, "a text has more than %d tokens; divide it", MOST_RECORD_TOKENS);
}

Status input_weigh(const tagline_input *input, size_t *total) {
    if (input->numbers.rows > MOST_RECORD_TOKENS)
        return fail(TAGLINE_ERROR_DATA, "a matrix has more than %d rows; divide it", MOST_RECORD_TOKENS);
    size_t size = input->tokens ? input->token_count : input->text.size;
    for (size_t t = 0; input->tokens && t < input->token_count; t++)
        size += input->tokens[t].size;
    if (size > LONGEST_LINE)
        return fail(TAGLINE_ERROR_DATA, "a text is longer than %d MB; divide it", LONGEST_LINE >> 20);
    *total += size + input->numbers.rows * BYTES_PER_STEP;
    return TAGLINE_OK;
}

static const char *name_of(const Job *job, char name[NAME_ROOM]) {
    const char *format = job->input->format;
    snprintf(name, NAME_ROOM, "<input %zu>%s%.20s", job->number, format ? "." : "", format ? format : "");
    return name;
}

static Status check_text(const Job *job, tagline_string string, Slice *text) {
    *text = (Slice){string.size ? string.data : "", string.size};
    size_t valid = unicode_is_ascii(*text) ? text->size : unicode_valid_size(*text);
    if (valid < text->size)
        return fail(TAGLINE_ERROR_DATA, "input %zu is not UTF-8 text (byte 0x%02X); convert it to UTF-8",
                    job->number, (unsigned char)text->data[valid]);
    return TAGLINE_OK;
}

static Status check_words_suffice(const Job *job) {
    if (feature_set_is_empty(&job->model->features))
        return TAGLINE_OK;
    char name[NAME_ROOM];
    Reader reader = {.path = name_of(job, name),
                     .job.options = &(ReadOptions){.known = &job->model->features}};
    return reader_fail_features(&reader, 0, "this is text alone", "give the same features as in training");
}

static Status read_text(const Job *job, Document *document) {
    Slice text;
    TRY(check_words_suffice(job));
    TRY(check_text(job, job->input->text, &text));
    if (tokeniser_finds_more(&job->model->tokeniser, text, MOST_RECORD_TOKENS))
        return fail_too_many_tokens();
    return tokeniser_split(&job->model->tokeniser, text, job->arena, document);
}

/* Gives the steps their words, if the model reads any, and makes them the document's one sentence. */
static Status take_steps(const Job *job, Token *steps, size_t count, Document *document) {
    Sentence *sentence = ARENA_ARRAY(job->arena, Sentence, 1);
    if (!steps || !sentence)
        return fail_memory();
    const tagline_string *tokens = job->model->features.lacks_words ? nullptr : job->input->tokens;
    for (size_t t = 0; tokens && t < count; t++)
        TRY(check_text(job, tokens[t], &steps[t].word));
    *sentence = (Sentence){.tokens = steps, .token_count = count};
    *document = (Document){.sentences = sentence, .sentence_count = count > 0};
    return TAGLINE_OK;
}

static Status read_tokens(const Job *job, Document *document) {
    size_t count = job->input->token_count;
    if (count > MOST_RECORD_TOKENS)
        return fail_too_many_tokens();
    if (count)
        TRY(check_words_suffice(job));
    return take_steps(job, ARENA_ZEROS(job->arena, Token, count), count, document);
}

static Status read_matrix(const Job *job, Document *document) {
    const tagline_input *input = job->input;
    char name[NAME_ROOM];
    TRY(matrix_check(name_of(job, name), input->numbers, input->tokens, &job->model->features));
    if (input->tokens && input->token_count != input->numbers.rows)
        return fail_at(name, 0, "there are %zu tokens and %zu rows; give each token a row",
                       input->token_count, input->numbers.rows);
    return take_steps(job, matrix_steps(input->numbers, job->arena), input->numbers.rows, document);
}

/* Text in one of the formats of files */

static Status gather_sentences(const Job *job, Reader *reader, Buffer *sentences) {
    for (size_t tokens = 0; tokens <= MOST_RECORD_TOKENS;) {
        Document part;
        bool done;
        TRY(reader_next(reader, job->arena, &part, &done));
        if (done)
            return TAGLINE_OK;
        TRY(document_split(&part, &job->model->tokeniser, job->arena));
        buffer_add(sentences, part.sentences, part.sentence_count * sizeof *part.sentences);
        for (size_t s = 0; s < part.sentence_count; s++)
            tokens += part.sentences[s].token_count;
    }
    return fail_too_many_tokens();
}

static Status read_formatted(const Job *job, Document *document) {
    MemoryData *file = arena_allocate_zeros(job->arena, 1, sizeof *file + NAME_ROOM, alignof(MemoryData));
    if (!file)
        return fail_memory();
    if (format_by_name(slice_of(name_of(job, file->name))) == FORMAT_BY_NAME)
        return fail(TAGLINE_ERROR_USAGE, "an input's format cannot be '%.20s'; give one such as jsonl or csv",
                    job->input->format);
    file->bytes = buffer_borrow((Slice){job->input->text.data, job->input->text.size});
    ReadOptions options = {.known = &job->model->features, .in_memory = file};
    ReadJob reading = {.options = &options, .listener = &(Listener){}, .tokeniser = &job->model->tokeniser};
    Reader reader;
    TRY(reader_open(&reader, file->name, &reading));
    Buffer sentences = {};
    Status status = gather_sentences(job, &reader, &sentences);
    reader_close(&reader);
    document->sentence_count = BUFFER_COUNT(&sentences, Sentence);
    document->sentences = arena_take(job->arena, &sentences);
    buffer_free(&sentences);
    return status == TAGLINE_OK ? arena_status(job->arena) : status;
}

Status input_to_document(const tagline_input *input, size_t number, const Model *model, Arena *arena,
                         Document *document) {
    Job job = {input, number, model, arena};
    *document = (Document){};
    if (input->format)
        return read_formatted(&job, document);
    if (input_has_matrix(input))
        return read_matrix(&job, document);
    return input->tokens ? read_tokens(&job, document) : read_text(&job, document);
}
