/* Column and CoNLL-U files, written back with nothing changed but the predictions. */
#include "pipeline/writer.h"

/* The token that the next ROW_TOKEN holds. */
typedef struct {
    const Sentence *sentence;
    size_t at;
} Cursor;

static void advance(Cursor *cursor) {
    if (++cursor->at == cursor->sentence->token_count)
        *cursor = (Cursor){cursor->sentence + 1, 0};
}

/* What a row that is no token gets in the new column, or NULL for nothing. */
static const char *filler_for(const Row *row) {
    if (row->kind == ROW_DOCUMENT_START)
        return "O";
    if (row->kind == ROW_HEADER)
        return "predicted";
    return row->kind == ROW_SKIPPED && row->text.size ? "_" : NULL;
}

Status write_columns_back(const Writer *writer, Document *document, Arena *arena, Buffer *out) {
    (void)arena;
    Cursor cursor = {document->sentences, 0};
    buffer_add_slice(out, document->blank_lines);
    for (size_t r = 0; r < document->row_count; r++) {
        const Row *row = &document->rows[r];
        buffer_add_slice(out, row->text);
        if (row->kind == ROW_TOKEN) {
            writer_add_tag_columns(writer, cursor.sentence, cursor.at, document->separator, out);
            advance(&cursor);
        } else if (filler_for(row)) {
            for (size_t rank = 0; rank < MAX(writer->n_best, 1); rank++) {
                buffer_add_char(out, document->separator);
                buffer_add_string(out, filler_for(row));
            }
        }
        buffer_add_slice(out, row_end(row));
    }
    return TAGLINE_OK;
}

Status write_conllu_back(const Writer *writer, Document *document, Arena *arena, Buffer *out) {
    (void)arena;
    Cursor cursor = {document->sentences, 0};
    buffer_add_slice(out, document->blank_lines);
    for (size_t r = 0; r < document->row_count; r++) {
        const Row *row = &document->rows[r];
        if (row->kind != ROW_TOKEN) {
            buffer_add(out, row->text.data, row->text.size + row->end_size);
            continue;
        }
        Slice tag = writer->names[cursor.sentence->paths->tags[cursor.at]], rest = row->text;
        for (int field = 0; rest.data; field++) {
            writer_add_conllu_field(writer, field, slice_cut(&rest, '\t'), tag, out);
            buffer_add_slice(out, rest.data ? slice_of("\t") : row_end(row));
        }
        advance(&cursor);
    }
    return TAGLINE_OK;
}
