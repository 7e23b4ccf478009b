/* Labelled files, whole in memory, with their tags resolved into spans or plain labels. */
#pragma once

#include "text/features.h"
#include "text/reader.h"

typedef struct {
    Arena arena;
    Document *documents;
    size_t document_count, sentence_count, token_count;
    Format format; /* of the last file */
    Scheme scheme;
    FeatureSet features;
    Counter labels;          /* span types, or plain tags */
    const char *label_field; /* the CoNLL-U fields that the tags came from, such as "upos", or null */
    Problems problems;       /* all that the listener was warned of in short */
} Corpus;

/* Reads at least one token, or fails. Running text is split by `tokeniser`, and at span edges.
 * The corpus needs freeing whatever the status. */
Status corpus_read(const char *const *paths, size_t count, const ReadOptions *options,
                   const Tokeniser *tokeniser, const Listener *listener, Corpus *corpus);

/* As corpus_read(), but the answers never shape the tokens: running text is split just as for tagging.
 * The answers of a record that `has_spans` are its own spans; its sentences have only those that fit tokens.
 */
Status corpus_read_blind(const char *const *paths, size_t count, const ReadOptions *options,
                         const Tokeniser *tokeniser, const Listener *listener, Corpus *corpus);

/* Warns of the labels of `documents`, which are resolved, that `tags` lacks. */
Status corpus_report_new_labels(const Document *documents, size_t count, const TagSet *tags,
                                const Listener *listener);

void corpus_free(Corpus *corpus);
