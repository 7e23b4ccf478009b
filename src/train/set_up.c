/* From files and options to a run that is ready for its first epoch. */
#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "train/memory.h"
#include "train/origin.h"

/* A CRF's cost grows with the square of the tags, and past this many it outweighs the network's. */
enum { MOST_TAGS_FOR_CRF = 512 };

static Status read_data(Run *run) {
    const TrainJob *job = run->job;
    Model *model = run->model;
    TrainingData *data = &run->data;
    ReadOptions options = run->origin ? origin_read_options(run->origin, job->read) : job->read;
    TRY(corpus_read(job->paths, job->path_count, &options, &model->tokeniser, &job->listener, &data->corpus));
    if (run->origin)
        TRY(origin_check_corpus(run->origin, &data->corpus, &job->read));
    TRY(data_split(data, job->dev == NULL));
    if (!run->origin || scheme_merges_neighbours(model->tags.scheme))
        model->tags.scheme = data->corpus.scheme;
    TRY(feature_set_copy(&data->corpus.features, &model->features));
    if (!run->origin && feature_set_is_empty(&model->features)) /* running text has none */
        TRY(tokeniser_learn(data->training.documents, data->training.size.documents, &model->tokeniser));
    TRY(counter_select(&data->corpus.labels, 1, SIZE_MAX, &model->tags.labels));
    if (tagset_size(&model->tags) > MOST_TAGS)
        return fail_at(job->paths[0], 0,
                       "the network would need more than %d tags; is --label the right column?", MOST_TAGS);
    if (data->corpus.label_field)
        model->label_field = arena_copy(&model->arena, slice_of(data->corpus.label_field)).data;

    if (job->dev && strcmp(job->dev, "none") != 0) {
        options = read_options_following(options, &model->features);
        options.tag_kind = model->tags.scheme == SCHEME_PLAIN ? TAGS_PLAIN : TAGS_SPANS;
        TRY(corpus_read(&job->dev, 1, &options, &model->tokeniser, &job->listener, &data->dev_corpus));
        TRY(data_use_dev_corpus(data));
        TRY(corpus_report_new_labels(data->dev.documents, data->dev.size.documents, &model->tags,
                                     &job->listener));
    }
    model->training = data->training.size;
    model->dev = data->dev.size;
    return arena_status(&model->arena);
}

static int clamped(double value, int least, int most) {
    return (int)fmin(fmax(round(value), least), most);
}

/* A small corpus gets more epochs and smaller batches, so that it still makes enough steps. */
static Settings suit_to_corpus(Settings settings, DataSize size) {
    double tokens = (double)size.tokens,
           sentence_tokens = fmin(tokens / (double)size.sentences, MOST_EXCERPT_TOKENS);
    if (settings.epochs == BY_CORPUS)
        settings.epochs = clamped(24 * pow(200000 / tokens, 0.3), 4, 80);
    if (settings.batch == BY_CORPUS) {
        /* Few long sequences would make a step's products thin, and its gradient one-sided. */
        int least = clamped(tokens / 50 / sentence_tokens, 1, 8);
        settings.batch = clamped(clamped(tokens / 300, 60, 400) / sentence_tokens, least, 64);
    }
    if (settings.min_count == BY_CORPUS)
        settings.min_count = clamped(tokens / 200000, 2, 5);
    return settings;
}

static Settings choose_settings(const Run *run) {
    const SettingChoices *choices = &run->job->settings;
    Settings base = run->origin ? origin_settings(run->origin) : *settings_of_preset(choices->values.preset);
    bool has_documents = run->model->training.documents < run->model->training.sentences;
    if (!run->origin && !has_documents)
        base.context = 0;
    if (!run->origin && tagset_size(&run->model->tags) > MOST_TAGS_FOR_CRF)
        base.crf = false;
    if (run->job->unlabelled && base.lm_weight == 0)
        base.lm_weight = 1;
    return suit_to_corpus(settings_suited(settings_overlay(&base, choices), &run->model->features),
                          run->model->training);
}

/* A choice that the network cannot follow is refused, and not passed over. */
static Status check_choices(const Run *run, const Settings *settings) {
    const TrainJob *job = run->job;
    Settings asked = settings_overlay(settings, &job->settings);
    if (settings->causal && (asked.context || asked.char_scope != CHARS_BY_WORD))
        return fail(TAGLINE_ERROR_USAGE, "a causal model reads no later word; leave out --%s",
                    asked.context ? "context" : "char-scope");
    if (job->unlabelled && !settings_have_lm(settings))
        return fail(
            TAGLINE_ERROR_USAGE,
            "--unlabelled is for the language models, which --lm-weight 0 or --word-layers 0 leaves out");
    if (job->vectors && run->model->features.lacks_words)
        return fail_at(job->paths[0], 0,
                       "these steps have no words for --vectors; name their column with --word");
    return TAGLINE_OK;
}

/* The options that describe the labelled files' format do not bind it, unless it must have their features. */
static Status read_unlabelled(Run *run) {
    const TrainJob *job = run->job;
    ReadOptions options = {
        .encoding = job->read.encoding, .on_error = job->read.on_error, .in_memory = job->read.in_memory};
    if (!feature_set_is_empty(&run->model->features))
        options = read_options_following(job->read, &run->model->features);
    ReadJob reading = {&options, &job->listener, .tokeniser = &run->model->tokeniser};
    TRY(unlabelled_read(&run->unlabelled, job->unlabelled, &reading, memory_allowed() / 2));
    listener_note(&job->listener, "%zu unlabelled tokens", run->unlabelled.tokens);
    return TAGLINE_OK;
}

static Split unlabelled_split(const Run *run) {
    return (Split){BUFFER_ITEMS(&run->unlabelled.documents, Document),
                   {.documents = BUFFER_COUNT(&run->unlabelled.documents, Document)}};
}

static void take_fingerprints(Run *run) {
    const Vectors *vectors = &run->model->vocabulary.vectors;
    const Buffer *parts[] = {&vectors->words.bytes, &vectors->values, &vectors->scales};
    for (size_t i = 0; run->job->vectors && i < COUNT_OF(parts); i++)
        run->fingerprints.vectors =
            XXH3_64bits_withSeed(parts[i]->data, parts[i]->size, run->fingerprints.vectors);
    run->fingerprints.training = split_fingerprint(&run->data.training, &run->model->features);
    run->fingerprints.dev = split_fingerprint(&run->data.dev, &run->model->features);
    Split unlabelled = unlabelled_split(run);
    run->fingerprints.unlabelled = split_fingerprint(&unlabelled, &run->model->features);
    if (run->origin) {
        Slice bytes = tensor_file_bytes(run->model->file);
        run->fingerprints.origin = XXH3_64bits(bytes.data, bytes.size);
    }
}

static Status build_network(Run *run, const Settings *chosen) {
    Model *model = run->model;
    const Split *training = &run->data.training;
    Split unlabelled = unlabelled_split(run);
    TRY(vocabulary_learn(&model->vocabulary, (Documents){training->documents, training->size.documents},
                         (Documents){unlabelled.documents, unlabelled.size.documents}, &model->features,
                         chosen));
    TRY(network_define(&model->network, &model->parameters, chosen, &model->vocabulary, &model->features,
                       &model->tags, &model->arena));
    const Settings *settings = &model->network.settings;
    model->epochs = ARENA_ARRAY(&model->arena, tagline_epoch, (size_t)settings->epochs);
    TRY(arena_status(&model->arena));
    TRY(memory_check_network(run));
    TRY(batches_init(&run->batches, training, &model->tags, settings, &run->arena));
    TRY(optimiser_init(&run->optimiser, &model->parameters, settings, &run->arena));
    parameters_initialise(&model->parameters, random_at((uint64_t)settings->seed, 0));
    if (run->origin)
        origin_copy_weights(run->origin, model);
    return TAGLINE_OK;
}

Status run_set_up(Run *run) {
    const TrainJob *job = run->job;
    Model *model = run->model = calloc(1, sizeof *model);
    if (!model)
        return fail_memory();
    model->sharpness = 1;
    if (job->init) {
        TRY(model_load(job->init, &run->origin));
        TRY(origin_check_choices(run->origin, &job->settings));
        TRY(origin_hand_over(run->origin, model));
    }
    TRY(read_data(run));
    Settings settings = choose_settings(run);
    TRY(check_choices(run, &settings));
    listener_note(&job->listener, "%zu sentences and %zu tokens to train on, %zu sentences for dev; %d %s",
                  model->training.sentences, model->training.tokens, model->dev.sentences,
                  string_table_count(&model->tags.labels),
                  model->tags.scheme == SCHEME_PLAIN ? "plain tags" : "span labels");
    if (job->unlabelled)
        TRY(read_unlabelled(run));
    if (job->vectors) {
        Vectors *vectors = &model->vocabulary.vectors;
        TRY(vectors_read(job->vectors, (size_t)settings.vectors_limit, &job->listener, vectors));
        listener_note(&job->listener, "%d word vectors of width %d", string_table_count(&vectors->words),
                      vectors->width);
    }
    take_fingerprints(run);
    return build_network(run, &settings);
}
