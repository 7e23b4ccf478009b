#include "model/settings.h"

#include <limits.h>

#define SETTING(member, name, value, kind, least, most, help)                                                \
    {{name, value, help, TAGLINE_TRAIN, 0, true}, kind, offsetof(Settings, member), least, most}

/* clang-format off */
const Field SETTING_FIELDS[] = {
    SETTING(preset, "preset", "fast|paper|accurate", FIELD_CHOICE, 0, 0, "the starting values of all other settings (fast)"),
    SETTING(epochs, "epochs", "N", FIELD_INT, 1, 100000, "passes over the training data"),
    SETTING(batch, "batch", "N", FIELD_INT, 1, 100000, "sentences in a training step"),
    SETTING(seed, "seed", "N", FIELD_INT, 0, INT_MAX, "the source of all randomness"),
    SETTING(patience, "patience", "N", FIELD_INT, 0, 100000, "stop after N epochs without a better dev score; 0 never"),
    SETTING(vectors_limit, "vectors-limit", "N", FIELD_INT, 0, INT_MAX, "keep only the first N word vectors; 0 keeps all"),
    SETTING(char_embedding, "char-embedding", "N", FIELD_INT, 1, 1024, "width of a character's vector"),
    SETTING(char_hidden, "char-hidden", "N", FIELD_INT, 0, 2048, "units in each character reader; 0 for no readers"),
    SETTING(char_scope, "char-scope", "word|sentence", FIELD_CHOICE, 0, 0, "what a character reader reads at one go"),
    SETTING(word_embedding, "word-embedding", "N", FIELD_INT, 1, 4096, "width of a word's vector, without --vectors"),
    SETTING(affix_embedding, "affix-embedding", "N", FIELD_INT, 0, 1024, "width of a prefix's, suffix's or shape's vector; 0 for none"),
    SETTING(feature_embedding, "feature-embedding", "N", FIELD_INT, 0, 4096, "width of the vector that a step's --features become"),
    SETTING(highway_layers, "highway-layers", "N", FIELD_INT, 0, 16, "layers in each highway stack"),
    SETTING(word_hidden, "word-hidden", "N", FIELD_INT, 1, 2048, "units in each direction of the word LSTM"),
    SETTING(word_layers, "word-layers", "N", FIELD_INT, 0, 8, "layers of the word LSTM; 0 for none"),
    SETTING(context, "context", "N", FIELD_INT, 0, 1024, "width of the document context; 0 for none"),
    SETTING(causal, "causal", nullptr, FIELD_SWITCH, 0, 0, "look only backwards, so that steps can be tagged as they come"),
    SETTING(crf, "crf", "on|off", FIELD_SWITCH, 0, 0, "score whole paths; off scores each token alone"),
    SETTING(lm_weight, "lm-weight", "X|learned", FIELD_REAL, 0, 1000, "weight of the language models' loss; 0 for none"),
    SETTING(lm_words, "lm-words", "N", FIELD_INT, 0, 1000000, "the most words that the language models tell apart"),
    SETTING(pretrain, "pretrain", "N", FIELD_INT, 0, 1000, "passes over the --unlabelled text before the first epoch"),
    SETTING(unlabelled_share, "unlabelled-share", "X", FIELD_REAL, 0, 100, "--unlabelled tokens in a step, for each labelled one"),
    SETTING(min_count, "min-count", "N", FIELD_INT, 2, INT_MAX, "rarer words and characters are unknown"),
    SETTING(tune_count, "tune-count", "N", FIELD_INT, 1, INT_MAX, "rarer words keep their pretrained vector as it is"),
    SETTING(dropout, "dropout", "X", FIELD_REAL, 0, 0.95, "dropout after each word LSTM layer"),
    SETTING(input_dropout, "input-dropout", "X", FIELD_REAL, 0, 0.95, "dropout on word vectors and around highway layers"),
    SETTING(char_dropout, "char-dropout", "X", FIELD_REAL, 0, 0.95, "dropout on character vectors"),
    SETTING(word_dropout, "word-dropout", "X", FIELD_REAL, 0, 0.95, "share of words that are treated as unknown"),
    SETTING(context_dropout, "context-dropout", "X", FIELD_REAL, 0, 0.95, "share of sentences cut off from their document"),
    SETTING(join, "join", "X", FIELD_REAL, 0, 0.95, "share of a document's sentences that are learned run together"),
    SETTING(adversary, "adversary", "X", FIELD_REAL, 0, 10, "how far each input is pushed the way that hurts most; 0 for not at all"),
    SETTING(optimiser, "optimiser", "sgd|adamw", FIELD_CHOICE, 0, 0, "the update rule"),
    SETTING(rate, "rate", "X", FIELD_REAL, 1e-9, 1e9, "peak learning rate"),
    SETTING(schedule, "schedule", "cosine|inverse", FIELD_CHOICE, 0, 0, "how the rate falls"),
    SETTING(warmup, "warmup", "X", FIELD_REAL, 0, 1, "share of the run over which the rate rises"),
    SETTING(momentum, "momentum", "X", FIELD_REAL, 0, 0.999, "SGD's momentum, or AdamW's first beta"),
    SETTING(weight_decay, "weight-decay", "X", FIELD_REAL, 0, 10, "decoupled weight decay"),
    SETTING(clip, "clip", "X", FIELD_REAL, 0, 1e9, "largest gradient norm; 0 for no limit"),
    SETTING(average, "average", "X", FIELD_REAL, 0, 1, "span of the weights' moving average, as a share of the run; 0 for none"),
    SETTING(tune_recall, "tune-recall", "on|off", FIELD_SWITCH, 0, 0, "favour spans of words, if the model finds too few on dev"),
    SETTING(mixed_precision, "mixed-precision", "on|off", FIELD_SWITCH, 0, 0, "train with products in 16 bits, where the processor is faster at them"),
};

static const Settings PRESETS[] = {
    [PRESET_FAST] = {
        .preset = PRESET_FAST, .epochs = BY_CORPUS, .batch = BY_CORPUS, .seed = 1,
        .char_embedding = 24, .char_hidden = 32, .char_scope = CHARS_BY_WORD, .highway_layers = 1,
        .word_embedding = 48, .affix_embedding = 32, .feature_embedding = 128, .word_hidden = 64, .word_layers = 1, .context = 32,
        .crf = true, .lm_words = 1000, .pretrain = 1, .unlabelled_share = 0.5f,
        .min_count = BY_CORPUS, .tune_count = 5,
        .dropout = 0.4f, .input_dropout = 0.25f, .word_dropout = 0.05f, .context_dropout = 0.1f, .join = 0.15f,
        .optimiser = OPTIMISER_ADAMW, .rate = 0.006f, .warmup = 0.03f, .momentum = 0.9f,
        .weight_decay = 0.03f, .clip = 5, .average = 0.1f, .tune_recall = true, .mixed_precision = true,
    },
    [PRESET_PAPER] = {
        .preset = PRESET_PAPER, .epochs = 50, .batch = 10, .seed = 1,
        .char_embedding = 30, .char_hidden = 300, .char_scope = CHARS_BY_SENTENCE, .highway_layers = 1,
        .word_embedding = 100, .feature_embedding = 300, .word_hidden = 150, .word_layers = 1,
        .crf = true, .lm_weight = 1, .lm_words = 30000, .pretrain = 1, .unlabelled_share = 0.5f,
        .min_count = 5, .tune_count = 1,
        .dropout = 0.5f, .input_dropout = 0.5f, .char_dropout = 0.5f,
        .optimiser = OPTIMISER_SGD, .rate = 0.015f, .momentum = 0.9f, .clip = 5, .mixed_precision = true,
    },
    [PRESET_ACCURATE] = {
        .preset = PRESET_ACCURATE, .epochs = BY_CORPUS, .batch = BY_CORPUS, .seed = 1,
        .char_embedding = 32, .char_hidden = 48, .char_scope = CHARS_BY_WORD, .highway_layers = 1,
        .word_embedding = 64, .affix_embedding = 32, .feature_embedding = 256, .word_hidden = 96, .word_layers = 2, .context = 64,
        .crf = true, .lm_words = 1000, .pretrain = 1, .unlabelled_share = 0.5f,
        .min_count = BY_CORPUS, .tune_count = 5,
        .dropout = 0.4f, .input_dropout = 0.25f, .char_dropout = 0.15f, .word_dropout = 0.05f, .context_dropout = 0.1f,
        .join = 0.15f, .adversary = 0.022f,
        .optimiser = OPTIMISER_ADAMW, .rate = 0.004f, .warmup = 0.03f, .momentum = 0.9f,
        .weight_decay = 0.03f, .clip = 5, .average = 0.2f, .tune_recall = true, .mixed_precision = true,
    },
};
/* clang-format on */

const size_t SETTING_COUNT = COUNT_OF(SETTING_FIELDS);
static_assert(COUNT_OF(SETTING_FIELDS) <= 64, "SettingChoices has a bit for each");

const Settings *settings_of_preset(Preset preset) {
    return &PRESETS[preset];
}

Settings settings_overlay(const Settings *base, const SettingChoices *choices) {
    Settings settings = *base;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (choices->given >> i & 1)
            field_copy(&SETTING_FIELDS[i], &choices->values, &settings);
    return settings;
}

Settings settings_suited(Settings settings, const FeatureSet *features) {
    settings.feature_embedding = feature_set_is_empty(features) ? 0 : MAX(1, settings.feature_embedding);
    if (features->lacks_words)
        settings.char_hidden = settings.affix_embedding = settings.context = 0;
    if (settings.causal) {
        settings.char_scope = CHARS_BY_WORD;
        settings.context = 0;
    }
    return settings;
}

json_t *settings_to_json(const Settings *settings) {
    json_t *object = json_object();
    Buffer text = {};
    for (size_t i = 0; i < SETTING_COUNT && object; i++, text.size = 0) {
        field_format(&SETTING_FIELDS[i], settings, &text);
        if (text.failed ||
            json_object_set_new(object, SETTING_FIELDS[i].about.name, json_stringn(text.data, text.size))) {
            json_decref(object);
            object = nullptr;
        }
    }
    buffer_free(&text);
    return object;
}

Status settings_from_json(const json_t *object, Settings *settings) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const char *text = json_string_value(json_object_get(object, SETTING_FIELDS[i].about.name));
        const char *zero = SETTING_FIELDS[i].kind == FIELD_SWITCH ? "off" : "0";
        TRY(field_parse(&SETTING_FIELDS[i], text ? text : zero, settings));
    }
    return TAGLINE_OK;
}
