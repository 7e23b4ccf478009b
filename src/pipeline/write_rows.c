/* New column and CoNLL-U files, for input in another format. */
#include "base/unicode.h"
#include "pipeline/writer.h"
#include "text/print.h"

void writer_add_on_one_line(Slice text, Buffer *out) {
    char *copy = buffer_extend(out, text.size);
    for (size_t i = 0; copy && i < text.size; i++)
        copy[i] = (char)(text.data[i] >= '\t' && text.data[i] <= '\r' ? ' ' : text.data[i]);
}

/* Where there is no word: the sequence's name if it has one, and the step's place in it, from 0. */
static void add_place(const Record *record, size_t step, Buffer *out) {
    if (record->name.size) {
        writer_add_on_one_line(record->name, out);
        buffer_add_char(out, '\t');
    }
    print_integer(out, step);
}

Status write_columns(const Writer *writer, Document *document, Arena *, Buffer *out) {
    for (size_t r = 0; r < document->record_count; r++) {
        const Record *record = &document->records[r];
        if (record->is_skipped)
            buffer_add_string(out, SKIPPED_MARK "\t_\n\n");
        for (size_t s = 0; s < record->sentence_count; s++) {
            const Sentence *sentence = &document->sentences[record->first_sentence + s];
            for (size_t t = 0; t < sentence->token_count; t++) {
                if (writer->features.lacks_words)
                    add_place(record, t, out);
                else
                    writer_add_on_one_line(sentence->tokens[t].word, out);
                writer_add_tag_columns(writer, sentence, t, '\t', out);
                buffer_add_char(out, '\n');
            }
            buffer_add_char(out, '\n');
        }
    }
    return TAGLINE_OK;
}

/* Whether no space follows token `t`: as its table tells, or else as the text shows. */
static bool lacks_space_after(const Result *result, const Sentence *sentence, size_t t) {
    if (sentence->is_attached)
        return t + 1 < sentence->token_count && sentence->is_attached[t + 1];
    Slice word = sentence->tokens[t].word;
    size_t end = (size_t)(word.data - result->text.data) + word.size;
    return end < result->text.size && !unicode_is_space(unicode_next(result->text, &end));
}

static void add_conllu_sentence(const Writer *writer, const Result *result, const Sentence *sentence,
                                Buffer *out) {
    buffer_add_string(out, "# text =");
    for (size_t t = 0; t < sentence->token_count; t++) {
        buffer_add_string(out, t && lacks_space_after(result, sentence, t - 1) ? "" : " ");
        writer_add_on_one_line(sentence->tokens[t].word, out);
    }
    for (size_t t = 0; t < sentence->token_count; t++) {
        Slice word = sentence->tokens[t].word;
        bool is_attached = lacks_space_after(result, sentence, t);
        buffer_add_char(out, '\n');
        print_integer(out, t + 1);
        buffer_add_char(out, '\t');
        writer_add_on_one_line(word, out);
        for (int field = CONLLU_LEMMA; field <= CONLLU_MISC; field++) {
            Slice value = slice_of(field == CONLLU_MISC && is_attached ? "SpaceAfter=No" : "_");
            buffer_add_char(out, '\t');
            writer_add_conllu_field(writer, field, value, writer->names[sentence->paths->tags[t]], out);
        }
    }
    buffer_add_string(out, "\n\n");
}

Status write_conllu(const Writer *writer, Document *document, Arena *arena, Buffer *out) {
    for (size_t r = 0; r < document->record_count; r++) {
        Result result;
        TRY(result_of(document, &document->records[r], arena, &result));
        if (document->records[r].is_skipped)
            buffer_add_string(out, "1\t" SKIPPED_MARK "\t_\t_\t_\t_\t_\t_\t_\t_\n\n");
        for (size_t s = 0; s < result.sentence_count; s++)
            add_conllu_sentence(writer, &result, &result.sentences[s], out);
    }
    return TAGLINE_OK;
}
