/* Tags texts and matrices that are in memory, and gives the results as the structs of tagline.h. */
#pragma once

#include "model/model.h"
#include "model/tag_all.h"
#include "text/offsets.h"

typedef struct {
    const Model *model;
    TagOptions tag;
    float min_confidence;
    OffsetUnit offsets;
    int threads; /* 0 for all */
    Listener listener;
} SessionOptions;

typedef struct SessionThread SessionThread;

struct tagline_session {
    SessionOptions options;
    const char **labels; /* the tags by id, withheld_tag() included, and then the span types */
    size_t label_count;
    Arena lasting;

    /* Between them, these hold the latest results. */
    BulkTagger tagger;
    SessionThread *threads; /* [options.threads] */
    size_t latest_bytes;
};

typedef struct tagline_session Session;

/* The session needs closing whatever the status. */
Status session_open(Session *session, SessionOptions options);
Status session_tag(Session *session, const tagline_input *inputs, size_t count,
                   const tagline_result **results);
void session_close(Session *session);
