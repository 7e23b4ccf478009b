#include "report/html.h"

/* In bytes: of the page for all examples, of the page for one, and of a text that shows its right spans too.
 */
enum { SECTION_BUDGET = 1 << 20, EXAMPLE_BUDGET = 16 << 10, SHORT_TEXT = 1000 };

/* Spans of both sides that overlap in a chain, and the bytes that they cover. */
typedef struct {
    Spans gold, found;
    size_t start, end;
} Cluster;

typedef struct {
    Buffer *out;
    size_t limit; /* the size of `out` at which the example is cut off */
    Slice text;
} Example;

/* Moves the first span of `rest` into `taken` if it starts inside the cluster. An empty word's span is empty.
 */
static bool absorb(Cluster *cluster, Spans *taken, Spans *rest) {
    if (!rest->count || (rest->at->start >= cluster->end && rest->at->start > cluster->start))
        return false;
    cluster->end = MAX(cluster->end, rest->at->end);
    taken->count++;
    *rest = (Spans){rest->at + 1, rest->count - 1};
    return true;
}

static Cluster next_cluster(Spans *gold, Spans *found) {
    size_t start = MIN(gold->count ? gold->at->start : SIZE_MAX, found->count ? found->at->start : SIZE_MAX);
    Cluster cluster = {{gold->at, 0}, {found->at, 0}, start, start};
    while (absorb(&cluster, &cluster.gold, gold) || absorb(&cluster, &cluster.found, found))
        continue;
    return cluster;
}

static bool has_same_edges(Cluster cluster) {
    return cluster.gold.count == 1 && cluster.found.count == 1 &&
           spans_meet(&cluster.gold, cluster.found.at) == MATCH_EDGES;
}

static bool is_right(Cluster cluster) {
    return has_same_edges(cluster) && slice_equal(cluster.gold.at->label, cluster.found.at->label);
}

static bool has_room(const Example *example) {
    return example->out->size < example->limit;
}

static void add_between(const Example *example, size_t start, size_t end) {
    html_add_text(example->out, slice_between(example->text, start, end));
}

/* `instead` is the span that was found in its place, or null. */
static void add_mark(const Example *example, const char *kind, const Span *span, const Span *instead) {
    Buffer *out = example->out;
    buffer_printf(out, "<mark class=\"%s\">", kind);
    add_between(example, span->start, span->end);
    buffer_add_string(out, "<small>");
    html_add_label(out, span->label);
    if (instead) {
        buffer_add_string(out, " <del>");
        html_add_label(out, instead->label);
        buffer_add_string(out, "</del>");
    }
    buffer_add_string(out, "</small></mark>");
}

/* The cluster's text as one side has it. */
static void add_side(const Example *example, const char *kind, Spans spans, Cluster cluster) {
    size_t at = cluster.start;
    buffer_add_string(example->out, "<span>");
    for (size_t i = 0; i < spans.count && has_room(example); at = spans.at[i++].end) {
        add_between(example, at, spans.at[i].start);
        add_mark(example, kind, &spans.at[i], nullptr);
    }
    add_between(example, at, cluster.end);
    buffer_add_string(example->out, "</span>");
}

static void add_cluster(const Example *example, Cluster cluster) {
    if (!cluster.found.count) {
        add_mark(example, "missed", cluster.gold.at, nullptr);
    } else if (!cluster.gold.count) {
        add_mark(example, "spurious", cluster.found.at, nullptr);
    } else if (is_right(cluster)) {
        add_mark(example, "right", cluster.gold.at, nullptr);
    } else if (has_same_edges(cluster)) {
        add_mark(example, "confused", cluster.gold.at, cluster.found.at);
    } else {
        buffer_add_string(example->out, "<span class=\"edges\">");
        add_side(example, "missed", cluster.gold, cluster);
        add_side(example, "spurious", cluster.found, cluster);
        buffer_add_string(example->out, "</span>");
    }
}

static void add_example(Buffer *out, const Passage *passage, bool has_spans) {
    Example example = {out, out->size + EXAMPLE_BUDGET, passage->text};
    Spans gold = passage->gold, found = passage->found;
    bool shows_right = has_spans && passage->text.size <= SHORT_TEXT;
    size_t at = 0;
    buffer_printf(out, "<li><span class=\"line\">line %zu</span><p dir=\"auto\">", passage->line);
    while ((gold.count || found.count) && has_room(&example)) {
        Cluster cluster = next_cluster(&gold, &found);
        if (!shows_right && is_right(cluster))
            continue;
        add_between(&example, at, cluster.start);
        add_cluster(&example, cluster);
        at = cluster.end;
    }
    if (gold.count || found.count)
        buffer_add_string(out, " …");
    else
        add_between(&example, at, passage->text.size);
    buffer_add_string(out, "</p></li>\n");
}

static void add_legend(Buffer *out, bool has_spans) {
    buffer_add_string(out, "<p class=\"legend\">"
                           "<mark class=\"confused\">wrong label<small>gold <del>found</del></small></mark>");
    if (has_spans)
        buffer_add_string(out, "<mark class=\"missed\">missed<small>gold</small></mark>"
                               "<mark class=\"spurious\">spurious<small>found</small></mark>"
                               "<mark class=\"right\">correct</mark>"
                               "Where the edges differ, gold stands above found.");
    buffer_add_string(out, "</p>\n");
}

void html_add_mistakes(Buffer *out, const Mistakes *mistakes, bool has_spans) {
    buffer_printf(out, "<p class=\"note\">%zu of %zu sentences have a mistake.</p>\n", mistakes->imperfect,
                  mistakes->passages);
    if (!mistakes->imperfect)
        return;
    add_legend(out, has_spans);
    buffer_add_string(out, "<ol>\n");
    size_t shown = 0, limit = out->size + SECTION_BUDGET;
    while (shown < BUFFER_COUNT(&mistakes->examples, Passage) && out->size < limit)
        add_example(out, &BUFFER_ITEMS(&mistakes->examples, Passage)[shown++], has_spans);
    buffer_add_string(out, "</ol>\n");
    if (shown < mistakes->imperfect)
        buffer_printf(out, "<p class=\"note\">These are the first %zu.</p>\n", shown);
}
