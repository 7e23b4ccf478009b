#include "text/align.h"

#include "base/unicode.h"

static size_t start_in(const Record *record, Slice word) {
    return (size_t)(word.data - record->text.data);
}

/* Builds a record's sentences anew, piece by piece. */
typedef struct {
    Document *document;
    const Record *record;
    Arena *arena;
    Problems *problems;
    Buffer sentences;     /* those that are finished */
    Buffer tokens, spans; /* of the one being built */
    size_t next;          /* the first of the record's spans that has not been passed */
    const TextSpan *open; /* the span of the latest token */
} Aligner;

static void note(const Aligner *aligner, ProblemKind kind) {
    problems_add(aligner->problems, kind, aligner->document->path, aligner->record->line);
}

static void end_sentence(Aligner *aligner) {
    Sentence sentence = {.token_count = BUFFER_COUNT(&aligner->tokens, Token),
                         .span_count = BUFFER_COUNT(&aligner->spans, Span)};
    sentence.tokens = arena_take(aligner->arena, &aligner->tokens);
    sentence.spans = arena_take(aligner->arena, &aligner->spans);
    if (sentence.token_count)
        buffer_add(&aligner->sentences, &sentence, sizeof sentence);
    aligner->open = nullptr;
}

/* The span that holds byte `at`, or else the next one, or null. */
static const TextSpan *span_from(Aligner *aligner, size_t at) {
    const Record *record = aligner->record;
    while (aligner->next < record->span_count && record->spans[aligner->next].end <= at)
        aligner->next++;
    return aligner->next < record->span_count ? &record->spans[aligner->next] : nullptr;
}

static void add_piece(Aligner *aligner, Slice word, const TextSpan *span) {
    size_t at = BUFFER_COUNT(&aligner->tokens, Token);
    BUFFER_PUSH(&aligner->tokens, Token, {.word = word, .line = aligner->record->line});
    if (span && span != aligner->open)
        BUFFER_PUSH(&aligner->spans, Span, {at, at, span->label});
    if (span && !aligner->spans.failed)
        BUFFER_ITEMS(&aligner->spans, Span)[BUFFER_COUNT(&aligner->spans, Span) - 1].end = at + 1;
    aligner->open = span;
}

static void add_token(Aligner *aligner, Slice word) {
    size_t at = start_in(aligner->record, word), end = at + word.size;
    while (at < end) {
        const TextSpan *span = span_from(aligner, at);
        bool is_inside = span && span->start <= at;
        size_t cut = !span ? end : MIN(end, is_inside ? span->end : span->start);
        Slice piece = unicode_trim(slice_between(aligner->record->text, at, cut));
        if (piece.size)
            add_piece(aligner, piece, is_inside ? span : nullptr);
        if (cut < end)
            note(aligner, PROBLEM_SPLIT_TOKEN);
        at = cut;
    }
}

static void add_sentence(Aligner *aligner, const Sentence *sentence) {
    if (!aligner->record->has_spans) {
        buffer_add(&aligner->sentences, sentence, sizeof *sentence);
        return;
    }
    if (aligner->open && aligner->open->end > start_in(aligner->record, sentence->tokens->word))
        note(aligner, PROBLEM_CROSSES_SENTENCES);
    else
        end_sentence(aligner);
    for (size_t t = 0; t < sentence->token_count; t++)
        add_token(aligner, sentence->tokens[t].word);
}

Status align_tokens_to_spans(Document *document, Arena *arena, Problems *problems) {
    Aligner aligner = {.document = document, .arena = arena, .problems = problems};
    for (size_t r = 0; r < document->record_count; r++) {
        Record *record = &document->records[r];
        size_t first = BUFFER_COUNT(&aligner.sentences, Sentence);
        aligner.record = record;
        aligner.next = 0;
        for (size_t s = 0; s < record->sentence_count; s++)
            add_sentence(&aligner, &document->sentences[record->first_sentence + s]);
        end_sentence(&aligner);
        record->first_sentence = first;
        record->sentence_count = BUFFER_COUNT(&aligner.sentences, Sentence) - first;
    }
    document->sentence_count = BUFFER_COUNT(&aligner.sentences, Sentence);
    document->sentences = arena_take(arena, &aligner.sentences);
    buffer_free(&aligner.sentences);
    buffer_free(&aligner.tokens);
    buffer_free(&aligner.spans);
    return arena_status(arena);
}

/* `next` is the first of the record's spans that has not been passed. */
static void fit_sentence(const Record *record, Sentence *sentence, size_t *next, Buffer *spans) {
    const Token *tokens = sentence->tokens;
    for (size_t t = 0; t < sentence->token_count; t++) {
        size_t at = start_in(record, tokens[t].word), last = t;
        while (*next < record->span_count && record->spans[*next].start < at)
            ++*next;
        if (*next == record->span_count || record->spans[*next].start != at)
            continue;
        const TextSpan *span = &record->spans[*next];
        while (last + 1 < sentence->token_count && start_in(record, tokens[last + 1].word) < span->end)
            last++;
        if (start_in(record, tokens[last].word) + tokens[last].word.size == span->end)
            BUFFER_PUSH(spans, Span, {t, last + 1, span->label});
    }
}

Status align_spans_that_fit(Document *document, Arena *arena) {
    Buffer spans = {};
    for (size_t r = 0; r < document->record_count; r++) {
        const Record *record = &document->records[r];
        for (size_t s = 0, next = 0; record->has_spans && s < record->sentence_count; s++) {
            Sentence *sentence = &document->sentences[record->first_sentence + s];
            fit_sentence(record, sentence, &next, &spans);
            sentence->span_count = BUFFER_COUNT(&spans, Span);
            sentence->spans = arena_take(arena, &spans);
        }
    }
    buffer_free(&spans);
    return arena_status(arena);
}
