#include "model/history.h"

#include <math.h>

/* JSON has no NaN. */
static json_t *number_or_null(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static double number_or_nan(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_t *history_to_json(const Model *model) {
    json_t *array = json_array();
    for (size_t i = 0; array && i < model->epoch_count; i++) {
        const tagline_epoch *epoch = &model->epochs[i];
        json_t *row = json_pack("{so so so sb}", "loss", number_or_null(epoch->loss), "perplexity",
                                number_or_null(epoch->perplexity), "dev_score",
                                number_or_null(epoch->dev_score), "best_so_far", epoch->is_best);
        if (json_array_append_new(array, row) != 0) {
            json_decref(array);
            array = nullptr;
        }
    }
    return array;
}

bool history_from_json(const json_t *array, Model *model) {
    if (!json_is_array(array) || json_array_size(array) > (size_t)model->network.settings.epochs)
        return false;
    model->epoch_count = json_array_size(array);
    for (size_t i = 0; i < model->epoch_count; i++) {
        const json_t *row = json_array_get(array, i);
        model->epochs[i] = (tagline_epoch){.number = (int)i + 1,
                                           .count = model->network.settings.epochs,
                                           .loss = number_or_nan(row, "loss"),
                                           .perplexity = number_or_nan(row, "perplexity"),
                                           .dev_score = number_or_nan(row, "dev_score"),
                                           .is_best = json_is_true(json_object_get(row, "best_so_far"))};
    }
    return true;
}
