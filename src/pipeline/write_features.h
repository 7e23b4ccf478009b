/* The features of a corpus, as `convert` writes them. */
#pragma once

#include "pipeline/writer.h"

/* Fails if the format has no place for such features. `path` is the input's. */
Status features_check_format(const FeatureSet *set, Format to, const char *path);

/* Appends `"features": [...]`: lists where they are only numbers without names, and else objects. */
void features_add_json(const FeatureSet *set, const Sentence *sentence, Buffer *out);

/* The header above the rows of write_feature_columns(), if the features have names. */
void features_add_header(const FeatureSet *set, Buffer *out);

/* A row for each step: its sequence and its word if it has them, its features and its tag. */
WriteDocument write_feature_columns;
