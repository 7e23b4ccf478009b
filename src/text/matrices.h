/* Steps that the caller gives as rows of floats, with no text in between. */
#pragma once

#include "text/reader.h"

/* Appends a copy of a labelled sequence to the bytes of a MemoryData, which MATRIX_READER then reads in
 * place. After a failure they are as they were. */
Status matrices_add(MemoryData *file, const tagline_sequence *sequence);

extern const FormatReader MATRIX_READER;

/* Fails unless the rows are finite, and are what a model of `set` takes. `name` stands in messages.
 * Allocates only to describe a misfit. */
Status matrix_check(const char *name, tagline_matrix matrix, bool has_words, const FeatureSet *set);

/* Fails, naming the row and the column, at the first number that is not finite. */
Status matrix_check_finite(const char *path, size_t line, tagline_matrix matrix);

/* A step for each row, with no word or tag yet, or null. They point into the matrix. */
Token *matrix_steps(tagline_matrix matrix, Arena *arena);
