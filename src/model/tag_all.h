/* Tags documents that are all in memory, on threads. */
#pragma once

#include "base/listener.h"
#include "model/tagger.h"

/* Holds the paths that it gave out, until its next use. A zeroed one is ready. */
typedef struct {
    Buffer members; /* one for each thread so far */
    /* If set, the taggers last from call to call, and their word caches are sized for this many threads.
     * The model and the options must then stay the same. */
    int lasting_threads;
} BulkTagger;

typedef struct {
    TagOptions options;
    int threads;              /* as for team_size_for() */
    const Listener *listener; /* hears progress, and may stop the work */
    const char *stage;
} BulkJob;

Status tag_all(BulkTagger *bulk, const tagline_model *model, const BulkJob *job, Document *documents,
               size_t count);
void bulk_tagger_free(BulkTagger *bulk);
