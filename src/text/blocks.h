/* Documents cut into their blocks, which can be tagged and shuffled apart. */
#pragma once

#include "text/corpus.h"

/* A view of sentences first .. end. Only a whole document keeps its records. */
Document document_part(const Document *document, size_t first, size_t end);

/* A view of each block. */
Status documents_blocks(const Document *documents, size_t document_count, Arena *arena, Document **blocks,
                        size_t *count);

/* The same, in the corpus's arena. */
Status corpus_blocks(Corpus *corpus, Document **blocks, size_t *count);
