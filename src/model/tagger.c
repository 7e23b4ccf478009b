#include "model/tagger.h"

#include <limits.h>
#include <stdlib.h>

#include "model/decoder.h"
#include "model/filter.h"
#include "model/model.h"
#include "model/spelling.h"

enum {
    PASS_TOKENS = 1024, /* a pass ends at the first block's end past this */
    MOST_PASS_TOKENS = PASS_TOKENS + BLOCK_TOKENS,
    WINDOW_MARGIN = 100, /* tokens that a window reads on each side of those that it tags */
    MOST_CACHE_BYTES = 96 << 20,
    ALL_CACHES_BYTES = 256 << 20,
};

struct Tagger {
    Network network; /* with this thread's packed weights */
    Decoder decoder;
    Arena lasting, scratch;

    /* Row i of the cache is the word layer's input projection of the index's spelling i. */
    WordIndex index;
    Matrix cache;
    int cached_words; /* the most that are kept from one pass to the next */

    /* Where a causal model stands in its sequence. */
    Filter filter;
    Matrix carried;

    /* The sentences that wait for the next pass. */
    Excerpt excerpts[MOST_PASS_TOKENS];
    Sentence *sentences[MOST_PASS_TOKENS];
    int waiting, waiting_tokens;
};

/* What the biases add to each tag's score, or null for nothing. */
static const float *list_steering(const Model *model, float recall_bias, Arena *arena) {
    if (model->tags.scheme == SCHEME_PLAIN || (recall_bias == 0 && model->span_bias == 0))
        return nullptr;
    int32_t count = tagset_size(&model->tags);
    float *steering = ARENA_ARRAY(arena, float, (size_t)count);
    for (int32_t tag = 0; steering && tag < count; tag++)
        steering[tag] = tag == OUTSIDE_TAG ? -recall_bias : tagset_starts_span(tag) ? model->span_bias : 0;
    return steering;
}

static Status prepare(Tagger *tagger, const Model *model, TagOptions options, int peers) {
    Packer packer = {.arena = &tagger->lasting};
    TRY(kernels_choose(&packer.kernels));
    packer.in_bytes = options.precision == PRECISION_FASTEST ? packer.kernels->bytes_are_faster
                                                             : options.precision == PRECISION_INT8;
    tagger->network = model->network;
    network_pack(&tagger->network, &packer);

    options.batch = options.batch ? options.batch : INT_MAX;
    options.n_best = MIN(options.n_best, MOST_PATHS);
    decoder_init(&tagger->decoder, packer.kernels, &model->network.crf, model->sharpness, options,
                 &tagger->lasting);
    tagger->decoder.steering = list_steering(model, options.recall_bias, &tagger->lasting);

    if (model->network.settings.causal) {
        filter_init(&tagger->filter, packer.kernels, model, tagger->decoder.steering, &tagger->lasting);
        tagger->carried = network_new_carried(&model->network, &tagger->lasting);
    }

    int row_bytes = 4 * lstm_outputs(&model->network.layers[0]) * (int)sizeof(float);
    if (peers != NO_CACHE && settings_share_words(&model->network.settings))
        tagger->cached_words = MIN(MOST_CACHE_BYTES, ALL_CACHES_BYTES / peers) / row_bytes;
    tagger->cache = network_new_projections(&model->network, &tagger->lasting,
                                            MAX(tagger->cached_words, MOST_PASS_TOKENS));
    return arena_status(&tagger->lasting);
}

Status tagger_create(const Model *model, const TagOptions *options, int peers, Tagger **tagger) {
    if (!(*tagger = calloc(1, sizeof **tagger)))
        return fail_memory();
    Status status = prepare(*tagger, model, *options, peers);
    if (status != TAGLINE_OK) {
        tagger_free(*tagger);
        *tagger = nullptr;
    }
    return status;
}

/* Runs the excerpts through the network, and makes the decoder ready for them. */
static Status score(Tagger *tagger, const Excerpt *excerpts, int count, Matrix carried, Matrix *emissions) {
    int tokens = 0, longest = 0;
    for (int i = 0; i < count; i++) {
        tokens += excerpts[i].count;
        longest = MAX(longest, excerpts[i].count);
    }
    /* A full cache starts again. The frequent words, which are most of its worth, are soon back. */
    if (string_table_count(&tagger->index.spellings) + tokens > tagger->cached_words)
        word_index_clear(&tagger->index);
    arena_reset(&tagger->scratch);

    Batch batch;
    Pass pass;
    Compute on = compute_solo(tagger->decoder.kernels);
    Status status =
        batch_build(&tagger->index, &tagger->network.settings, excerpts, count, &tagger->scratch, &batch);
    if (status == TAGLINE_OK) {
        Planner planner = {.arena = &tagger->scratch, .kernels = on.kernels, .team_size = 1};
        network_plan(&tagger->network, &planner, &batch, tagger->cache, carried, &pass);
        decoder_plan(&tagger->decoder, longest, &tagger->scratch);
        status = arena_status(&tagger->scratch);
    }
    if (status != TAGLINE_OK) {
        word_index_free(&tagger->index); /* it lists words that never reached the cache */
        return status;
    }
    network_forward(&on, &tagger->network, &pass);
    *emissions = pass.emissions;
    return TAGLINE_OK;
}

static void close_causal_path(const Tagger *tagger, Sentence *sentence) {
    tagset_close(tagger->filter.tags, sentence->paths->tags, sentence->token_count);
    sentence->paths->probability = path_probability(sentence->paths, sentence->token_count);
    sentence->path_count = 1;
}

static int wanted_paths(const Tagger *tagger) {
    return MAX(tagger->decoder.options.n_best, 1);
}

static void decode(Tagger *tagger, Matrix emissions, Sentence *sentence) {
    if (tagger->network.settings.causal) {
        filter_restart(&tagger->filter);
        filter_run(&tagger->filter, emissions, sentence->paths, 0);
        close_causal_path(tagger, sentence);
    } else {
        sentence->path_count = decoder_run(&tagger->decoder, emissions, (Pin){.token = NO_ROW},
                                           wanted_paths(tagger), sentence->paths);
    }
}

static Status tag_waiting(Tagger *tagger, Arena *arena) {
    int count = tagger->waiting, wanted = wanted_paths(tagger);
    tagger->waiting = tagger->waiting_tokens = 0;
    if (count == 0)
        return TAGLINE_OK;
    Matrix emissions;
    TRY(score(tagger, tagger->excerpts, count, (Matrix){}, &emissions));
    for (int i = 0, row = 0; i < count; row += tagger->excerpts[i++].count) {
        Sentence *sentence = tagger->sentences[i];
        if (!(sentence->paths =
                  decoder_new_paths(&tagger->decoder, sentence->token_count, (size_t)wanted, arena)))
            return fail_memory();
        decode(tagger, matrix_rows(emissions, row, tagger->excerpts[i].count), sentence);
    }
    return TAGLINE_OK;
}

static void copy_path(const Path *from, size_t from_at, Path *to, size_t to_at, size_t count) {
    memcpy(to->tags + to_at, from->tags + from_at, count * sizeof *to->tags);
    if (to->confidence) {
        memcpy(to->confidence + to_at, from->confidence + from_at, count * sizeof *to->confidence);
        memcpy(to->link + to_at, from->link + from_at, count * sizeof *to->link);
    }
}

/* A sentence longer than a block is tagged in overlapping windows, and has one path. Each window must agree
 * with the last tag that is settled, so the whole is well formed. */
static Status tag_in_windows(Tagger *tagger, Sentence *sentence, Arena *arena) {
    size_t length = sentence->token_count;
    Path *whole = decoder_new_paths(&tagger->decoder, length, 1, arena);
    TRY(arena_status(arena));
    for (size_t settled = 0; settled < length;) {
        size_t start = settled ? settled - WINDOW_MARGIN : 0, end = MIN(start + BLOCK_TOKENS, length);
        Excerpt window = {
            .tokens = sentence->tokens + start, .count = (int)(end - start), .starts_block = true};
        Matrix emissions;
        TRY(score(tagger, &window, 1, (Matrix){}, &emissions));
        Path *part = decoder_new_paths(&tagger->decoder, end - start, 1, &tagger->scratch);
        TRY(arena_status(&tagger->scratch));
        Pin pin = settled ? (Pin){WINDOW_MARGIN - 1, whole->tags[settled - 1]} : (Pin){.token = NO_ROW};
        decoder_run(&tagger->decoder, emissions, pin, 1, part);
        size_t count = (end == length ? end : end - WINDOW_MARGIN) - settled;
        copy_path(part, settled - start, whole, settled, count);
        settled += count;
    }
    whole->probability = path_probability(whole, length);
    sentence->paths = whole;
    sentence->path_count = 1;
    return TAGLINE_OK;
}

void tagger_restart(Tagger *tagger) {
    filter_restart(&tagger->filter);
    tagger->filter.kernels->fill(tagger->carried, 0);
}

Status tagger_follow(Tagger *tagger, const Token *steps, size_t count, Path *path, size_t at) {
    for (size_t done = 0; done < count; done += PASS_TOKENS) {
        Excerpt next = {.tokens = steps + done, .count = (int)MIN(PASS_TOKENS, count - done)};
        Matrix emissions;
        TRY(score(tagger, &next, 1, tagger->carried, &emissions));
        filter_run(&tagger->filter, emissions, path, at + done);
    }
    return TAGLINE_OK;
}

/* It follows the largest step that there can be, and then leaves one block of scratch memory that holds all
 * of that. */
Status tagger_reserve_step(Tagger *tagger, const FeatureSet *features) {
    /* The characters that grow most in NFC, and when they are folded. */
    const Slice growing[] = {slice_of("\U0001D160"), slice_of("\u1F87")};
    enum { CHARS = 4 * MOST_SPELLING_CHARS };
    char word[4 * CHARS];
    Features largest = {ARENA_ZEROS(&tagger->lasting, float, (size_t)features->number_count),
                        ARENA_ZEROS(&tagger->lasting, Slice, MOST_SYMBOLS), MOST_SYMBOLS};
    TRY(arena_status(&tagger->lasting));
    tagger_restart(tagger);
    for (const Slice *point = growing; point < growing + COUNT_OF(growing); point++) {
        for (size_t i = 0; i < CHARS; i++)
            memcpy(word + i * point->size, point->data, point->size);
        Token step = {.word = {word, CHARS * point->size}, .features = &largest};
        TRY(tagger_follow(tagger, &step, 1, &(Path){.tags = &(int32_t){}}, 0));
    }
    ARENA_ARRAY(&tagger->scratch, char, 2 * arena_size(&tagger->scratch));
    tagger_restart(tagger);
    return arena_status(&tagger->scratch);
}

/* A causal model needs no overlap: it carries its state through a sentence of any length. */
static Status tag_by_following(Tagger *tagger, Sentence *sentence, Arena *arena) {
    if (!(sentence->paths = decoder_new_paths(&tagger->decoder, sentence->token_count, 1, arena)))
        return fail_memory();
    tagger_restart(tagger);
    TRY(tagger_follow(tagger, sentence->tokens, sentence->token_count, sentence->paths, 0));
    close_causal_path(tagger, sentence);
    return TAGLINE_OK;
}

static Status tag_document(Tagger *tagger, Document *document, Arena *arena) {
    size_t block_tokens = 0;
    for (size_t i = 0; i < document->sentence_count; i++) {
        Sentence *s = &document->sentences[i];
        bool starts_block =
            starts_new_block(&block_tokens, s->token_count) || !tagger->network.settings.context;
        if (s->token_count > BLOCK_TOKENS) {
            TRY((tagger->network.settings.causal ? tag_by_following : tag_in_windows)(tagger, s, arena));
            continue;
        }
        if (starts_block &&
            (tagger->waiting_tokens >= PASS_TOKENS || tagger->waiting >= tagger->decoder.options.batch))
            TRY(tag_waiting(tagger, arena));
        tagger->excerpts[tagger->waiting] =
            (Excerpt){.tokens = s->tokens, .count = (int)s->token_count, .starts_block = starts_block};
        tagger->sentences[tagger->waiting++] = s;
        tagger->waiting_tokens += (int)s->token_count;
    }
    return TAGLINE_OK;
}

Status tagger_tag(Tagger *tagger, Document *documents, size_t count, Arena *arena) {
    tagger->waiting = tagger->waiting_tokens = 0;
    for (size_t i = 0; i < count; i++)
        TRY(tag_document(tagger, &documents[i], arena));
    return tag_waiting(tagger, arena);
}

void tagger_free(Tagger *tagger) {
    if (!tagger)
        return;
    word_index_free(&tagger->index);
    arena_free(&tagger->lasting);
    arena_free(&tagger->scratch);
    free(tagger);
}
