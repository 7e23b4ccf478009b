#include "pipeline/write_features.h"

#include "base/number.h"
#include "text/print.h"

Status features_check_format(const FeatureSet *set, Format to, const char *path) {
    if (to == FORMAT_CONLLU)
        return fail_at(path, 0, "CoNLL-U has no place for its features; give --to columns or jsonl");
    if (to == FORMAT_COLUMNS && set->naming == NAMED_BY_KEY && set->has_symbols)
        return fail_at(path, 0, "its symbols do not fall into columns; give --to jsonl");
    return TAGLINE_OK;
}

static bool has_names(const FeatureSet *set) {
    return set->naming == NAMED_BY_HEADER || set->naming == NAMED_BY_KEY;
}

/* Goes through a step's features in the order of their columns. Starts with its first two members. */
typedef struct {
    const FeatureSet *set;
    const Features *features;
    int32_t numbers, symbols; /* passed */
    Slice name, value;        /* the value's data is null for a number */
    float number;
} Walk;

static bool walk_next(Walk *walk) {
    const FeatureSet *set = walk->set;
    if (walk->numbers == set->number_count && (size_t)walk->symbols == walk->features->symbol_count)
        return false;
    int32_t id = walk->numbers + walk->symbols;
    bool is_column = set->naming != NAMED_BY_NOTHING;
    walk->name = is_column ? string_table_at(&set->names, id) : slice_of("");
    walk->value = (Slice){};
    if (is_column && feature_set_column(set, id).role == COLUMN_SYMBOL) {
        Slice symbol = walk->features->symbols[walk->symbols++];
        walk->value = slice_between(symbol, walk->name.size + 1, symbol.size);
    } else {
        walk->number = walk->features->numbers[walk->numbers++];
    }
    return true;
}

static void add_json_step(const FeatureSet *set, const Features *features, Buffer *out) {
    bool is_object = has_names(set) || set->has_symbols;
    buffer_add_char(out, is_object ? '{' : '[');
    for (Walk walk = {.set = set, .features = features}; walk_next(&walk);) {
        print_json_comma(out);
        if (is_object) {
            print_json_string(out, walk.name);
            buffer_add_string(out, ": ");
        }
        if (walk.value.data)
            print_json_string(out, walk.value);
        else
            number_add_shortest(out, walk.number);
    }
    buffer_add_char(out, is_object ? '}' : ']');
}

void features_add_json(const FeatureSet *set, const Sentence *sentence, Buffer *out) {
    buffer_add_string(out, "\"features\": [");
    for (size_t t = 0; t < sentence->token_count; t++) {
        print_json_comma(out);
        add_json_step(set, sentence->tokens[t].features, out);
    }
    buffer_add_char(out, ']');
}

static void add_cell(Slice text, Buffer *out) {
    writer_add_on_one_line(text, out);
    buffer_add_char(out, '\t');
}

/* The name of the one column with this role, else `usual`. */
static Slice name_of(const FeatureSet *set, ColumnRole role, const char *usual) {
    int32_t id = feature_set_find_role(set, role);
    return feature_set_count_role(set, role) == 1 ? string_table_at(&set->names, id) : slice_of(usual);
}

void features_add_header(const FeatureSet *set, Buffer *out) {
    if (!has_names(set))
        return;
    if (feature_set_find_role(set, COLUMN_SEQUENCE) != NOT_FOUND)
        add_cell(name_of(set, COLUMN_SEQUENCE, ""), out);
    if (!set->lacks_words)
        add_cell(name_of(set, COLUMN_WORD, "word"), out);
    for (int32_t id = 0; id < feature_set_column_count(set); id++)
        if (column_is_feature(feature_set_column(set, id)))
            add_cell(string_table_at(&set->names, id), out);
    writer_add_on_one_line(name_of(set, COLUMN_LABEL, "tag"), out);
    buffer_add_char(out, '\n');
}

static void add_feature_cells(const FeatureSet *set, const Features *features, Buffer *out) {
    for (Walk walk = {.set = set, .features = features}; walk_next(&walk);) {
        if (walk.numbers + walk.symbols > 1)
            buffer_add_char(out, '\t');
        if (walk.value.data)
            writer_add_on_one_line(walk.value, out);
        else
            number_add_shortest(out, walk.number);
    }
}

Status write_feature_columns(const Writer *writer, Document *document, Arena *, Buffer *out) {
    const FeatureSet *set = &writer->features;
    bool has_sequences = feature_set_find_role(set, COLUMN_SEQUENCE) != NOT_FOUND;
    for (const Record *record = document->records; record < document->records + document->record_count;
         record++) {
        const Sentence *sentence = &document->sentences[record->first_sentence];
        for (size_t t = 0; t < sentence->token_count; t++) {
            if (has_sequences)
                add_cell(record->name, out);
            if (!set->lacks_words)
                add_cell(sentence->tokens[t].word, out);
            add_feature_cells(set, sentence->tokens[t].features, out);
            writer_add_tag_columns(writer, sentence, t, '\t', out);
            buffer_add_char(out, '\n');
        }
        buffer_add_char(out, '\n');
    }
    return TAGLINE_OK;
}
