#include "text/blocks.h"

Document document_part(const Document *document, size_t first, size_t end) {
    if (end - first == document->sentence_count)
        return *document;
    return (Document){
        .sentences = document->sentences + first, .sentence_count = end - first, .path = document->path};
}

Status documents_blocks(const Document *documents, size_t document_count, Arena *arena, Document **blocks,
                        size_t *count) {
    size_t tokens = 0;
    for (size_t d = 0; d < document_count; d++)
        for (size_t s = 0; s < documents[d].sentence_count; s++)
            tokens += documents[d].sentences[s].token_count;
    /* Two blocks in a row hold more than BLOCK_TOKENS. */
    *blocks = ARENA_ARRAY(arena, Document, document_count + 2 * tokens / BLOCK_TOKENS);
    *count = 0;
    TRY(arena_status(arena));
    for (size_t d = 0; d < document_count; d++) {
        const Document *document = &documents[d];
        size_t first = 0, block_tokens = 0;
        for (size_t s = 0; s < document->sentence_count; s++)
            if (starts_new_block(&block_tokens, document->sentences[s].token_count) && s > 0) {
                (*blocks)[(*count)++] = document_part(document, first, s);
                first = s;
            }
        (*blocks)[(*count)++] = document_part(document, first, document->sentence_count);
    }
    return TAGLINE_OK;
}

Status corpus_blocks(Corpus *corpus, Document **blocks, size_t *count) {
    return documents_blocks(corpus->documents, corpus->document_count, &corpus->arena, blocks, count);
}
