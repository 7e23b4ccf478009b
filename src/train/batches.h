/* The training sentences with their tag ids, and each epoch's order of them. */
#pragma once

#include "train/data.h"

/* A longer sentence is learned in pieces, which bounds a step's memory. */
enum { MOST_EXCERPT_TOKENS = 250 };

/* What stays together in a batch: a block if the network has document context, else one excerpt. */
typedef struct {
    const Excerpt *excerpts;
    int count;
    size_t length; /* in bytes, for sorting */
} Unit;

typedef struct {
    const TagSet *tags;
    Unit *units;
    size_t unit_count, excerpt_count, tokens;

    /* This epoch: batch i is excerpts[starts[order[i]] .. starts[order[i] + 1]]. */
    Excerpt *excerpts;
    size_t *starts, *order;
    size_t count;
    Unit *shuffled;
} Batches;

Status batches_init(Batches *batches, const Split *split, const TagSet *tags, const Settings *settings,
                    Arena *arena);

/* Deals the units into batches of at least settings->batch sentences, but for the last. */
void batches_shuffle(Batches *batches, const Settings *settings, uint64_t key);

/* Returns the number of its excerpts. */
int batches_get(const Batches *batches, size_t index, const Excerpt **excerpts);
