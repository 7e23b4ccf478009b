#include "train/choose.h"

#include <math.h>

#include "train/origin.h"

/* A CRF's cost grows with the square of the tags, and past this many it outweighs the network's. */
enum { MOST_TAGS_FOR_CRF = 512 };

static bool is_of_numbers(const Model *model) {
    return model->features.lacks_words && model->features.number_count > 0;
}

static Settings preset_for(const Model *model, Preset preset) {
    Settings settings = *settings_of_preset(preset);
    if (model->training.documents == model->training.sentences)
        settings.context = 0;
    if (tagset_size(&model->tags) > MOST_TAGS_FOR_CRF)
        settings.crf = false;
    /* A word says much alone. A vector of readings says little, and needs a deeper network, trained more
     * gently. */
    if (is_of_numbers(model) && preset != PRESET_PAPER) {
        settings.word_layers = 3;
        settings.word_hidden = settings.word_hidden * 3 / 2;
        settings.rate = 0.004f;
    }
    /* AdamW moves every weight by about the rate, so a sum over many numbers moves further. */
    if (model->features.number_count && preset != PRESET_PAPER)
        settings.rate = fminf(settings.rate, 0.002f * sqrtf(768 / (float)model->features.number_count));
    return settings;
}

static int clamped(double value, int least, int most) {
    return (int)fmin(fmax(round(value), least), most);
}

/* A small corpus gets more epochs and smaller batches, so that it still makes enough steps. */
static Settings suit_to_size(Settings settings, const Model *model) {
    double tokens = (double)model->training.tokens;
    double sentence_tokens = fmin(tokens / (double)model->training.sentences, MOST_EXCERPT_TOKENS);
    if (settings.epochs == BY_CORPUS) {
        double usual = (settings.preset == PRESET_ACCURATE ? 72 : 24) * (is_of_numbers(model) ? 0.4 : 1);
        settings.epochs = clamped(usual * pow(200000 / tokens, 0.3), 4, 80);
    }
    if (settings.batch == BY_CORPUS) {
        int step_tokens = clamped(tokens / (is_of_numbers(model) ? 100 : 300), 60, 400);
        /* Few long sequences would make a step's products thin, and its gradient one-sided. */
        int least = sentence_tokens < 100 ? 1 : clamped(tokens / 50 / sentence_tokens, 1, 8);
        settings.batch = clamped(step_tokens / sentence_tokens, least, 64);
    }
    if (settings.min_count == BY_CORPUS)
        settings.min_count = clamped(tokens / 200000, 2, 5);
    return settings;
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

Status choose_settings(const Run *run, Settings *settings) {
    const SettingChoices *choices = &run->job->settings;
    Settings base =
        run->origin ? origin_settings(run->origin) : preset_for(run->model, choices->values.preset);
    if (run->job->unlabelled && base.lm_weight == 0)
        base.lm_weight = 1;
    *settings =
        suit_to_size(settings_suited(settings_overlay(&base, choices), &run->model->features), run->model);
    return check_choices(run, settings);
}
