#include "pipeline/evaluate.h"

#include "model/model.h"
#include "model/tag_all.h"
#include "text/blocks.h"
#include "text/score_corpus.h"

/* The model settles what the file alone leaves open: which field holds the tags, and whether they are spans.
 */
static Status read_answers(const Model *model, const char *path, const EvaluateOptions *options,
                           Corpus *corpus) {
    ReadOptions read = options->read;
    bool is_plain = model->tags.scheme == SCHEME_PLAIN;
    read.label_field = model->label_field;
    read.known = &model->features;
    if (read.tag_kind == TAGS_BY_DATA && (is_plain || model->tags.scheme == SCHEME_BARE))
        read.tag_kind = is_plain ? TAGS_PLAIN : TAGS_SPANS;
    TRY(corpus_read_blind(&path, 1, &read, &model->tokeniser, options->listener, corpus));
    if (is_plain && corpus->scheme != SCHEME_PLAIN)
        return fail_at(path, 0, "the model gives plain tags and finds no spans; leave out --tags spans");
    if (!is_plain && corpus->scheme == SCHEME_PLAIN)
        return fail_at(path, 0,
                       "the model finds spans, but tags such as '%.*s' mark none; choose another column with "
                       "--label, or give --tags spans",
                       SHOWN(string_table_at(&corpus->labels.strings, 0)));
    return corpus_report_new_labels(corpus->documents, corpus->document_count, &model->tags,
                                    options->listener);
}

/* By blocks, so that threads can share one long document. */
static Status predict(BulkTagger *bulk, const Model *model, const EvaluateOptions *options, Corpus *corpus) {
    Document *blocks;
    size_t count;
    TRY(corpus_blocks(corpus, &blocks, &count));
    BulkJob job = {.options = options->tag,
                   .threads = options->threads,
                   .listener = options->listener,
                   .stage = "tagging"};
    return tag_all(bulk, model, &job, blocks, count);
}

Status evaluate(const Model *model, const char *path, const EvaluateOptions *options, Scores *scores,
                Mistakes *mistakes) {
    Corpus corpus;
    BulkTagger bulk = {};
    Status status = read_answers(model, path, options, &corpus);
    if (status == TAGLINE_OK)
        status = predict(&bulk, model, options, &corpus);
    if (status == TAGLINE_OK)
        status = score_corpus(&corpus, &model->tags, &model->features, options->is_strict, scores, mistakes);
    bulk_tagger_free(&bulk);
    corpus_free(&corpus);
    return status;
}
