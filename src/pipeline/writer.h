/* Turns tagged documents into the bytes of each output format. */
#pragma once

#include "pipeline/result.h"
#include "text/reader.h"

typedef struct {
    const TagSet *tags;
    FeatureSet features;
    const Slice *names, *json_names; /* by tag id, withheld_tag() included */
    LabelColumns fields;             /* of CoNLL-U, that take the tags; with none, they are added to MISC */
    OffsetUnit offsets;
    size_t n_best; /* 0 unless asked for */
    bool has_colour;
    bool is_csv;
    bool lacks_confidences; /* the paths are the right answers, and not predictions */
} Writer;

/* Fills in the names of the tags, in `arena`. */
Status writer_name_tags(Writer *writer, Arena *arena);

enum { CONLLU_LEMMA = 2, CONLLU_UPOS = 3, CONLLU_MISC = 9 };

/* Fills in the fields from a list such as "upos,feats", or from null for the usual ones. */
Status writer_choose_fields(Writer *writer, const char *list);

/* Appends a field of CoNLL-U: its old `value`, or its part of the tag. */
void writer_add_conllu_field(const Writer *writer, int field, Slice value, Slice tag, Buffer *out);

static inline Slice writer_tag_name(const Writer *writer, const Sentence *sentence, size_t at, size_t rank) {
    return rank < sentence->path_count ? writer->names[sentence->paths[rank].tags[at]] : slice_of("_");
}

/* Appends a column for each of the best tags of token `at`. */
static inline void writer_add_tag_columns(const Writer *writer, const Sentence *sentence, size_t at,
                                          char separator, Buffer *out) {
    for (size_t rank = 0; rank < MAX(writer->n_best, 1); rank++) {
        buffer_add_char(out, separator);
        buffer_add_slice(out, writer_tag_name(writer, sentence, at, rank));
    }
}

/* A tab or a line end would break a row, so it becomes a space. */
void writer_add_on_one_line(Slice text, Buffer *out);

/* Each appends a document to `out`, whose own failure it leaves to the caller. `arena` is the document's. */
typedef Status WriteDocument(const Writer *writer, Document *document, Arena *arena, Buffer *out);

WriteDocument write_jsonl;
WriteDocument write_columns_back, write_conllu_back; /* the input's rows, with the predictions added */
WriteDocument write_columns, write_conllu;           /* new rows */
WriteDocument write_redacted, write_highlighted;

/* Stands for text that was not tagged. */
#define SKIPPED_MARK "[SKIPPED]"
