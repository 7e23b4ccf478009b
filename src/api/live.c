/* One step at a time. This checks what the caller gives and names the answer; a tagger does the rest. */
#include <stdlib.h>

#include "api/options.h"
#include "base/unicode.h"
#include "model/model.h"
#include "model/tagger.h"
#include "pipeline/writer.h"
#include "text/matrices.h"

static const char NAME[] = "<step>";

struct tagline_live {
    Tagger *tagger;
    const FeatureSet *features;
    const Slice *labels; /* by tag id, each with a NUL after it */
    Arena lasting, parsed;
    Slice symbols[MOST_SYMBOLS];
};

static Status open_live(tagline_live *live, const Model *model, const Options *options) {
    if (!model->network.settings.causal)
        return fail(TAGLINE_ERROR_USAGE,
                    "this model looks ahead, so it cannot tag one step at a time; train one with --causal");
    TagOptions own = {
        .precision = options->tag.precision, .recall_bias = options->tag.recall_bias, .confidences = true};
    TRY(tagger_create(model, &own, NO_CACHE, &live->tagger));
    TRY(tagger_reserve_step(live->tagger, &model->features));
    Writer writer = {.tags = &model->tags};
    TRY(writer_name_tags(&writer, &live->lasting));
    live->labels = writer.names;
    live->features = &model->features;
    return TAGLINE_OK;
}

tagline_status tagline_live_new(const tagline_model *model, const tagline_options *options,
                                tagline_live **live) {
    if (!(*live = calloc(1, sizeof **live)))
        return fail_memory();
    Status status = open_live(*live, model, options_or_defaults(options));
    if (status != TAGLINE_OK) {
        tagline_live_free(*live);
        *live = nullptr;
    }
    return status;
}

static Status check_step(const FeatureSet *set, const tagline_step *step) {
    if (step->number_count != (size_t)set->number_count)
        return fail_at(NAME, 0, "the model takes %d numbers a step, not %zu; give the same as in training",
                       set->number_count, step->number_count);
    if (!step->token && !set->lacks_words)
        return fail_at(NAME, 0, "the model takes a token with each step; add it");
    if (step->token && step->token[unicode_valid_size(slice_of(step->token))])
        return fail_at(NAME, 0, "the token is not UTF-8 text; convert it to UTF-8");
    if (step->symbol_count > (set->has_symbols ? MOST_SYMBOLS : 0))
        return fail_at(NAME, 0, "the model takes at most %d symbols a step, not %zu; leave out the others",
                       set->has_symbols ? MOST_SYMBOLS : 0, step->symbol_count);
    if (set->has_symbols && !step->symbols)
        return fail_at(NAME, 0, "the model takes symbols too; give the same features as in training");
    return matrix_check_finite(NAME, 0, (tagline_matrix){step->numbers, 1, step->number_count});
}

static Status answer(tagline_live *live, const Token *token, tagline_live_tag *tag) {
    int32_t id;
    float probability;
    TRY(tagger_follow(live->tagger, token, 1,
                      &(Path){.tags = &id, .confidence = &probability, .link = &probability}, 0));
    *tag = (tagline_live_tag){live->labels[id].data, id, MIN(probability, 1)};
    return TAGLINE_OK;
}

tagline_status tagline_live_step(tagline_live *live, const tagline_step *step, tagline_live_tag *tag) {
    TRY(check_step(live->features, step));
    for (size_t i = 0; i < step->symbol_count; i++)
        live->symbols[i] = slice_of(step->symbols[i]);
    Token token = {.word = slice_of(live->features->lacks_words ? "" : step->token),
                   .features = &(Features){step->numbers, live->symbols, step->symbol_count}};
    return answer(live, &token, tag);
}

tagline_status tagline_live_step_json(tagline_live *live, const char *record, tagline_live_tag *tag) {
    arena_reset(&live->parsed);
    Sentence sentence;
    TRY(sentence_from_json(NAME, slice_of(record), live->features, &live->parsed, &sentence));
    if (sentence.token_count != 1)
        return fail_at(NAME, 0, "the record has %zu steps; give it one", sentence.token_count);
    return answer(live, sentence.tokens, tag);
}

void tagline_live_restart(tagline_live *live) {
    tagger_restart(live->tagger);
}

void tagline_live_free(tagline_live *live) {
    if (!live)
        return;
    tagger_free(live->tagger);
    arena_free(&live->lasting);
    arena_free(&live->parsed);
    free(live);
}
