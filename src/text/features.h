/* What the steps of a corpus consist of, and so what a model of it must be given. */
#pragma once

#include "base/string_table.h"

enum {
    MOST_NUMBERS = 16384, /* of a step */
    MOST_SYMBOLS = 1024,
};

/* How the training data told its features apart. */
typedef enum {
    NAMED_BY_NOTHING,  /* a matrix, or lists of numbers: there are no columns */
    NAMED_BY_HEADER,   /* or by the fields of CoNLL-U */
    NAMED_BY_POSITION, /* a table without a header: its columns are called "1", "2" and so on */
    NAMED_BY_KEY,      /* JSON: only the keys of numbers are columns, and one that is absent is 0 */
} Naming;

typedef enum { COLUMN_NUMBER, COLUMN_SYMBOL, COLUMN_WORD, COLUMN_SEQUENCE, COLUMN_LABEL } ColumnRole;

typedef struct {
    ColumnRole role;
    int slot; /* of a COLUMN_NUMBER in Features.numbers */
} Column;

/* The options that chose the keys of JSON records. */
typedef enum { KEYS_OF_FEATURES, KEYS_OF_WORDS, KEYS_OF_LABELS, KEYS_COUNT } Keys;

/* A zeroed one stands for words alone. One with only its first three members needs no freeing. */
typedef struct {
    bool lacks_words; /* every token's word is empty */
    int number_count;
    bool has_symbols;

    Naming naming;
    StringTable names; /* of the columns that were used; first the features, in the order of --features */
    Buffer columns;    /* Column[names] */
    int width;         /* of the table, with its unused columns; else 0 */
    Buffer keys[KEYS_COUNT]; /* each with a NUL after it, or empty */
} FeatureSet;

static inline bool feature_set_is_empty(const FeatureSet *set) {
    return set->number_count == 0 && !set->has_symbols;
}

static inline bool column_is_feature(Column column) {
    return column.role <= COLUMN_SYMBOL;
}

static inline int32_t feature_set_column_count(const FeatureSet *set) {
    return (int32_t)BUFFER_COUNT(&set->columns, Column);
}

static inline Column feature_set_column(const FeatureSet *set, int32_t id) {
    return BUFFER_ITEMS(&set->columns, const Column)[id];
}

/* What messages call the parts of such data. */
static inline const char *feature_set_sequence_noun(const FeatureSet *set) {
    return set->lacks_words ? "sequence" : "sentence";
}

static inline const char *feature_set_step_noun(const FeatureSet *set) {
    return set->lacks_words ? "step" : "token";
}

int feature_set_count_role(const FeatureSet *set, ColumnRole role);

/* The first column with this role, or NOT_FOUND. */
int32_t feature_set_find_role(const FeatureSet *set, ColumnRole role);

/* Adds a column, unless it has one of that name. A number takes the next slot. */
Status feature_set_add(FeatureSet *set, Slice name, ColumnRole role);

/* `value` may be null, as the result of feature_set_keys() may. */
Status feature_set_keep_keys(FeatureSet *set, Keys which, const char *value);

static inline const char *feature_set_keys(const FeatureSet *set, Keys which) {
    return set->keys[which].data;
}

/* The copy needs freeing whatever the status. */
Status feature_set_copy(const FeatureSet *set, FeatureSet *copy);

/* Forgets the columns of the words, the sequences and the tags. The features keep their ids. */
Status feature_set_keep_features(FeatureSet *set);

/* Appends, for example, "words, 3 numbers (x, y, z) and symbols (pos)". It is safe on a terminal. */
void feature_set_describe(const FeatureSet *set, Buffer *out);

void feature_set_free(FeatureSet *set);

/* Fails if a step with so many would be past a limit. */
Status features_check_counts(const char *path, size_t line, size_t numbers, size_t symbols);
