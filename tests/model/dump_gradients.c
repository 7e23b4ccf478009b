/* dump_gradients MODEL LABELLED OUT
 * Writes the loss and every gradient, with the labelled file as one batch and dropout off, as safetensors. */
#include <stdio.h>

#include "model/loss.h"
#include "model/model.h"
#include "text/corpus.h"

typedef struct {
    Model *model;
    Corpus corpus;
    WordIndex index;
    Arena arena;
} Job;

static Status build_batch(Job *job, Batch *batch) {
    const Corpus *corpus = &job->corpus;
    Excerpt *excerpts = ARENA_ARRAY(&job->arena, Excerpt, corpus->sentence_count), *next = excerpts;
    int32_t *gold = ARENA_ARRAY(&job->arena, int32_t, corpus->token_count);
    TRY(arena_status(&job->arena));
    for (const Document *d = corpus->documents; d < corpus->documents + corpus->document_count; d++)
        for (const Sentence *s = d->sentences; s < d->sentences + d->sentence_count; s++) {
            tagset_encode(&job->model->tags, s, gold);
            if (job->model->network.settings.causal)
                tagset_open(&job->model->tags, gold, s->token_count);
            *next++ = (Excerpt){s->tokens, gold, (int)s->token_count, .starts_block = s == d->sentences};
            gold += s->token_count;
        }
    return batch_build(&job->index, &job->model->network.settings, excerpts, (int)corpus->sentence_count,
                       &job->arena, batch);
}

static Status differentiate(Job *job, Loss *loss) {
    Network *network = &job->model->network;
    Settings *settings = &network->settings;
    settings->dropout = settings->input_dropout = settings->char_dropout = settings->word_dropout = 0;
    Parameters *table = &job->model->parameters;
    for (Parameter *parameter = table->items; parameter < table->items + table->count; parameter++)
        parameter->gradient.data = ARENA_ZEROS(&job->arena, float, parameter_size(parameter));

    Batch batch;
    LossTape tape = {};
    Planner planner = {.arena = &job->arena, .team_size = 1, .learns = true};
    TRY(kernels_choose(&planner.kernels));
    TRY(build_batch(job, &batch));
    TRY(loss_plan(network, &planner, &batch, &tape));
    *loss = loss_compute(&(Compute){.kernels = planner.kernels, .team = SOLO}, network, &tape);
    return TAGLINE_OK;
}

static Status write_gradients(const Parameters *table, Loss loss, const char *path) {
    Output output;
    TRY(output_open(&output, (Destination){.path = path}));
    TensorList list = {};
    for (const Parameter *p = table->items; p < table->items + table->count; p++)
        tensor_list_add(&list, p->name, TENSOR_F32, p->gradient.rows, p->gradient.columns, p->gradient.data);
    json_t *about =
        json_pack("{sf sf sf}", "tagging", loss.tagging, "language", loss.language, "joint", loss.joint);
    Status status = output_close(&output, tensor_file_write(&output, "gradients", about, &list));
    json_decref(about);
    buffer_free(&list);
    return status;
}

static Status run(Job *job, const char *model, const char *labelled, const char *out) {
    TRY(model_load(model, &job->model));
    ReadOptions options = read_options_following((ReadOptions){}, &job->model->features);
    TRY(corpus_read(&labelled, 1, &options, &job->model->tokeniser, &(Listener){}, &job->corpus));
    Loss loss;
    TRY(differentiate(job, &loss));
    return write_gradients(&job->model->parameters, loss, out);
}

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("usage: dump_gradients MODEL LABELLED OUT\n", stderr);
        return 2;
    }
    Job job = {};
    Status status = run(&job, arguments[1], arguments[2], arguments[3]);
    if (status != TAGLINE_OK)
        fprintf(stderr, "%s\n", tagline_error());
    arena_free(&job.arena);
    word_index_free(&job.index);
    corpus_free(&job.corpus);
    model_free(job.model);
    return status != TAGLINE_OK;
}
