#include "report/summary.h"

#include <math.h>

#include "report/table.h"
#include "text/print.h"

enum { WIDEST_LABEL = 40, JSON_DECIMALS = 6 };

static const char SEGMENTS_TITLE[] = "segments";

static double accuracy(const Scores *scores) {
    return percent(scores->correct_tokens, scores->tokens);
}

static LabelScore overlap_row(const Scores *scores, int overlap) {
    return (LabelScore){slice_of(OVERLAP_NAMES[overlap]), scores_at_overlap(scores, overlap)};
}

static bool has_edit_score(const Scores *scores) {
    return scores->has_segments && !isnan(segment_tally_edit(&scores->segments));
}

/* Precision, recall and F1, each after its own text. */
static void add_measures(Buffer *out, Tally tally, size_t width, const char *const before[3]) {
    double measures[] = {tally_precision(tally), tally_recall(tally), tally_f1(tally)};
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        buffer_add_string(out, before[i]);
        table_add_percent(out, measures[i], width);
    }
}

static void add_table_row(Buffer *out, LabelScore row, size_t width) {
    table_add_text(out, row.label, width);
    add_measures(out, row.tally, 7, (const char *[]){"    ", " ", " "});
    buffer_printf(out, " %8zu %8zu %8zu\n", row.tally.gold, row.tally.found, row.tally.correct);
}

static void add_table_head(Buffer *out, const char *title, size_t width) {
    table_add_text(out, slice_of(title), width);
    buffer_add_string(out, "  precision  recall      F1     gold    found  correct\n");
}

static void add_segment_table(Buffer *out, const Scores *scores, size_t width) {
    if (!scores->has_segments)
        return;
    buffer_add_char(out, '\n');
    add_table_head(out, SEGMENTS_TITLE, width);
    for (int overlap = 0; overlap < OVERLAP_COUNT; overlap++)
        add_table_row(out, overlap_row(scores, overlap), width);
}

static void add_edit_line(Buffer *out, const Scores *scores) {
    size_t sequences = scores->segments.sequences;
    if (!has_edit_score(scores))
        return;
    buffer_add_string(out, "edit score ");
    table_add_percent(out, segment_tally_edit(&scores->segments), 0);
    buffer_printf(out, "%% over %zu sequence%s\n", sequences, sequences == 1 ? "" : "s");
}

static void add_table(Buffer *out, const Scores *scores, const LabelScore *rows, size_t count) {
    Slice total = slice_of("overall");
    size_t width = scores->has_segments ? strlen(SEGMENTS_TITLE) : total.size;
    for (size_t i = 0; i < count; i++)
        width = MAX(width, MIN(text_width(rows[i].label), WIDEST_LABEL));
    add_table_head(out, "", width);
    for (size_t i = 0; i < count; i++)
        add_table_row(out, rows[i], width);
    if (scores->has_spans)
        add_table_row(out, (LabelScore){total, scores->all}, width);
    add_segment_table(out, scores, width);
    buffer_add_string(out, "\naccuracy ");
    table_add_percent(out, accuracy(scores), 0);
    buffer_printf(out, "%% of %zu %s\n", scores->tokens, scores->has_segments ? "steps" : "tokens");
    add_edit_line(out, scores);
}

static void add_conlleval(Buffer *out, const Scores *scores, const LabelScore *rows, size_t count) {
    static const char *const NAMES[] = {"precision: ", "%; recall: ", "%; FB1: "};
    buffer_printf(out, "processed %zu tokens with %zu phrases; found: %zu phrases; correct: %zu.\n",
                  scores->tokens, scores->all.gold, scores->all.found, scores->all.correct);
    buffer_add_string(out, "accuracy: ");
    table_add_percent(out, accuracy(scores), 6);
    buffer_add_string(out, "%; ");
    add_measures(out, scores->all, 6, NAMES);
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < count; i++) {
        table_pad(out, rows[i].label.size, 17);
        print_for_terminal(out, rows[i].label);
        buffer_add_string(out, ": ");
        add_measures(out, rows[i].tally, 6, NAMES);
        buffer_printf(out, "  %zu\n", rows[i].tally.found);
    }
    add_segment_table(out, scores, strlen(SEGMENTS_TITLE));
    add_edit_line(out, scores);
}

static void add_latex_escape(Buffer *out, char byte) {
    buffer_printf(out, strchr("#$%&_{}", byte) ? "\\%c" : "{\\char%d}", byte);
}

static void add_latex_row(Buffer *out, LabelScore row) {
    size_t start = out->size;
    print_escaped(out, row.label, "#$%&_{}\\^~[*", add_latex_escape);
    table_pad(out, out->size - start, 7);
    add_measures(out, row.tally, 6, (const char *[]){" &  ", "\\% & ", "\\% & "});
    buffer_add_string(out, " \\\\");
}

static void add_latex_segments(Buffer *out, const Scores *scores) {
    if (has_edit_score(scores)) {
        buffer_add_string(out, "Edit    &           &          & ");
        table_add_percent(out, segment_tally_edit(&scores->segments), 6);
        buffer_add_string(out, " \\\\\n");
    }
    for (int overlap = 0; overlap < OVERLAP_COUNT; overlap++) {
        add_latex_row(out, overlap_row(scores, overlap));
        buffer_add_string(out, overlap + 1 < OVERLAP_COUNT ? "\n" : "\\hline\n");
    }
}

static void add_latex(Buffer *out, const Scores *scores, const LabelScore *rows, size_t count) {
    buffer_add_string(out, "        & Precision &  Recall  & F$_{\\beta=1} \\\\\\hline");
    for (size_t i = 0; i < count; i++) {
        buffer_add_char(out, '\n');
        add_latex_row(out, rows[i]);
    }
    buffer_add_string(out, "\\hline\n");
    add_latex_row(out, (LabelScore){slice_of("Overall"), scores->all});
    buffer_add_string(out, "\\hline\n");
    if (scores->has_segments)
        add_latex_segments(out, scores);
}

static void add_json_percent(Buffer *out, const char *key, double percentage) {
    print_json_key(out, key);
    print_fixed(out, percentage, JSON_DECIMALS);
}

static void add_json_tally(Buffer *out, Tally tally) {
    add_json_percent(out, "precision", tally_precision(tally));
    add_json_percent(out, "recall", tally_recall(tally));
    add_json_percent(out, "f1", tally_f1(tally));
    buffer_printf(out, ", \"gold\": %zu, \"found\": %zu, \"correct\": %zu", tally.gold, tally.found,
                  tally.correct);
}

static void add_json_segments(Buffer *out, const Scores *scores) {
    const SegmentTally *tally = &scores->segments;
    add_json_percent(out, "edit", segment_tally_edit(tally));
    for (int overlap = 0; overlap < OVERLAP_COUNT; overlap++) {
        buffer_printf(out, ", \"f1_at_%u\": ", OVERLAPS[overlap]);
        print_fixed(out, tally_f1(scores_at_overlap(scores, overlap)), JSON_DECIMALS);
    }
    buffer_printf(out, ", \"sequences\": %zu, \"gold_segments\": %zu, \"found_segments\": %zu",
                  tally->sequences, tally->gold, tally->found);
}

static void add_json(Buffer *out, const Scores *scores, const LabelScore *rows, size_t count) {
    buffer_printf(out, "{\"tokens\": %zu", scores->tokens);
    add_json_percent(out, "accuracy", accuracy(scores));
    if (scores->has_spans)
        add_json_tally(out, scores->all);
    if (scores->has_segments)
        add_json_segments(out, scores);
    print_json_key(out, scores->has_spans ? "labels" : "tags");
    buffer_add_char(out, '{');
    for (size_t i = 0; i < count; i++) {
        print_json_comma(out);
        print_json_string(out, rows[i].label);
        buffer_add_string(out, ": {");
        add_json_tally(out, rows[i].tally);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "}}\n");
}

Status summary_print(const Scores *scores, SummaryStyle style, Buffer *out) {
    static void (*const PRINTERS[])(Buffer *, const Scores *, const LabelScore *, size_t) = {
        [SUMMARY_TABLE] = add_table,
        [SUMMARY_CONLLEVAL] = add_conlleval,
        [SUMMARY_LATEX] = add_latex,
        [SUMMARY_JSON] = add_json,
    };
    Arena arena = {};
    const LabelScore *rows = scores_by_label(scores, BY_NAME, &arena);
    if (rows)
        PRINTERS[style](out, scores, rows, (size_t)string_table_count(&scores->labels));
    arena_free(&arena);
    out->failed |= !rows;
    return buffer_status(out);
}
