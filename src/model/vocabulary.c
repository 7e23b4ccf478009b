#include "model/vocabulary.h"

#include "base/unicode.h"
#include "model/spelling.h"

const char *const TABLE_NAMES[TABLE_COUNT] = {"chars", "words", "affixes", "targets", "symbols"};

int32_t vocabulary_vector(const Vocabulary *vocabulary, Slice spelling, Slice folded) {
    int32_t row = string_table_find(&vocabulary->vectors.words, spelling);
    return row != NOT_FOUND || slice_equal(spelling, folded)
               ? row
               : string_table_find(&vocabulary->vectors.words, folded);
}

typedef struct {
    Counter spellings, tables[TABLE_COUNT];
    Buffer scratch;
} Census;

static Status count_steps(Census *census, Documents all, const FeatureSet *features) {
    for (const Document *d = all.documents; d < all.documents + all.count; d++)
        for (const Sentence *s = d->sentences; s < d->sentences + d->sentence_count; s++)
            for (const Token *step = s->tokens; step < s->tokens + s->token_count; step++) {
                if (!features->lacks_words)
                    TRY(counter_add(&census->spellings, spelling_of(step->word, &census->scratch), 1));
                for (size_t i = 0; features->has_symbols && i < step->features->symbol_count; i++)
                    TRY(counter_add(&census->tables[TABLE_SYMBOLS], step->features->symbols[i], 1));
            }
    return buffer_status(&census->scratch);
}

static Slice fold(Census *census, Slice spelling) {
    census->scratch.size = 0;
    unicode_fold(&census->scratch, spelling);
    return buffer_slice(&census->scratch);
}

/* Counts the folded word, the characters and the affixes of one distinct spelling. */
static Status count_parts(Census *census, int32_t id) {
    Slice spelling = string_table_at(&census->spellings.strings, id), folded = fold(census, spelling);
    size_t times = counter_at(&census->spellings, id);
    TRY(counter_add(&census->tables[TABLE_TARGETS], folded, times));
    for (size_t at = 0, start = 0; at < spelling.size; start = at) {
        unicode_next(spelling, &at);
        TRY(counter_add(&census->tables[TABLE_CHARS], slice_between(spelling, start, at), times));
    }
    Affixes affixes;
    affixes_of(spelling, folded, &affixes);
    for (int i = 0; i < AFFIXES_PER_WORD; i++)
        if (affixes.keys[i].size)
            TRY(counter_add(&census->tables[TABLE_AFFIXES], affixes.keys[i], 1));
    return TAGLINE_OK;
}

/* Counts a spelling towards a trained row, if its folded word is frequent enough to have one. */
static Status count_trained(Census *census, int32_t id, const Vocabulary *vocabulary,
                            const Settings *settings) {
    Slice spelling = string_table_at(&census->spellings.strings, id), folded = fold(census, spelling);
    int needed = vocabulary_vector(vocabulary, spelling, folded) == NOT_FOUND ? settings->min_count
                                                                              : settings->tune_count;
    if (counter_find(&census->tables[TABLE_TARGETS], folded) < (size_t)needed)
        return TAGLINE_OK;
    return counter_add(&census->tables[TABLE_WORDS], folded, counter_at(&census->spellings, id));
}

static Status learn(Census *census, Vocabulary *vocabulary, const Settings *settings) {
    int32_t distinct = string_table_count(&census->spellings.strings);
    for (int32_t id = 0; id < distinct; id++)
        TRY(count_parts(census, id));
    for (int32_t id = 0; id < distinct; id++)
        TRY(count_trained(census, id, vocabulary, settings));
    TRY(buffer_status(&census->scratch));

    /* Affixes are counted by distinct words. One that few share would only help to learn those few by heart.
     */
    size_t often = (size_t)settings->min_count, widely = MAX(15, (size_t)distinct / 500), never = SIZE_MAX;
    size_t needed[TABLE_COUNT] = {[TABLE_CHARS] = settings->char_hidden ? often : never,
                                  [TABLE_WORDS] = 1,
                                  [TABLE_AFFIXES] = settings->affix_embedding ? widely : never,
                                  [TABLE_TARGETS] = settings_have_lm(settings) ? often : never,
                                  [TABLE_SYMBOLS] = often};
    /* The most frequent are kept, so that a model stays small, and a language model's softmax affordable. */
    size_t most[TABLE_COUNT] = {[TABLE_CHARS] = 20000,
                                [TABLE_WORDS] = 200000,
                                [TABLE_AFFIXES] = 12000,
                                [TABLE_TARGETS] = (size_t)settings->lm_words,
                                [TABLE_SYMBOLS] = 100000};
    for (Table table = 0; table < TABLE_COUNT; table++)
        TRY(counter_select(&census->tables[table], needed[table], most[table], &vocabulary->tables[table]));
    return TAGLINE_OK;
}

Status vocabulary_learn(Vocabulary *vocabulary, Documents labelled, Documents unlabelled,
                        const FeatureSet *features, const Settings *settings) {
    Census census = {};
    Status status = count_steps(&census, labelled, features);
    if (status == TAGLINE_OK && unlabelled.count)
        status = count_steps(&census, unlabelled, features);
    if (status == TAGLINE_OK)
        status = learn(&census, vocabulary, settings);
    counter_free(&census.spellings);
    for (Table table = 0; table < TABLE_COUNT; table++)
        counter_free(&census.tables[table]);
    buffer_free(&census.scratch);
    return status;
}

void vocabulary_free(Vocabulary *vocabulary) {
    for (Table table = 0; table < TABLE_COUNT; table++)
        string_table_free(&vocabulary->tables[table]);
    vectors_free(&vocabulary->vectors);
    buffer_free(&vocabulary->statistics);
}
