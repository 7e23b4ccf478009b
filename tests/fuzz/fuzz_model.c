/* The model loader. The checksum is repaired, so that mutations get past it, and whatever opens is used. */
#include <inttypes.h>
#include <xxhash.h>

#include "../memory_file.h"
#include "api/options.h"
#include "model/model.h"

/* As in docs/model-file.md. */
enum { CHECKSUM_AT = 45, CHECKSUM_DIGITS = 16, CHECKED_FROM = CHECKSUM_AT + CHECKSUM_DIGITS };

static const char TEXT[] = "Dr. Zoë Li can't see Oslo. OSLO saw 李 in 1984!\n";

static int discard(const char *, size_t, void *) {
    return 0;
}

/* No file has the columns of every model of features, so those get their steps directly. */
static Status tag_steps(const Model *model, const TagOptions *options) {
    static const float NUMBERS[MOST_NUMBERS] = {1, -2};
    Features features = {NUMBERS, &(Slice){"kind=x", 6}, 1};
    Token step = {.word = slice_of(model->features.lacks_words ? "" : "Li"), .features = &features};
    Document document = {.sentences = &(Sentence){.tokens = (Token[]){step, step}, .token_count = 2},
                         .sentence_count = 1};
    Tagger *tagger;
    Arena arena = {};
    TRY(tagger_create(model, options, 1, &tagger));
    Status status = tagger_tag(tagger, &document, 1, &arena);
    tagger_free(tagger);
    arena_free(&arena);
    return status;
}

static void use(const tagline_model *model) {
    MemoryFile text = memory_file_new(slice_of(TEXT));
    Options options = {.threads = 1, .tag.n_best = 2, .output.write = discard};
    if (tagline_info(model, &options) != TAGLINE_OK)
        abort();
    for (Precision precision = PRECISION_INT8; precision <= PRECISION_FLOAT; precision++) {
        options.tag.precision = precision;
        Status status = feature_set_is_empty(&model->features)
                            ? tagline_tag_files(model, &(const char *){text.path}, 1, &options)
                            : tag_steps(model, &options.tag);
        if (status != TAGLINE_OK)
            abort();
    }
    memory_file_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    MemoryFile file = memory_file_new((Slice){(const char *)data, size});
    if (size >= CHECKED_FROM) {
        char digits[CHECKSUM_DIGITS + 1];
        snprintf(digits, sizeof digits, "%016" PRIx64, XXH3_64bits(data + CHECKED_FROM, size - CHECKED_FROM));
        if (pwrite(file.descriptor, digits, CHECKSUM_DIGITS, CHECKSUM_AT) != CHECKSUM_DIGITS)
            abort();
    }
    tagline_model *model;
    if (tagline_model_load(file.path, &model) == TAGLINE_OK)
        use(model);
    tagline_model_free(model);
    memory_file_free(&file);
    return 0;
}
