/* Gold and found segments as bands of colour, and the mistakes of sequences that have no words to quote. */
#include <math.h>

#include "report/html.h"
#include "report/table.h"
#include "text/print.h"

/* A picture's layout. Its bands are TIMELINE_COLUMNS wide, and start at 0. */
static constexpr int MARGIN = 44;
static constexpr int BAND = 22;
static constexpr int GOLD_TOP = 0;
static constexpr int FOUND_TOP = 24;
static constexpr int WRONG_TOP = 49;
static constexpr int WRONG_BAND = 10;
static constexpr int AXIS = 73;
enum { LETTER_WIDTH = 7, LONGEST_CAPTION = 40 /* bytes */, MOST_TICKS = 8 };

/* Light enough for dark captions. The last is for all the labels that are left. */
static const char *const COLOURS[] = {"#6cb4ee", "#f5a93f", "#4fc3a1", "#e592c0", "#efe05a", "#a395ea",
                                      "#f0806c", "#9fe0ea", "#a6cf5c", "#c9a07a", "#d9c6f5", "#fbd3a2",
                                      "#bfeac0", "#7f9fc4", "#fac4cf", "#b5ad4e", "#3fb5c9", "#cf86e0",
                                      "#c4d7f7", "#7fae86", "#a3a9b3"};
enum { OTHER_COLOUR = COUNT_OF(COLOURS) - 1, NO_COLOUR };

typedef struct {
    const Scores *scores;
    int32_t labels[OTHER_COLOUR]; /* the most frequent, by their colour */
    size_t count;
    bool has_others;
} Palette;

static Palette choose_colours(const Scores *scores, const LabelScore *rows) {
    Palette palette = {.scores = scores};
    for (int32_t i = 0; i < string_table_count(&scores->labels); i++) {
        if (scores_is_background(scores, rows[i].label))
            continue;
        if (palette.count < OTHER_COLOUR)
            palette.labels[palette.count++] = string_table_find(&scores->labels, rows[i].label);
        else
            palette.has_others = true;
    }
    return palette;
}

static size_t colour_of(const Palette *palette, int32_t label) {
    for (size_t colour = 0; colour < palette->count; colour++)
        if (palette->labels[colour] == label)
            return colour;
    return label == NO_SEGMENT ? NO_COLOUR : OTHER_COLOUR;
}

static void add_swatch(Buffer *out, size_t colour) {
    buffer_printf(out, "<i class=\"swatch\" style=\"background: %s\"></i>",
                  colour == NO_COLOUR ? "var(--rule)" : COLOURS[colour]);
}

static void add_keyed_label(Buffer *out, const Palette *palette, int32_t label) {
    add_swatch(out, colour_of(palette, label));
    if (label == NO_SEGMENT)
        buffer_add_string(out, "<i>background</i>");
    else
        html_add_label(out, string_table_at(&palette->scores->labels, label));
}

static void add_legend(Buffer *out, const Palette *palette) {
    const Scores *scores = palette->scores;
    bool has_background = scores->has_spans || string_table_find(&scores->labels, scores->background) >= 0;
    buffer_add_string(out, "<p class=\"keys\">");
    for (size_t i = 0; i < palette->count + has_background; i++) {
        buffer_add_string(out, "<span>");
        add_keyed_label(out, palette, i < palette->count ? palette->labels[i] : NO_SEGMENT);
        buffer_add_string(out, "</span>");
    }
    if (palette->has_others) {
        buffer_add_string(out, "<span>");
        add_swatch(out, OTHER_COLOUR);
        buffer_add_string(out, "<i>other labels</i></span>");
    }
    buffer_add_string(out, "</p>\n");
}

static void add_place(Buffer *out, SequencePlace place) {
    if (place.name.size)
        html_add_label(out, place.name);
    else
        buffer_printf(out, "line %zu", place.line);
}

/* Pictures */

/* Neighbouring columns of one label. */
typedef struct {
    size_t left, width;
    int32_t label;
} Block;

static size_t x_of(size_t at, size_t count) {
    return (at * TIMELINE_COLUMNS + count / 2) / count;
}

/* blocks: room for [columns] */
static size_t find_blocks(const Timeline *timeline, bool is_gold, Block *blocks) {
    size_t count = 0;
    for (size_t c = 0; c < timeline->column_count; c++) {
        int32_t label = is_gold ? timeline->columns[c].gold : timeline->columns[c].found;
        if (!count || blocks[count - 1].label != label)
            blocks[count++] = (Block){.left = x_of(c, timeline->column_count), .label = label};
        blocks[count - 1].width = x_of(c + 1, timeline->column_count) - blocks[count - 1].left;
    }
    return count;
}

/* All the blocks of a colour are one thick line, which takes a tenth of the bytes of a rectangle for each. */
static void add_colour(Buffer *out, const Palette *palette, size_t colour, const Block *blocks,
                       size_t count) {
    bool is_open = false;
    for (const Block *block = blocks; block < blocks + count; block++) {
        if (colour_of(palette, block->label) != colour)
            continue;
        if (!is_open)
            buffer_printf(out, "<path stroke=\"%s\" d=\"", COLOURS[colour]);
        buffer_printf(out, "M%zu %dh%zu", block->left, BAND / 2, block->width);
        is_open = true;
    }
    if (!is_open)
        return;
    buffer_add_string(out, "\"><title>");
    html_add_bare_label(out, colour == OTHER_COLOUR
                                 ? slice_of("other labels")
                                 : string_table_at(&palette->scores->labels, palette->labels[colour]));
    buffer_add_string(out, "</title></path>");
}

/* Where it fits, so that colour is not all that tells labels apart. */
static void add_caption(Buffer *out, const Scores *scores, Block block) {
    Slice label = string_table_at(&scores->labels, block.label);
    if (label.size > LONGEST_CAPTION || (MAX(text_width(label), 2) + 1) * LETTER_WIDTH > block.width)
        return;
    buffer_printf(out, "<text x=\"%zu\" y=\"%d\">", block.left + block.width / 2, BAND - 7);
    html_add_bare_label(out, label);
    buffer_add_string(out, "</text>");
}

static void add_row_name(Buffer *out, const char *name, int baseline) {
    buffer_printf(out, "<text x=\"%d\" y=\"%d\">%s</text>", -MARGIN, baseline, name);
}

static void add_band(Buffer *out, const Palette *palette, const Timeline *timeline, bool is_gold) {
    Block blocks[TIMELINE_COLUMNS];
    size_t count = find_blocks(timeline, is_gold, blocks);
    int top = is_gold ? GOLD_TOP : FOUND_TOP;
    add_row_name(out, is_gold ? "gold" : "found", top + BAND - 7);
    buffer_printf(out, "<g class=\"band\" transform=\"translate(0 %d)\" stroke-width=\"%d\">", top, BAND);
    buffer_printf(out, "<rect width=\"%d\" height=\"%d\"/>", TIMELINE_COLUMNS, BAND);
    for (size_t colour = 0; colour <= OTHER_COLOUR; colour++)
        add_colour(out, palette, colour, blocks, count);
    for (size_t i = 0; i < count; i++)
        if (blocks[i].label != NO_SEGMENT)
            add_caption(out, palette->scores, blocks[i]);
    buffer_add_string(out, "</g>\n");
}

/* An outline as deep as the share of wrong steps, in which even one shows. */
static void add_wrong_steps(Buffer *out, const Timeline *timeline) {
    add_row_name(out, "wrong", WRONG_TOP + WRONG_BAND - 1);
    buffer_printf(out, "<path class=\"wrong\" d=\"M0 %d", WRONG_TOP);
    int depth = 0;
    for (size_t c = 0; c < timeline->column_count; c++) {
        int next = (int)ceilf(timeline->columns[c].wrong_share * WRONG_BAND);
        if (next != depth)
            buffer_printf(out, "H%zuv%d", x_of(c, timeline->column_count), next - depth);
        depth = next;
    }
    buffer_printf(out, "H%dV%dz\"/>\n", TIMELINE_COLUMNS, WRONG_TOP);
}

static void add_axis(Buffer *out, size_t steps) {
    size_t gap = 1; /* 1, 2, 5, 10, 20 and so on */
    for (int i = 0; gap * MOST_TICKS < steps; i++)
        gap = i % 3 == 1 ? gap / 2 * 5 : gap * 2;
    add_row_name(out, "step", AXIS);
    for (size_t step = 0; step < steps && x_of(step, steps) + MARGIN < TIMELINE_COLUMNS; step += gap)
        buffer_printf(out, "<path class=\"tick\" d=\"M%zu %dv-11\"/><text x=\"%zu\" y=\"%d\">%zu</text>",
                      x_of(step, steps), AXIS + 1, x_of(step, steps) + 4, AXIS, step);
}

static void add_figure(Buffer *out, const Palette *palette, const Timeline *timeline) {
    buffer_add_string(out, "<figure class=\"timeline\"><figcaption><b>");
    add_place(out, timeline->place);
    buffer_printf(out, "</b> %zu of %zu steps wrong; %zu gold segments, %zu found", timeline->wrong_steps,
                  timeline->steps, timeline->tally.gold, timeline->tally.found);
    if (!isnan(segment_tally_edit(&timeline->tally))) {
        buffer_add_string(out, "; edit score ");
        print_fixed(out, segment_tally_edit(&timeline->tally), 2);
    }
    buffer_printf(
        out,
        "</figcaption>\n<svg viewBox=\"%d 0 %d %d\" role=\"img\" aria-label=\"Gold and found segments\">",
        -MARGIN, MARGIN + TIMELINE_COLUMNS, AXIS + 3);
    add_band(out, palette, timeline, true);
    add_band(out, palette, timeline, false);
    add_wrong_steps(out, timeline);
    add_axis(out, timeline->steps);
    buffer_add_string(out, "</svg></figure>\n");
}

void html_add_timelines(Buffer *out, const Scores *scores, const LabelScore *rows,
                        const Timelines *timelines) {
    Palette palette = choose_colours(scores, rows);
    size_t count = BUFFER_COUNT(&timelines->worst, Timeline);
    if (count < scores->segments.sequences)
        buffer_printf(out,
                      "<p class=\"note\">These are the %zu of %zu sequences with the most wrong steps.</p>\n",
                      count, scores->segments.sequences);
    buffer_add_string(out, "<section>\n"); /* within which the legend stays in view */
    add_legend(out, &palette);
    for (size_t i = 0; i < count; i++)
        add_figure(out, &palette, &BUFFER_ITEMS(&timelines->worst, Timeline)[i]);
    buffer_add_string(out, "</section>\n");
}

/* Mistakes */

static void add_stretch(Buffer *out, const Palette *palette, const WrongStretch *stretch) {
    buffer_add_string(out, "<tr><th>");
    add_place(out, stretch->place);
    buffer_printf(out, "<td>%zu<td>%zu<td>%zu<th>", stretch->start, stretch->end,
                  stretch->end - stretch->start);
    add_keyed_label(out, palette, stretch->gold);
    buffer_add_string(out, "<th>");
    add_keyed_label(out, palette, stretch->found);
    buffer_add_char(out, '\n');
}

void html_add_wrong_stretches(Buffer *out, const Scores *scores, const LabelScore *rows,
                              const Timelines *timelines) {
    Palette palette = choose_colours(scores, rows);
    size_t count = BUFFER_COUNT(&timelines->longest, WrongStretch);
    if (!count) {
        buffer_add_string(out, "<p class=\"note\">Every step has the right label.</p>\n");
        return;
    }
    buffer_printf(
        out,
        "<p class=\"note\">Stretches in which one label was taken for another, longest first: %zu of "
        "%zu. Steps count from 0, and the end is the first step after.</p>\n"
        "<div class=\"wide\"><table id=\"stretches\"><thead><tr><th>Sequence<td>Start<td>End<td>Steps"
        "<th>Gold<th>Found<tbody>\n",
        count, timelines->stretch_count);
    for (size_t i = 0; i < count; i++)
        add_stretch(out, &palette, &BUFFER_ITEMS(&timelines->longest, WrongStretch)[i]);
    buffer_add_string(out, "</tbody></table></div>\n");
}
