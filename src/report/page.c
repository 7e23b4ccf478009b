#include "report/page.h"

#include <math.h>

#include "report/html.h"
#include "text/print.h"

enum { MOST_SCORED_LABELS = 200, MOST_CONFUSED_LABELS = 20 };

static const char HEAD[] = "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                           "style-src 'unsafe-inline'\">\n"
                           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n";

static const char STYLE[] =
    "<style>\n"
    ":root { color-scheme: light dark; --page: #fff; --ink: #1c2330; --faint: #667085; --rule: #e4e7ec;\n"
    "  --blue: 37 99 235; --red: 220 38 38; --amber: 217 119 6; --green: 22 163 74 }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --page: #14181f; --ink: #e6e9ef; --faint: #98a2b3; --rule: #2c3340; --blue: 96 150 250 } }\n"
    "body { max-width: 60rem; margin: 2.5rem auto; padding: 0 1.25rem; background: var(--page);\n"
    "  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums }\n"
    "h1 { margin: 0; font-size: 1.6rem; overflow-wrap: anywhere }\n"
    "h2 { margin: 2.5rem 0 .25rem; font-size: 1.15rem }\n"
    ".note, .legend, .line, dt, thead, figcaption { color: var(--faint) }\n"
    ".note { margin: .25rem 0 .75rem }\n"
    "dl, .curves { display: flex; flex-wrap: wrap; gap: 1rem }\n"
    "dl div, figure { margin: 0; padding: .75rem 1rem; border: 1px solid var(--rule); border-radius: 8px }\n"
    "dl div { flex: 1 7rem } figure { flex: 1 18rem; max-width: 30rem }\n"
    "dd { margin: 0; font-size: 1.9rem; font-weight: 600 } dl div:first-child dd { color: rgb(var(--blue)) "
    "}\n"
    ".wide { overflow-x: auto } table { border-collapse: collapse } #scores { width: 100% }\n"
    "th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: right }\n"
    "th { font-weight: 500; white-space: nowrap } th:first-child { text-align: left }\n"
    "#scores td:last-child { width: 28% }\n"
    "#scores td div { height: .5rem; border-radius: 4px; background: rgb(var(--blue)) }\n"
    "#confusion td { min-width: 2.5rem; text-align: center }\n"
    "#confusion thead th + th { text-align: center }\n"
    "svg text { fill: var(--faint); font-size: 12px } .curves path { stroke: var(--rule) }\n"
    "polyline { fill: none; stroke: rgb(var(--blue)); stroke-width: 2 } circle { fill: rgb(var(--blue)) }\n"
    "ol { margin: 0; padding: 0 }\n"
    "li { display: flex; align-items: baseline; padding: .55rem 0; border-top: 1px solid var(--rule) }\n"
    "li p { flex: 1; margin: 0; line-height: 1.9; overflow-wrap: anywhere }\n"
    ".line { flex: 0 0 6rem; font-size: .8rem } .legend mark { margin-right: .6rem }\n"
    "mark { padding: .1em .3em; border-radius: 4px; color: var(--ink); background: rgb(var(--tint) / .16);\n"
    "  border-bottom: 2px solid rgb(var(--tint)) }\n"
    "mark small { margin-inline-start: .5em; font-size: .7em; font-weight: 700 } del { font-weight: 400 }\n"
    ".missed { --tint: var(--blue) } .confused { --tint: var(--amber) }\n"
    ".spurious { --tint: var(--red); border-bottom-style: dashed }\n"
    ".right { --tint: 152 162 179; background: none; border-width: 1px }\n"
    ".right small { color: var(--faint) } small { white-space: nowrap }\n"
    ".edges { display: inline-grid; vertical-align: middle; margin: 2px 0; padding: .1em .4em;\n"
    "  border: 1px solid var(--rule); border-radius: 6px }\n"
    "</style>\n";

static const char TIMELINE_STYLE[] =
    "<style>\n"
    ".keys { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: .1rem 1rem; margin: 0;\n"
    "  padding: .5rem 0; background: var(--page) }\n"
    ".swatch { display: inline-block; width: .8em; height: .8em; margin-right: .4em; border-radius: 2px }\n"
    ".timeline { max-width: none; margin-bottom: .6rem } .timeline svg { display: block; margin-top: .3rem "
    "}\n"
    ".timeline b { margin-right: .6em; color: var(--ink); font-weight: 600 } .timeline text { font-size: "
    "11px }\n"
    ".band, .wrong { shape-rendering: crispEdges } .band rect { fill: var(--rule) }\n"
    ".band text { fill: #14181f; text-anchor: middle; pointer-events: none }\n"
    ".wrong { fill: rgb(var(--red)) } .tick { stroke: var(--faint); stroke-width: .5 }\n"
    "#stretches th { padding-inline: .6rem 2rem; text-align: left } #stretches td + th { padding-left: 2rem "
    "}\n"
    "</style>\n";

static void add_file_name(Buffer *out, const char *path) {
    const char *slash = strrchr(path, '/');
    html_add_text(out, slice_of(strcmp(path, "-") == 0 ? "standard input" : slash ? slash + 1 : path));
}

static void add_title(Buffer *out, const Page *page, const char *element) {
    buffer_printf(out, "<%s>", element);
    if (page->model_path) {
        add_file_name(out, page->model_path);
        buffer_add_string(out, " on ");
    }
    add_file_name(out, page->data_path);
    buffer_printf(out, "</%s>\n", element);
}

static void add_card(Buffer *out, const char *name, double percentage) {
    buffer_printf(out, "<div><dt>%s</dt><dd>", name);
    print_fixed(out, percentage, 2);
    buffer_add_string(out, "</dd></div>");
}

static void add_segment_cards(Buffer *out, const Scores *scores) {
    if (!isnan(segment_tally_edit(&scores->segments)))
        add_card(out, "Edit score", segment_tally_edit(&scores->segments));
    for (int overlap = 0; overlap < OVERLAP_COUNT; overlap++)
        add_card(out, OVERLAP_NAMES[overlap], tally_f1(scores_at_overlap(scores, overlap)));
}

static void add_overview(Buffer *out, const Scores *scores) {
    buffer_printf(out, "<p class=\"note\">%zu %s", scores->tokens, scores->has_segments ? "steps" : "tokens");
    if (scores->has_segments)
        buffer_printf(out, " with %zu gold segments", scores->segments.gold);
    else if (scores->has_spans)
        buffer_printf(out, " with %zu gold spans", scores->all.gold);
    buffer_add_string(out, ". Scores are percentages.</p>\n<dl>");
    if (scores->has_segments) {
        add_segment_cards(out, scores);
    } else if (scores->has_spans) {
        add_card(out, "F1", tally_f1(scores->all));
        add_card(out, "Precision", tally_precision(scores->all));
        add_card(out, "Recall", tally_recall(scores->all));
    }
    add_card(out, scores->has_segments ? "Step accuracy" : "Token accuracy",
             percent(scores->correct_tokens, scores->tokens));
    buffer_add_string(out, "</dl>\n");
}

/* Ends a table of `shown` labels. */
static void close_table(Buffer *out, size_t shown, size_t count) {
    buffer_add_string(out, "</tbody></table></div>\n");
    if (shown < count)
        buffer_printf(out, "<p class=\"note\">These are the most frequent %zu of %zu labels.</p>\n", shown,
                      count);
}

static void add_score_row(Buffer *out, LabelScore row) {
    double measures[] = {tally_precision(row.tally), tally_recall(row.tally), tally_f1(row.tally)};
    buffer_add_string(out, "<tr><th>");
    html_add_label(out, row.label);
    buffer_printf(out, "<td>%zu<td>%zu<td>%zu", row.tally.gold, row.tally.found, row.tally.correct);
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        buffer_add_string(out, "<td>");
        print_fixed(out, measures[i], 2);
    }
    buffer_printf(out, "<td><div style=\"width: %ld%%\"></div>\n", lround(tally_f1(row.tally)));
}

static void add_scores(Buffer *out, const LabelScore *rows, size_t count) {
    size_t shown = MIN(count, MOST_SCORED_LABELS);
    buffer_add_string(out, "<h2>Scores by label</h2>\n<div class=\"wide\"><table id=\"scores\"><thead><tr>"
                           "<th>Label<th>Gold<th>Found<th>Correct<th>Precision<th>Recall<th>F1<th><tbody>\n");
    for (size_t i = 0; i < shown; i++)
        add_score_row(out, rows[i]);
    close_table(out, shown, count);
}

static void add_side_heading(Buffer *out, const Scores *scores, int32_t side) {
    buffer_add_string(out, "<th>");
    if (side >= 0)
        html_add_label(out, string_table_at(&scores->labels, side));
    else
        buffer_add_string(out, side == SIDE_OVERLAP ? "<i>other edges</i>" : "<i>nothing</i>");
}

/* The tint grows with the square root of the cell's share of its label, so that rare mistakes show. */
static void add_confusion_cell(Buffer *out, const Page *page, int32_t gold, int32_t found) {
    size_t times = mistakes_confusion(page->mistakes, gold, found);
    if (!times) {
        buffer_add_string(out, "<td>");
        return;
    }
    const Tally *tallies = BUFFER_ITEMS(&page->scores->tallies, const Tally);
    double share = percent(times, gold >= 0 ? tallies[gold].gold : tallies[found].found);
    buffer_printf(out, "<td style=\"background: rgb(var(--%s) / %ld%%)\">%zu",
                  gold == found ? "green" : "red", lround((gold == found ? 2.5 : 6) * sqrt(share)), times);
}

static void add_confusion(Buffer *out, const Page *page, const LabelScore *rows, size_t count) {
    int32_t sides[MOST_CONFUSED_LABELS + 2];
    size_t shown = MIN(count, MOST_CONFUSED_LABELS), side_count = shown;
    for (size_t i = 0; i < shown; i++)
        sides[i] = string_table_find(&page->scores->labels, rows[i].label);
    if (page->scores->has_spans) {
        sides[side_count++] = SIDE_OVERLAP;
        sides[side_count++] = SIDE_NOTHING;
    }
    buffer_add_string(out,
                      "<h2>Confusion</h2>\n<p class=\"note\">Rows are gold, and columns are what was found "
                      "there.</p>\n<div class=\"wide\"><table id=\"confusion\"><thead><tr><th>");
    for (size_t column = 0; column < side_count; column++)
        add_side_heading(out, page->scores, sides[column]);
    buffer_add_string(out, "<tbody>\n");
    for (size_t row = 0; row < side_count; row++) {
        buffer_add_string(out, "<tr>");
        add_side_heading(out, page->scores, sides[row]);
        for (size_t column = 0; column < side_count; column++)
            add_confusion_cell(out, page, sides[row], sides[column]);
        buffer_add_char(out, '\n');
    }
    close_table(out, shown, count);
}

static void add_page(Buffer *out, const Page *page, const LabelScore *rows, size_t count) {
    buffer_add_string(out, HEAD);
    add_title(out, page, "title");
    buffer_add_string(out, STYLE);
    buffer_add_string(out, page->scores->has_segments ? TIMELINE_STYLE : "");
    add_title(out, page, "h1");
    add_overview(out, page->scores);
    if (page->scores->has_segments) {
        buffer_add_string(out, "<h2>Timelines</h2>\n");
        html_add_timelines(out, page->scores, rows, &page->mistakes->timelines);
    }
    add_scores(out, rows, count);
    add_confusion(out, page, rows, count);
    if (page->epoch_count) {
        buffer_add_string(out, "<h2>Learning curve</h2>\n");
        html_add_curves(out, page->epochs, page->epoch_count);
    }
    buffer_add_string(out, "<h2>Mistakes</h2>\n");
    if (page->scores->lacks_words)
        html_add_wrong_stretches(out, page->scores, rows, &page->mistakes->timelines);
    else
        html_add_mistakes(out, page->mistakes, page->scores->has_spans);
    buffer_add_string(out, "</html>\n");
}

Status page_print(const Page *page, Buffer *out) {
    Arena arena = {};
    const LabelScore *rows = scores_by_label(page->scores, BY_FREQUENCY, &arena);
    if (rows)
        add_page(out, page, rows, (size_t)string_table_count(&page->scores->labels));
    arena_free(&arena);
    out->failed |= !rows;
    return buffer_status(out);
}
