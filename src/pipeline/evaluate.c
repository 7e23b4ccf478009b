#include "pipeline/evaluate.h"

#include <math.h>
#include <stdatomic.h>

#include "base/team.h"
#include "model/model.h"
#include "text/score_corpus.h"

enum { SHARE_TOKENS = 4000 /* what a thread takes at a time */ };

typedef struct {
    Arena arena; /* the paths that this thread found */
    SavedError error;
} Worker;

typedef struct {
    const Model *model;
    const EvaluateOptions *options;
    Buffer blocks;     /* Document[]: views of the corpus, so that threads can share one long document */
    Buffer share_ends; /* size_t[]: counts of blocks */
    atomic_size_t next_share;
    Worker *workers;
} Work;

static Status divide(const Corpus *corpus, Work *work) {
    size_t share_tokens = 0;
    for (const Document *d = corpus->documents; d < corpus->documents + corpus->document_count; d++)
        for (size_t start = 0, end = 0; start < d->sentence_count; start = end) {
            size_t tokens = d->sentences[end++].token_count;
            while (end < d->sentence_count && tokens + d->sentences[end].token_count <= BLOCK_TOKENS)
                tokens += d->sentences[end++].token_count;
            if (share_tokens >= SHARE_TOKENS) {
                BUFFER_PUSH(&work->share_ends, size_t, BUFFER_COUNT(&work->blocks, Document));
                share_tokens = 0;
            }
            BUFFER_PUSH(&work->blocks, Document,
                        {.sentences = d->sentences + start, .sentence_count = end - start, .path = d->path});
            share_tokens += tokens;
        }
    BUFFER_PUSH(&work->share_ends, size_t, BUFFER_COUNT(&work->blocks, Document));
    TRY(buffer_status(&work->blocks));
    return buffer_status(&work->share_ends);
}

static Status tag_shares(const Team *team, Work *work, Tagger *tagger) {
    const size_t *ends = BUFFER_ITEMS(&work->share_ends, const size_t);
    size_t count = BUFFER_COUNT(&work->share_ends, size_t);
    for (size_t share; (share = work->next_share++) < count;) {
        size_t start = share ? ends[share - 1] : 0;
        TRY(tagger_tag(tagger, BUFFER_ITEMS(&work->blocks, Document) + start, ends[share] - start,
                       &work->workers[team->rank].arena));
        if (team->rank == 0)
            TRY(listener_progress(work->options->listener, "tagging", (double)(share + 1) / (double)count,
                                  NAN));
    }
    return TAGLINE_OK;
}

static void run_worker(const Team *team, void *context) {
    Work *work = context;
    Tagger *tagger = NULL;
    Status status = tagger_create(work->model, &work->options->tag, team->size, &tagger);
    if (status == TAGLINE_OK)
        status = tag_shares(team, work, tagger);
    if (status != TAGLINE_OK)
        work->next_share = BUFFER_COUNT(&work->share_ends, size_t);
    error_save(&work->workers[team->rank].error, status);
    tagger_free(tagger);
}

static Status tag_and_score(Corpus *corpus, Work *work, Scores *scores, Mistakes *mistakes) {
    TRY(divide(corpus, work));
    size_t size = MIN((size_t)team_size_for(work->options->threads), BUFFER_COUNT(&work->share_ends, size_t));
    work->workers = ARENA_ZEROS(&corpus->arena, Worker, size);
    TRY(arena_status(&corpus->arena));
    team_run((int)size, run_worker, work);
    Status status = TAGLINE_OK;
    for (size_t rank = 0; rank < size && status == TAGLINE_OK; rank++)
        status = error_restore(&work->workers[rank].error);
    if (status == TAGLINE_OK)
        status = score_corpus(corpus, &work->model->tags, work->options->is_strict, scores, mistakes);
    for (size_t rank = 0; rank < size; rank++)
        arena_free(&work->workers[rank].arena);
    return status;
}

/* The model settles what the file alone leaves open: which field holds the tags, and whether they are spans.
 */
static Status read_answers(const Model *model, const char *path, const EvaluateOptions *options,
                           Corpus *corpus) {
    ReadOptions read = options->read;
    bool is_plain = model->tags.scheme == SCHEME_PLAIN;
    read.label_field = model->label_field;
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

Status evaluate(const Model *model, const char *path, const EvaluateOptions *options, Scores *scores,
                Mistakes *mistakes) {
    Corpus corpus;
    Work work = {.model = model, .options = options};
    Status status = read_answers(model, path, options, &corpus);
    if (status == TAGLINE_OK)
        status = tag_and_score(&corpus, &work, scores, mistakes);
    buffer_free(&work.blocks);
    buffer_free(&work.share_ends);
    corpus_free(&corpus);
    return status;
}
