/* From what the caller of a session passes to a document that the model can tag. */
#pragma once

#include "model/model.h"

static inline bool input_has_matrix(const tagline_input *input) {
    return input->numbers.values || input->numbers.columns;
}

static inline bool input_is_running_text(const tagline_input *input) {
    return !input->tokens && !input->format && !input_has_matrix(input);
}

/* Adds to `total` the bytes of text that would be as much work. Fails for an input that is too large. */
Status input_weigh(const tagline_input *input, size_t *total);

/* The document points into the input. `number` counts from 1, and stands in messages. */
Status input_to_document(const tagline_input *input, size_t number, const Model *model, Arena *arena,
                         Document *document);
