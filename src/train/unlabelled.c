#include "train/unlabelled.h"

#include <math.h>

#include "base/random.h"

/* Shorter than labelled excerpts, since one long sequence would leave a step's products thin. */
enum { MOST_TOKENS = 60 };

static void add_document(Unlabelled *text, const Document *document) {
    if (document->sentence_count)
        BUFFER_PUSH(&text->documents, Document, *document);
    for (size_t i = 0; i < document->sentence_count; i++) {
        const Sentence *s = &document->sentences[i];
        for (size_t start = 0; start < s->token_count; start += MOST_TOKENS)
            BUFFER_PUSH(&text->excerpts, Excerpt,
                        {s->tokens + start, .count = (int)MIN(MOST_TOKENS, s->token_count - start),
                         .is_cut_off = true});
        text->tokens += s->token_count;
    }
}

static Status read_all(Unlabelled *text, Reader *reader, size_t most_bytes) {
    for (bool done = false;;) {
        Document document;
        TRY(reader_next(reader, &text->arena, &document, &done));
        if (done)
            return text->tokens ? TAGLINE_OK
                                : fail_at(reader->path, 0, "there is no text here; leave out --unlabelled");
        TRY(document_split(&document, reader->job.tokeniser, &text->arena));
        add_document(text, &document);
        TRY(buffer_status(&text->documents));
        TRY(buffer_status(&text->excerpts));
        if (arena_size(&text->arena) > most_bytes)
            return fail_at(reader->path, 0,
                           "this text needs over %zu MB of memory; give --unlabelled a part of it",
                           most_bytes >> 20);
        TRY(listener_progress(reader->job.listener, "reading unlabelled text", NAN, NAN));
    }
}

Status unlabelled_read(Unlabelled *text, const char *path, const ReadJob *job, size_t most_bytes) {
    Reader reader;
    TRY(reader_open(&reader, path, job));
    reader.keeps_rows = false;
    Status status = read_all(text, &reader, most_bytes);
    reader_close(&reader);
    return status;
}

void unlabelled_draw(const Unlabelled *text, uint64_t key, int tokens, Buffer *excerpts) {
    size_t count = BUFFER_COUNT(&text->excerpts, Excerpt);
    for (uint64_t i = 0; count && tokens > 0; i++) {
        Excerpt drawn = BUFFER_ITEMS(&text->excerpts, Excerpt)[random_at(key, i) % count];
        BUFFER_PUSH(excerpts, Excerpt, drawn);
        tokens -= drawn.count;
    }
}

void unlabelled_free(Unlabelled *text) {
    buffer_free(&text->documents);
    buffer_free(&text->excerpts);
    arena_free(&text->arena);
}
