#include "api/options.h"

#include <stdlib.h>

#include "base/path.h"

enum {
    SCORING = TAGLINE_EVAL | TAGLINE_SCORE,
    TAGGING = TAGLINE_TAG | TAGLINE_EVAL,
    READING = TAGLINE_TRAIN | TAGGING | TAGLINE_CHECK | TAGLINE_CONVERT,
    ALL = READING | TAGLINE_SCORE | TAGLINE_INFO,
};

#define OPTION(member, name, letter, value, kind, least, most, commands, help)                               \
    {{name, value, help, commands, letter, false}, kind, offsetof(Options, member), least, most}
#define NUMBER(member, name, value, kind, least, most, ...)                                                  \
    OPTION(member, name, 0, value, kind, least, most, __VA_ARGS__)
#define CHOICE(member, name, words, first, ...)                                                              \
    OPTION(member, name, 0, words, FIELD_CHOICE, first, 0, __VA_ARGS__)
#define STRING(member, name, value, ...) OPTION(member, name, 0, value, FIELD_STRING, 0, 0, __VA_ARGS__)
#define FLAG(member, name, ...) OPTION(member, name, 0, nullptr, FIELD_SWITCH, 0, 0, __VA_ARGS__)

/* clang-format off */
static const Field OPTION_FIELDS[] = {
    OPTION(output.path, "output", 'o', "FILE", FIELD_STRING, 0, 0, ALL, "where the model or the results go"),
    NUMBER(threads, "threads", "N", FIELD_INT, 1, 1 << 16, ALL, "the most threads to use (all the cores allowed)"),

    /* train */
    STRING(dev, "dev", "FILE|none", TAGLINE_TRAIN, "labelled data that chooses the best epoch (a tenth of the documents)"),
    STRING(vectors, "vectors", "FILE", TAGLINE_TRAIN, "pretrained word vectors: GloVe, fastText or word2vec"),
    STRING(unlabelled, "unlabelled", "FILE", TAGLINE_TRAIN, "plain text, from which the language models learn too"),
    STRING(log, "log", "FILE", TAGLINE_TRAIN, "write a line of JSON for each epoch"),
    FLAG(resume, "resume", TAGLINE_TRAIN, "go on from the checkpoint of an interrupted run"),
    STRING(init, "init", "MODEL", TAGLINE_TRAIN, "start from this model's weights and settings"),

    /* reading */
    CHOICE(read.format, "from", "columns|conllu|jsonl|csv|json|text|lines|tokens", FORMAT_COLUMNS, READING, "the input's format (by its name)"),
    STRING(read.word, "word", "COLUMN", READING, "the column of the words, by number or name"),
    STRING(read.label, "label", "COLUMN", READING, "the column of the tags, or several to join, such as upos,feats"),
    STRING(read.sequence, "sequence", "COLUMN", READING | TAGLINE_SCORE, "the column that tells sentences apart"),
    STRING(read.features, "features", "COLUMNS", READING, "columns of numbers or symbols to read too, such as 2-129 or x,y,pos"),
    STRING(read.label_names, "label-names", "NAMES", READING, "the names of numbered tags: a list with commas, or a file"),
    CHOICE(read.tag_kind, "tags", "spans|plain", TAGS_SPANS, READING | TAGLINE_SCORE, "whether tags mark spans (by the data)"),
    STRING(read.encoding, "encoding", "NAME", READING | TAGLINE_SCORE, "the input's encoding (UTF-8)"),

    /* the network */
    CHOICE(tag.precision, "precision", "int8|float", PRECISION_INT8, TAGGING, "the arithmetic (whichever is faster)"),
    NUMBER(tag.batch, "batch", "N", FIELD_INT, 1, 100000, TAGGING, "the most sentences to tag at once"),
    NUMBER(tag.recall_bias, "recall-bias", "X", FIELD_REAL, 0, 100, TAGGING, "find more spans at the cost of wrong ones; try 2"),
    NUMBER(tag.n_best, "n-best", "N", FIELD_INT, 1, 100, TAGLINE_TAG, "also give the next best ways to tag each sentence"),

    /* writing */
    CHOICE(to, "to", "redacted|columns|conllu|jsonl|csv", FORMAT_REDACTED, TAGLINE_TAG | TAGLINE_CONVERT, "the output's format (by its name, else by the input's)"),
    NUMBER(min_confidence, "min-confidence", "P", FIELD_REAL, 0, 1, TAGLINE_TAG, "leave out the spans, or plain tags, of less confidence"),
    CHOICE(read.offsets, "offsets", "chars|bytes|utf16", OFFSETS_CHARS, TAGLINE_TAG, "what offsets count (code points)"),
    CHOICE(read.on_error, "on-error", "stop|skip", ON_ERROR_STOP, READING, "what a bad record does (stop)"),
    CHOICE(scheme, "scheme", "iob2|iobes|bilou|bmes", SCHEME_IOB2, TAGLINE_CONVERT, "how spans are written as tags (iob2)"),
    STRING(fold, "fold", "K/N", TAGLINE_CONVERT, "write only the K-th of N folds of the documents"),
    FLAG(other_folds, "other-folds", TAGLINE_CONVERT, "with --fold, write all the documents but that fold's"),

    /* reports */
    FLAG(json, "json", SCORING | TAGLINE_CHECK | TAGLINE_INFO, "print JSON"),
    FLAG(score.is_strict, "strict", SCORING, "count only spans that are well formed"),
    FLAG(score.has_segments, "segments", TAGLINE_SCORE, "measure segments too (if plain tags come in long runs)"),
    STRING(score.background, "background", "TAG|none", SCORING, "the tag whose runs are not counted as segments (background)"),
    STRING(html, "html", "FILE", SCORING, "also write a page with the confusions and the mistakes"),
    OPTION(latex, "latex", 'l', nullptr, FIELD_SWITCH, 0, 0, SCORING, "print a LaTeX table"),
    OPTION(score.delimiter, "delimiter", 'd', "TEXT", FIELD_STRING, 0, 0, TAGLINE_SCORE, "what separates the columns (spaces or tabs)"),
    OPTION(score.is_raw, "raw", 'r', nullptr, FIELD_SWITCH, 0, 0, TAGLINE_SCORE, "take each tag but O as a span of one token"),
    STRING(score.outside, "outside", "TAG", TAGLINE_SCORE, "another name for the tag O"),
};
/* clang-format on */

const Options *options_or_defaults(const Options *options) {
    static const Options DEFAULTS;
    return options ? options : &DEFAULTS;
}

Status options_format_asked(const Options *options, Format *format) {
    Slice name = slice_of(options->output.path ? options->output.path : "");
    if (path_without_compression(name).size < name.size || path_is_archive(name))
        return fail(
            TAGLINE_ERROR_USAGE,
            "'%.200s' would not be compressed; leave out the suffix, or pipe the output to a compressor",
            name.data);
    Format named = format_by_name(name);
    named = named == FORMAT_JSON ? FORMAT_JSONL : named;
    *format = options->to == FORMAT_BY_NAME ? named : options->to;
    return TAGLINE_OK;
}

const tagline_option *tagline_option_at(size_t index) {
    if (index < COUNT_OF(OPTION_FIELDS))
        return &OPTION_FIELDS[index].about;
    index -= COUNT_OF(OPTION_FIELDS);
    return index < SETTING_COUNT ? &SETTING_FIELDS[index].about : nullptr;
}

tagline_options *tagline_options_new() {
    Options *options = calloc(1, sizeof *options);
    if (!options)
        (void)fail_memory();
    return options;
}

/* A name may stand in both tables: "batch" is a setting of training and an option of tagging. */
tagline_status tagline_options_set(tagline_options *options, const char *name, const char *value) {
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(OPTION_FIELDS); i++)
        if (strcmp(name, OPTION_FIELDS[i].about.name) == 0) {
            TRY(field_parse(&OPTION_FIELDS[i], value, options));
            is_known = true;
        }
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (strcmp(name, SETTING_FIELDS[i].about.name) == 0) {
            TRY(field_parse(&SETTING_FIELDS[i], value, &options->settings.values));
            options->settings.given |= UINT64_C(1) << i;
            is_known = true;
        }
    return is_known ? TAGLINE_OK : fail(TAGLINE_ERROR_USAGE, "there is no option '%.60s'", name);
}

void tagline_options_listen(tagline_options *options, tagline_listener listener, void *context) {
    options->listener = (Listener){listener, context};
}

void tagline_options_write_to(tagline_options *options, tagline_writer writer, void *context,
                              bool is_terminal) {
    options->output = (Destination){options->output.path, writer, context, is_terminal};
}

void tagline_options_free(tagline_options *options) {
    for (MemoryData *file = options ? options->read.in_memory : nullptr, *next; file; file = next) {
        next = file->next;
        buffer_free(&file->bytes);
        free(file);
    }
    for (size_t i = 0; options && i < COUNT_OF(OPTION_FIELDS); i++)
        if (OPTION_FIELDS[i].kind == FIELD_STRING)
            free(*(void **)((char *)options + OPTION_FIELDS[i].offset));
    free(options);
}
