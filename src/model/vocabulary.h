/* Which row of which table stands for a word, an affix, a character or a symbol, and what scale the numbers
 * have. */
#pragma once

#include "model/settings.h"
#include "model/vectors.h"
#include "text/document.h"

typedef enum {
    TABLE_CHARS,
    TABLE_WORDS,   /* case-folded words with a trained row */
    TABLE_AFFIXES, /* see spelling.h */
    TABLE_TARGETS, /* case-folded words that the language models predict */
    TABLE_SYMBOLS, /* the values of features that are not numbers */
    TABLE_COUNT,
} Table;

extern const char *const TABLE_NAMES[TABLE_COUNT];

/* Each table's strings have the rows after these. */
enum {
    UNKNOWN_ROW,
    EDGE_ROW, /* the boundary symbol among characters, and the sentence edge among targets */
    RESERVED_ROWS,
};

/* A zeroed Vocabulary is empty. */
typedef struct {
    StringTable tables[TABLE_COUNT];
    Vectors vectors;
    Buffer statistics; /* float[2, numbers]: each one's mean, and one over its standard deviation */
} Vocabulary;

static inline int vocabulary_rows(const Vocabulary *vocabulary, Table table) {
    return RESERVED_ROWS + string_table_count(&vocabulary->tables[table]);
}

static inline int32_t vocabulary_row(const Vocabulary *vocabulary, Table table, Slice key) {
    int32_t id = string_table_find(&vocabulary->tables[table], key);
    return id == NOT_FOUND ? UNKNOWN_ROW : RESERVED_ROWS + id;
}

/* The word's pretrained vector, as written or else case-folded, or NOT_FOUND. */
int32_t vocabulary_vector(const Vocabulary *vocabulary, Slice spelling, Slice folded);

typedef struct {
    const Document *documents;
    size_t count;
} Documents;

/* Adds what the documents have often enough to the tables. The vectors must be there already. */
Status vocabulary_learn(Vocabulary *vocabulary, Documents labelled, Documents unlabelled,
                        const FeatureSet *features, const Settings *settings);

void vocabulary_free(Vocabulary *vocabulary);
