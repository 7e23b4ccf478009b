/* What holds for features in every format: they must be what the model, or the first file, has. */
#include "text/reader.h"

ReadOptions read_options_following(ReadOptions options, const FeatureSet *set) {
    if (options.known)
        return options;
    if (set->naming == NAMED_BY_HEADER) {
        options.label_field = options.label ? options.label : options.label_field;
        options.features = options.word = options.label = nullptr;
        options.sequence = option_is_none(options.sequence) ? options.sequence : nullptr;
    }
    options.known = set;
    return options;
}

static bool asks_for_features(const ReadOptions *options) {
    return options->features && !option_is_none(options->features);
}

bool reader_wants_features(const Reader *reader) {
    const FeatureSet *set = reader_features(reader);
    if (set && (!feature_set_is_empty(set) || set->naming == NAMED_BY_KEY))
        return true;
    return reader_learned_features(reader) && asks_for_features(reader->job.options);
}

Status reader_check_features(const Reader *reader) {
    const ReadOptions *options = reader->job.options;
    if (!options->known)
        return TAGLINE_OK;
    if (feature_set_is_empty(options->known))
        return asks_for_features(options)
                   ? fail_at(reader->path, 0, "the model was trained on words alone; leave out --features")
                   : TAGLINE_OK;
    if (reader->format >= FORMAT_TEXT)
        return reader_fail_features(reader, 0, "running text has only words",
                                    "give a table, or JSON Lines with \"features\"");
    return TAGLINE_OK;
}

Status reader_fail_features(const Reader *reader, size_t line, const char *found, const char *cure) {
    Buffer needs = {};
    feature_set_describe(reader_features(reader), &needs);
    Status status = needs.failed ? fail_memory()
                                 : fail_at(reader->path, line, "each step must have %.*s, but %s; %s",
                                           (int)needs.size, needs.data, found, cure);
    buffer_free(&needs);
    return status;
}

Status reader_take_vectors(const Reader *reader, size_t line, size_t count, bool has_words) {
    if (count == 0 || count > MOST_NUMBERS)
        return fail_at(reader->path, line, "a step has %zu numbers; give it from 1 to %d", count,
                       MOST_NUMBERS);
    FeatureSet *learned = reader_learned_features(reader);
    if (learned && learned->naming == NAMED_BY_NOTHING && learned->number_count == 0) {
        learned->number_count = (int)count;
        learned->lacks_words = !has_words;
    }
    const FeatureSet *set = reader_features(reader);
    bool is_keyed = learned && learned->naming == NAMED_BY_KEY;
    if (!set || feature_set_is_empty(set) || set->has_symbols || is_keyed)
        return set ? reader_fail_features(reader, line, "here it is a list of numbers",
                                          "give the same features as in training")
                   : fail(TAGLINE_ERROR_USAGE, "features are read only for a model or a corpus");
    if (count != (size_t)set->number_count)
        return fail_at(reader->path, line,
                       "a step has %zu number%s where %d %s needed; give every step as many", count,
                       count == 1 ? "" : "s", set->number_count, set->number_count == 1 ? "is" : "are");
    if (!has_words && !set->lacks_words)
        return reader_fail_features(reader, line, "there are no words here", "add the tokens");
    return TAGLINE_OK;
}

Status sentence_from_json(const char *name, Slice record, const FeatureSet *set, Arena *arena,
                          Sentence *sentence) {
    size_t size = strlen(name) + 1;
    MemoryData *file = arena_allocate_zeros(arena, 1, sizeof *file + size, alignof(MemoryData));
    if (!file)
        return fail_memory();
    file->bytes = buffer_borrow(record);
    memcpy(file->name, name, size);
    ReadOptions options = {.known = set, .in_memory = file};
    Reader reader;
    TRY(reader_open(&reader, name, &(ReadJob){.options = &options, .listener = &(Listener){}}));
    Document document;
    Status status = reader_next(&reader, arena, &document, &(bool){});
    reader_close(&reader);
    *sentence = status == TAGLINE_OK && document.sentence_count ? *document.sentences : (Sentence){};
    return status;
}
