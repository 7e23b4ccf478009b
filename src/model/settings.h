/* Everything that shapes a network or its training. A preset is one row of these. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/field.h"
#include "text/features.h"

typedef enum { PRESET_FAST, PRESET_PAPER, PRESET_ACCURATE } Preset;
typedef enum { CHARS_BY_WORD, CHARS_BY_SENTENCE } CharScope;
typedef enum { OPTIMISER_SGD, OPTIMISER_ADAMW } OptimiserKind;
typedef enum { SCHEDULE_COSINE, SCHEDULE_INVERSE } Schedule;

/* BY_CORPUS in a preset: training picks the value to suit its data. */
static constexpr int BY_CORPUS = -1;
static constexpr int LM_WEIGHT_LEARNED = FIELD_WORD;

typedef struct {
    /* The network's shape */
    Preset preset;
    int char_embedding, char_hidden;
    CharScope char_scope;
    int word_embedding, affix_embedding, feature_embedding, highway_layers, word_hidden, word_layers, context;
    bool crf, causal;
    int vectors_limit;

    /* Its training */
    float lm_weight;
    int lm_words, pretrain;
    float unlabelled_share;
    int min_count, tune_count;
    float dropout, input_dropout, char_dropout, word_dropout, context_dropout, join, adversary;
    OptimiserKind optimiser;
    float rate, momentum, weight_decay, clip, warmup, average;
    Schedule schedule;
    bool tune_recall, mixed_precision;
    int epochs, batch, patience, seed;
} Settings;

extern const Field SETTING_FIELDS[];
extern const size_t SETTING_COUNT;

/* The settings that a user gave: bit i of `given` stands for SETTING_FIELDS[i]. */
typedef struct {
    Settings values;
    uint64_t given;
} SettingChoices;

const Settings *settings_of_preset(Preset preset);

/* `base` with the user's choices laid over it. */
Settings settings_overlay(const Settings *base, const SettingChoices *choices);

static inline bool settings_is_shape(const Field *field) {
    return field->offset < offsetof(Settings, lm_weight);
}

/* Switches off the parts of the network that the steps give nothing to read, or that would look ahead. */
Settings settings_suited(Settings settings, const FeatureSet *features);

static inline int settings_directions(const Settings *settings) {
    return settings->causal ? 1 : 2;
}

static inline bool settings_read_sentences(const Settings *settings) {
    return settings->char_hidden > 0 && settings->char_scope == CHARS_BY_SENTENCE;
}

/* Language models are heads on the first LSTMs that read whole sentences. */
static inline bool settings_have_lm(const Settings *settings) {
    return settings->lm_weight != 0 && (settings_read_sentences(settings) || settings->word_layers > 0);
}

/* Whether what the word layer gets for a word depends on its spelling alone, and so is computed only once. */
static inline bool settings_share_words(const Settings *settings) {
    return !settings_read_sentences(settings) && !settings->feature_embedding && settings->word_layers > 0;
}

/* An object of each setting's name and its value as text, or null without memory. */
json_t *settings_to_json(const Settings *settings);

/* Fails unless every setting is valid. One that is missing is 0, so a new setting must be off at 0. */
Status settings_from_json(const json_t *object, Settings *settings);
