#include "text/reader.h"

/* The record's own sentences, as a document. */
static Status split_record(const Document *document, const Record *record, const Tokeniser *tokeniser,
                           Arena *arena, Document *own) {
    *own = (Document){.sentence_count = record->sentence_count};
    if (record->sentence_count)
        own->sentences = &document->sentences[record->first_sentence];
    if (!record->is_unsplit)
        return TAGLINE_OK;
    TRY(tokeniser_split(tokeniser, record->text, arena, own));
    for (size_t s = 0; s < own->sentence_count; s++)
        for (size_t t = 0; t < own->sentences[s].token_count; t++)
            own->sentences[s].tokens[t].line = record->line;
    return TAGLINE_OK;
}

Status document_split(Document *document, const Tokeniser *tokeniser, Arena *arena) {
    bool has_work = false;
    size_t owned = 0;
    for (size_t r = 0; r < document->record_count; r++) {
        has_work |= document->records[r].is_unsplit;
        owned += document->records[r].sentence_count;
    }
    if (!has_work && owned == document->sentence_count)
        return TAGLINE_OK;

    Document *parts = ARENA_ARRAY(arena, Document, document->record_count);
    TRY(arena_status(arena));
    size_t count = 0;
    for (size_t r = 0; r < document->record_count; r++) {
        Record *record = &document->records[r];
        TRY(split_record(document, record, tokeniser, arena, &parts[r]));
        record->is_unsplit = false;
        record->first_sentence = count;
        count += record->sentence_count = parts[r].sentence_count;
    }
    document->sentence_count = count;
    document->sentences =
        document->record_count == 1 ? parts->sentences : ARENA_ARRAY(arena, Sentence, count);
    TRY(arena_status(arena));
    for (size_t r = 0; document->record_count > 1 && r < document->record_count; r++)
        for (size_t s = 0; s < parts[r].sentence_count; s++)
            document->sentences[document->records[r].first_sentence + s] = parts[r].sentences[s];
    return TAGLINE_OK;
}
