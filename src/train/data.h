/* The training and dev data, cut into blocks. */
#pragma once

#include "model/model.h"
#include "text/corpus.h"

/* Each document here is one block of a corpus's document. */
typedef struct {
    Document *documents;
    DataSize size;
} Split;

/* A zeroed one is empty. */
typedef struct {
    Corpus corpus, dev_corpus;
    Split training, dev;
} TrainingData;

/* Makes all of data->corpus the training split or, if `hold_out`, a tenth of it the dev split. */
Status data_split(TrainingData *data, bool hold_out);

/* Makes data->dev_corpus the dev split. */
Status data_use_dev_corpus(TrainingData *data);

/* A hash of the words, the features, the answers and the edges of sentences and blocks. */
uint64_t split_fingerprint(const Split *split, const FeatureSet *features);

void data_free(TrainingData *data);
