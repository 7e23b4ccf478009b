#include "train/data.h"

#include <xxhash.h>

#include "text/blocks.h"

enum { HELD_OUT_OF = 10 };

/* Adds sentences first .. end of a document, if there are any. */
static void add_part(Split *split, const Document *document, size_t first, size_t end) {
    if (first == end)
        return;
    Document part = document_part(document, first, end);
    split->documents[split->size.documents++] = part;
    split->size.sentences += part.sentence_count;
    for (size_t i = 0; i < part.sentence_count; i++)
        split->size.tokens += part.sentences[i].token_count;
}

static Status cut_into_blocks(Corpus *corpus, Split *split) {
    *split = (Split){.size = {.sentences = corpus->sentence_count, .tokens = corpus->token_count}};
    return corpus_blocks(corpus, &split->documents, &split->size.documents);
}

/* Adds `change` to left[label] for each label in the part, and tells whether some of each is still left. */
static bool count_labels(const Corpus *corpus, Document part, ptrdiff_t change, ptrdiff_t *left) {
    bool is_plain = corpus->scheme == SCHEME_PLAIN, has_each = true;
    for (const Sentence *s = part.sentences; s < part.sentences + part.sentence_count; s++)
        for (size_t i = 0; i < (is_plain ? s->token_count : s->span_count); i++) {
            int32_t id =
                string_table_find(&corpus->labels.strings, is_plain ? s->tokens[i].tag : s->spans[i].label);
            has_each &= (left[id] += change) > 0;
        }
    return has_each;
}

/* A part that has the last of a label stays in training, or that label could not be learned. */
static bool take_out(const Corpus *corpus, Document part, ptrdiff_t *left) {
    if (count_labels(corpus, part, -1, left))
        return true;
    count_labels(corpus, part, 1, left);
    return false;
}

Status data_split(TrainingData *data, bool hold_out) {
    TRY(cut_into_blocks(&data->corpus, &data->training));
    if (!hold_out)
        return TAGLINE_OK;
    Split all = data->training;
    size_t count = all.size.documents;
    data->training = (Split){.documents = ARENA_ARRAY(&data->corpus.arena, Document, count)};
    data->dev = (Split){.documents = ARENA_ARRAY(&data->corpus.arena, Document, count)};
    ptrdiff_t *left =
        ARENA_ZEROS(&data->corpus.arena, ptrdiff_t, (size_t)string_table_count(&data->corpus.labels.strings));
    TRY(arena_status(&data->corpus.arena));
    for (size_t i = 0; i < count; i++)
        count_labels(&data->corpus, all.documents[i], 1, left);
    /* One of every ten blocks, at a varying place, so that a file that repeats in tens is still sampled
     * fairly. From too few blocks, the last tenth of each. The seed has no say, so that runs compare. */
    for (size_t i = 0; i < count; i++) {
        size_t sentences = all.documents[i].sentence_count, kept = sentences - sentences / HELD_OUT_OF;
        if (count >= HELD_OUT_OF)
            kept = random_at(0, i / HELD_OUT_OF) % HELD_OUT_OF == i % HELD_OUT_OF ? 0 : sentences;
        if (kept < sentences &&
            !take_out(&data->corpus, document_part(&all.documents[i], kept, sentences), left))
            kept = sentences;
        add_part(&data->training, &all.documents[i], 0, kept);
        add_part(&data->dev, &all.documents[i], kept, sentences);
    }
    return TAGLINE_OK;
}

Status data_use_dev_corpus(TrainingData *data) {
    return cut_into_blocks(&data->dev_corpus, &data->dev);
}

static uint64_t mix_in(uint64_t hash, Slice bytes) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, hash);
}

uint64_t split_fingerprint(const Split *split) {
    uint64_t hash = 0;
    for (size_t d = 0; d < split->size.documents; d++) {
        const Document *document = &split->documents[d];
        hash = random_at(hash, document->sentence_count);
        for (const Sentence *s = document->sentences; s < document->sentences + document->sentence_count;
             s++) {
            hash = random_at(hash, s->token_count);
            for (size_t t = 0; t < s->token_count; t++)
                hash = mix_in(mix_in(hash, s->tokens[t].word), s->tokens[t].tag);
            for (size_t i = 0; i < s->span_count; i++)
                hash =
                    mix_in(random_at(random_at(hash, s->spans[i].start), s->spans[i].end), s->spans[i].label);
        }
    }
    return hash;
}

void data_free(TrainingData *data) {
    corpus_free(&data->corpus);
    corpus_free(&data->dev_corpus);
}
