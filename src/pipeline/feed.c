#include "pipeline/feed.h"

#include "text/running/running.h"

/* Numbers weigh less than their memory, or too few sequences would be tagged together. */
enum { NUMBERS_PER_TOKEN = 1024, LONG_TEXT = 32 << 10 };

/* A long text is taken to be denser than prose, since a few of them could fill the memory. */
static size_t guess_tokens(Slice text) {
    return text.size / (text.size > LONG_TEXT ? 2 : 5);
}

/* The search for a place to cut may have looked far ahead, so one that fails is not repeated at once. */
enum { CHUNKS_BETWEEN_TRIES = 32 };

Status feed_open(Feed *feed, bool *done) {
    const PipelineJob *job = feed->job;
    *done = !feed->is_open && feed->files_opened == job->path_count;
    if (feed->is_open || *done)
        return TAGLINE_OK;
    const char *path = job->paths[feed->files_opened++];
    Reader *reader = &feed->reader;
    TRY(reader_open(reader, path, &feed->read));
    feed->is_open = true;
    feed->line_ends_owed = feed->chunks_until_cut = 0;
    TRY(plan_output(job, feed->writer, reader->format, &feed->plan));
    reader->keeps_rows = feed->plan.is_table;
    feed->plan.keeps_bom &= feed->files_opened == 1 || !feed->plan.is_table;
    bool is_guessed = reader->format == FORMAT_TEXT && job->read.format == FORMAT_BY_NAME;
    bool is_named_file = strcmp(path, "-") != 0 && !input_is_stream(reader->input);
    return is_guessed && is_named_file ? reader_refuse_columns(reader, &job->model->tags) : TAGLINE_OK;
}

Status feed_cut(Feed *feed, size_t weight, Arena *arena, Piece *piece) {
    if (!feed->is_open || feed->chunks_until_cut-- > 0)
        return TAGLINE_OK;
    TRY(piece_cut(&feed->reader, weight, arena, piece));
    feed->chunks_until_cut = piece->weight ? 0 : CHUNKS_BETWEEN_TRIES;
    return TAGLINE_OK;
}

Status feed_next(Feed *feed, Arena *arena, Document *document) {
    bool done;
    TRY(reader_next(&feed->reader, arena, document, &done));
    if (done) {
        feed_close(feed);
        bool has_more = feed->plan.is_table && feed->files_opened < feed->job->path_count;
        *document = (Document){.blank_lines = {"\n\n", has_more ? (size_t)feed->line_ends_owed : 0},
                               .follows_bom = document->follows_bom};
    } else if (document->row_count) {
        const Row *last = &document->rows[document->row_count - 1];
        feed->line_ends_owed = (last->end_size == 0) + (last->kind != ROW_BLANK);
    }
    return TAGLINE_OK;
}

void feed_close(Feed *feed) {
    if (feed->is_open)
        reader_close(&feed->reader);
    feed->is_open = false;
}

size_t document_weight(const Document *document, const FeatureSet *features) {
    size_t weight = 1 + document->record_count, bytes = document->blank_lines.size;
    for (size_t r = 0; r < document->record_count; r++) {
        const Record *record = &document->records[r];
        weight += record->is_unsplit ? guess_tokens(record->text) : 0;
        bytes += record->text.size + record->other_keys.size + record->after.size;
    }
    for (size_t r = 0; r < document->row_count; r++)
        bytes += document->rows[r].text.size + 1;
    for (size_t s = 0; s < document->sentence_count; s++) {
        const Sentence *sentence = &document->sentences[s];
        weight += sentence->token_count * (1 + (size_t)features->number_count / NUMBERS_PER_TOKEN);
        for (size_t t = 0; t < sentence->token_count && !document->row_count; t++)
            bytes += sentence->tokens[t].word.size;
    }
    return weight + bytes / MEMORY_PER_TOKEN;
}
