/* From files and options to a run that is ready for its first epoch. */
#include <stdlib.h>
#include <xxhash.h>

#include "train/choose.h"
#include "train/memory.h"
#include "train/origin.h"
#include "train/statistics.h"

static Status read_data(Run *run) {
    const TrainJob *job = run->job;
    Model *model = run->model;
    TrainingData *data = &run->data;
    ReadOptions options = run->origin ? origin_read_options(run->origin, job->read) : job->read;
    TRY(corpus_read(job->paths, job->path_count, &options, &model->tokeniser, &job->listener, &data->corpus));
    if (run->origin)
        TRY(origin_check_corpus(run->origin, &data->corpus, &job->read));
    TRY(data_split(data, job->dev == nullptr));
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

/* The options that describe the labelled files' format do not bind it, unless it must have their features. */
static Status read_unlabelled(Run *run) {
    const TrainJob *job = run->job;
    ReadOptions options = {
        .encoding = job->read.encoding, .on_error = job->read.on_error, .in_memory = job->read.in_memory};
    if (!feature_set_is_empty(&run->model->features))
        options = read_options_following(job->read, &run->model->features);
    ReadJob reading = {&options, &job->listener, .tokeniser = &run->model->tokeniser};
    TRY(unlabelled_read(&run->unlabelled, job->unlabelled, &reading, memory_allowed() / 2));
    listener_note(&job->listener, "%zu unlabelled %ss", run->unlabelled.tokens,
                  feature_set_step_noun(&run->model->features));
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
    Documents labelled = {training->documents, training->size.documents};
    TRY(statistics_learn(model, run->origin, labelled, run->job->paths[0]));
    TRY(vocabulary_learn(&model->vocabulary, labelled,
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

static void note_sizes(const Listener *listener, const Model *model) {
    const char *sequence = feature_set_sequence_noun(&model->features);
    listener_note(listener, "%zu %ss and %zu %ss to train on, %zu %ss for dev; %d %s",
                  model->training.sentences, sequence, model->training.tokens,
                  feature_set_step_noun(&model->features), model->dev.sentences, sequence,
                  string_table_count(&model->tags.labels),
                  model->tags.scheme == SCHEME_PLAIN ? "plain tags" : "span labels");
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
    Settings settings;
    TRY(choose_settings(run, &settings));
    note_sizes(&job->listener, model);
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
