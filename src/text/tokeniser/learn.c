#include "text/tokeniser/learn.h"

#include "text/tokeniser.h"

static bool is_attached(const Record *record, const Sentence *sentence, size_t t) {
    if (sentence->is_attached)
        return sentence->is_attached[t];
    Slice before = sentence->tokens[t - 1].word;
    return record->text.data && before.data + before.size == sentence->tokens[t].word.data;
}

/* Returns how many of its tokens touch the one before. */
static size_t add_document(const Document *document, Buffer *seen) {
    static const Record NO_RECORD;
    size_t attached = 0;
    for (size_t s = 0, r = 0; s < document->sentence_count; s++) {
        while (r + 1 < document->record_count && document->records[r + 1].first_sentence <= s)
            r++;
        const Record *record = document->record_count ? &document->records[r] : &NO_RECORD;
        const Sentence *sentence = &document->sentences[s];
        for (size_t t = 0; t < sentence->token_count; t++) {
            Gap gap = t > 0 && is_attached(record, sentence, t) ? GAP_NONE : GAP_SPACE;
            attached += gap == GAP_NONE;
            BUFFER_PUSH(seen, SeenToken, {sentence->tokens[t].word, gap, t == 0});
        }
    }
    return attached;
}

/* A file in which no two tokens touch does not record its spacing. */
static Status list_tokens(const Document *documents, size_t count, Buffer *seen) {
    for (size_t d = 0; d < count;) {
        size_t first = BUFFER_COUNT(seen, SeenToken), attached = 0;
        for (const char *path = documents[d].path; d < count && documents[d].path == path; d++)
            attached += add_document(&documents[d], seen);
        for (size_t t = first; !attached && t < BUFFER_COUNT(seen, SeenToken); t++)
            BUFFER_ITEMS(seen, SeenToken)[t].gap = GAP_UNKNOWN;
    }
    return buffer_status(seen);
}

Status tokeniser_learn(const Document *documents, size_t count, Tokeniser *tokeniser) {
    *tokeniser = (Tokeniser){};
    Buffer seen = {};
    Counter rules = {};
    Status status = list_tokens(documents, count, &seen);
    if (status == TAGLINE_OK)
        status = learn_boundaries(BUFFER_ITEMS(&seen, SeenToken), BUFFER_COUNT(&seen, SeenToken), &rules);
    if (status == TAGLINE_OK)
        status = learn_words(BUFFER_ITEMS(&seen, SeenToken), BUFFER_COUNT(&seen, SeenToken), &rules);
    if (status == TAGLINE_OK)
        status = counter_select(&rules, 1, SIZE_MAX, &tokeniser->rules);
    buffer_free(&seen);
    counter_free(&rules);
    return status;
}
