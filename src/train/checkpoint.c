#include "train/checkpoint.h"

#include <inttypes.h>

#include "model/history.h"

static const char *const STATE_NAMES[STATE_COUNT] = {"weights", "best", "momentum", "squares", "average"};

static json_t *hash_to_json(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

/* The keys are as messages name them. */
static json_t *inputs_to_json(const Run *run) {
    return json_pack("{so so so so so}", "training data", hash_to_json(run->fingerprints.training),
                     "unlabelled text (--unlabelled)", hash_to_json(run->fingerprints.unlabelled),
                     "dev data (--dev)", hash_to_json(run->fingerprints.dev), "word vectors (--vectors)",
                     hash_to_json(run->fingerprints.vectors), "first weights (--init)",
                     hash_to_json(run->fingerprints.origin));
}

static json_t *describe(const Run *run) {
    return json_pack("{so so so sI sf}", "inputs", inputs_to_json(run), "settings",
                     settings_to_json(&run->model->network.settings), "epochs", history_to_json(run->model),
                     "steps", (json_int_t)run->optimiser.steps, "span_bias", (double)run->model->span_bias);
}

Status checkpoint_save(const Run *run) {
    Output output;
    TRY(output_open(&output, (Destination){.path = run->checkpoint}));
    TensorList list = {};
    for (State state = 0; state < STATE_COUNT; state++)
        if (run->optimiser.states[state])
            tensor_list_add(&list, STATE_NAMES[state], TENSOR_F32, 1, (int64_t)run->optimiser.size,
                            run->optimiser.states[state]);
    json_t *about = describe(run);
    Status status = about ? tensor_file_write(&output, "checkpoint", about, &list) : fail_memory();
    json_decref(about);
    buffer_free(&list);
    return output_close(&output, status);
}

/* The first key of now[section] whose value differs in then[section], or null. */
static const char *first_change(const json_t *now, const json_t *then, const char *section) {
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(now, section), key, value) {
        if (!json_equal(value, json_object_get(json_object_get(then, section), key)))
            return key;
    }
    return nullptr;
}

static Status check_same_run(const char *path, const json_t *now, const json_t *then) {
    static const char ADVICE[] = "resume with the same, or delete the checkpoint to start again";
    const char *key = first_change(now, then, "inputs");
    if (key)
        return fail_at(path, 0, "this checkpoint was made with other %s; %s", key, ADVICE);
    if (!(key = first_change(now, then, "settings")))
        return TAGLINE_OK;
    const char *was = json_string_value(json_object_get(json_object_get(then, "settings"), key));
    return fail_at(path, 0, "this checkpoint was made with --%s %.40s; %s", key, was ? was : "unset", ADVICE);
}

static Status restore(Run *run, const TensorFile *file) {
    const json_t *about = tensor_file_about(file);
    json_t *now = describe(run);
    Status status = now ? check_same_run(run->checkpoint, now, about) : fail_memory();
    json_decref(now);
    TRY(status);
    Optimiser *optimiser = &run->optimiser;
    optimiser->steps = json_integer_value(json_object_get(about, "steps"));
    if (optimiser->steps < 0 || optimiser->steps > INT64_MAX / 2 ||
        !model_read_span_bias(about, run->model) ||
        !history_from_json(json_object_get(about, "epochs"), run->model))
        return fail_model(run->checkpoint, "the checkpoint is damaged; delete it to start again");
    for (State state = 0; state < STATE_COUNT; state++) {
        if (!optimiser->states[state])
            continue;
        Tensor tensor;
        TRY(tensor_file_get(file, STATE_NAMES[state], TENSOR_F32, 1, (int64_t)optimiser->size, &tensor));
        memcpy(optimiser->states[state], tensor.data, optimiser->size * sizeof(float));
    }
    return TAGLINE_OK;
}

Status checkpoint_load(Run *run) {
    TensorFile *file;
    TRY(tensor_file_open(run->checkpoint, "checkpoint", &file));
    Status status = restore(run, file);
    tensor_file_close(file);
    return status;
}
