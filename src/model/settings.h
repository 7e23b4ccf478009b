/* Everything that shapes a network or its training. A preset is one row of these. */
#pragma once

#include <stdint.h>

#include "base/field.h"

typedef enum { PRESET_FAST, PRESET_PAPER } Preset;
typedef enum { CHARS_BY_WORD, CHARS_BY_SENTENCE } CharScope;
typedef enum { OPTIMISER_SGD, OPTIMISER_ADAMW } OptimiserKind;
typedef enum { SCHEDULE_COSINE, SCHEDULE_INVERSE } Schedule;

/* BY_CORPUS in a preset: training picks the value to suit its data. */
enum { BY_CORPUS = -1, LM_WEIGHT_LEARNED = FIELD_WORD };

typedef struct {
    Preset preset;
    int char_embedding, char_hidden;
    CharScope char_scope;
    int word_embedding, affix_embedding, highway_layers, word_hidden, word_layers, context;
    bool crf;
    float lm_weight;
    int min_count, tune_count, vectors_limit;
    float dropout, input_dropout, char_dropout, word_dropout, context_dropout;
    OptimiserKind optimiser;
    float rate, momentum, weight_decay, clip, warmup, average;
    Schedule schedule;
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
