/* What stands behind tagline_options. All zeros are the defaults. */
#pragma once

#include "base/output.h"
#include "model/settings.h"
#include "model/tagger.h"
#include "text/predictions.h"
#include "text/reader.h"

struct tagline_options {
    ReadOptions read;
    TagOptions tag;
    SettingChoices settings;
    Destination output;
    Listener listener;
    int threads;
    bool json;

    /* train */
    const char *dev, *unlabelled, *vectors, *log, *init;
    bool resume;

    /* tag and convert */
    Format to;
    float min_confidence;
    Scheme scheme;
    const char *fold;
    bool other_folds;

    /* eval and score */
    ScoreOptions score;
    const char *html;
    bool latex;
};

typedef struct tagline_options Options;

const Options *options_or_defaults(const Options *options);

/* The format that --to or the output's name asks for, or FORMAT_BY_NAME. Refuses a compressed name. */
Status options_format_asked(const Options *options, Format *format);
