#include "pipeline/convert.h"

#include "pipeline/plan.h"
#include "pipeline/write_features.h"
#include "text/corpus.h"
#include "text/print.h"
#include "text/readers/json_scan.h"

enum { BYTES_PER_WRITE = 64 << 10 };

typedef struct {
    const ConvertJob *job;
    Corpus corpus;
    TagSet tags;
    Writer writer;
    Format to;
    bool marks_documents; /* some document is more than a sentence, so each needs its mark */
    Output output;
    Arena scratch; /* for one document */
    Buffer out, shown, keys;
} Converter;

static Status check_job(const ConvertJob *job, const Corpus *corpus) {
    if (corpus->scheme == SCHEME_PLAIN && job->scheme != SCHEME_PLAIN)
        return fail_at(
            job->path, 0,
            "its tags do not mark spans, so they have no scheme; leave out --scheme, or give --tags spans");
    if ((size_t)job->fold.count > corpus->document_count)
        return fail_at(job->path, 0, "%zu document%s cannot fill %d folds; ask for fewer",
                       corpus->document_count, corpus->document_count == 1 ? "" : "s", job->fold.count);
    return TAGLINE_OK;
}

static Status prepare(Converter *converter) {
    const ConvertJob *job = converter->job;
    Corpus *corpus = &converter->corpus;
    TRY(check_job(job, corpus));
    converter->to = job->to == FORMAT_BY_NAME ? usual_format(corpus->format) : job->to;
    bool has_features = !feature_set_is_empty(&corpus->features);
    if (has_features && job->to == FORMAT_BY_NAME && converter->to == FORMAT_CONLLU)
        converter->to = FORMAT_COLUMNS;
    if (has_features)
        TRY(features_check_format(&corpus->features, converter->to, job->path));
    if (has_features && converter->to == FORMAT_COLUMNS)
        features_add_header(&corpus->features, &converter->out);
    if (corpus->scheme != SCHEME_PLAIN)
        converter->tags.scheme = job->scheme == SCHEME_PLAIN ? SCHEME_IOB2 : job->scheme;
    converter->tags.labels = corpus->labels.strings;
    for (size_t d = 0; d < corpus->document_count; d++)
        converter->marks_documents |=
            corpus->documents[d].is_marked || corpus->documents[d].sentence_count > 1;
    if (corpus->format == FORMAT_CONLLU)
        listener_warn(job->listener,
                      "%s: only the words%s and their tags are written, and not the other fields", job->path,
                      has_features ? ", their features" : "");
    converter->writer =
        (Writer){.tags = &converter->tags, .features = corpus->features, .lacks_confidences = true};
    TRY(writer_name_tags(&converter->writer, &corpus->arena));
    return converter->to == FORMAT_CONLLU ? writer_choose_fields(&converter->writer, corpus->label_field)
                                          : TAGLINE_OK;
}

static Status answers_to_paths(Converter *converter, Document *document) {
    for (size_t s = 0; s < document->sentence_count; s++) {
        Sentence *sentence = &document->sentences[s];
        Path *path = ARENA_ZEROS(&converter->scratch, Path, 1);
        int32_t *ids = ARENA_ARRAY(&converter->scratch, int32_t, sentence->token_count);
        if (!path || !ids)
            return fail_memory();
        tagset_encode(&converter->tags, sentence, path->tags = ids);
        sentence->paths = path;
        sentence->path_count = 1;
    }
    return TAGLINE_OK;
}

/* What was left out has been reported, and is not written. */
static void drop_empty_records(Document *document) {
    size_t kept = 0;
    for (size_t r = 0; r < document->record_count; r++)
        if (document->records[r].sentence_count)
            document->records[kept++] = document->records[r];
    document->record_count = kept;
}

static Status fail_unreadable(const Converter *converter, const Record *record) {
    return fail_at(converter->job->path, record->line,
                   "as a JSON record, this would have more than %d values or %d MB, and could not be read "
                   "back; give --to columns, or divide it",
                   MOST_JSON_VALUES, LONGEST_LINE >> 20);
}

/* A sentence of a table gets the keys that a JSON record would have come with. */
static Status give_keys(Converter *converter, const Sentence *sentence, size_t number, Record *record) {
    if (sentence->token_count * (size_t)converter->corpus.features.number_count > MOST_JSON_VALUES)
        return fail_unreadable(converter, record); /* before gigabytes of digits are made */
    Buffer *keys = &converter->keys;
    buffer_printf(keys, "\"document\": %zu", number);
    if (record->name.size) {
        print_json_key(keys, "sequence");
        print_json_string(keys, record->name);
    }
    if (sentence->tokens->features) {
        buffer_add_string(keys, ", ");
        features_add_json(&converter->corpus.features, sentence, keys);
    }
    record->other_keys.size = keys->size;
    record->other_keys.data = arena_take(&converter->scratch, keys);
    return arena_status(&converter->scratch);
}

static Status write_records(Converter *converter, Document *document, size_t number) {
    Buffer *out = &converter->out;
    Record *end = document->records + document->record_count;
    for (Record *record = document->records; record < end; record++)
        if (!record->text.data)
            TRY(give_keys(converter, &document->sentences[record->first_sentence], number, record));
    size_t start = out->size;
    TRY(write_jsonl(&converter->writer, document, &converter->scratch, out));
    TRY(buffer_status(out));
    Slice lines = slice_between(buffer_slice(out), start, out->size);
    for (const Record *record = document->records; record < end; record++) {
        Slice line = slice_cut(&lines, '\n');
        if (line.size > LONGEST_LINE || json_has_too_many_values(line))
            return fail_unreadable(converter, record);
    }
    return TAGLINE_OK;
}

static Status write_document(Converter *converter, Document *document, size_t number) {
    Buffer *out = &converter->out;
    drop_empty_records(document);
    TRY(answers_to_paths(converter, document));
    if (converter->to == FORMAT_JSONL)
        return write_records(converter, document, number);
    bool is_conllu = converter->to == FORMAT_CONLLU;
    if (converter->marks_documents)
        buffer_add_string(out, is_conllu ? "# newdoc\n" : "-DOCSTART-\tO\n\n");
    WriteDocument *write =
        feature_set_is_empty(&converter->corpus.features) ? write_columns : write_feature_columns;
    return (is_conllu ? write_conllu : write)(&converter->writer, document, &converter->scratch, out);
}

static Status flush(Converter *converter) {
    if (!converter->output.to.is_terminal)
        return output_drain(&converter->output, &converter->out);
    TRY(buffer_status(&converter->out));
    print_for_terminal(&converter->shown, buffer_slice(&converter->out));
    converter->out.size = 0;
    return output_drain(&converter->output, &converter->shown);
}

static Status convert(Converter *converter) {
    const ConvertJob *job = converter->job;
    Corpus *corpus = &converter->corpus;
    ReadOptions options = job->read;
    options.keeps_json_features = true;
    TRY(corpus_read(&job->path, 1, &options, nullptr, job->listener, corpus));
    TRY(prepare(converter));
    for (size_t d = 0; d < corpus->document_count; d++) {
        if (job->fold.count &&
            (d % (size_t)job->fold.count == (size_t)job->fold.index) == job->fold.is_inverted)
            continue;
        arena_reset(&converter->scratch);
        TRY(write_document(converter, &corpus->documents[d], d + 1));
        if (converter->out.size >= BYTES_PER_WRITE)
            TRY(flush(converter));
    }
    return flush(converter);
}

Status convert_run(const ConvertJob *job) {
    Converter converter = {.job = job};
    TRY(output_open(&converter.output, job->output));
    Status status = output_close(&converter.output, convert(&converter));
    corpus_free(&converter.corpus);
    arena_free(&converter.scratch);
    buffer_free(&converter.out);
    buffer_free(&converter.shown);
    buffer_free(&converter.keys);
    return status;
}
