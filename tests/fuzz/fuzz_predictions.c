/* The reader of `score`, and all that is printed of its results. The first byte chooses the options. */
#include "../memory_file.h"
#include "report/page.h"
#include "report/summary.h"
#include "text/predictions.h"

static void print_all(const Scores *scores, const Mistakes *mistakes) {
    if (scores->correct_tokens > scores->tokens ||
        scores->all.correct > MIN(scores->all.gold, scores->all.found))
        abort();
    if (scores->segments.correct[0] > MIN(scores->segments.gold, scores->segments.found) ||
        scores->segments.edit_sum < 0)
        abort();
    Buffer out = {};
    for (SummaryStyle style = SUMMARY_TABLE; style <= SUMMARY_JSON; style++)
        if (summary_print(scores, style, &out) != TAGLINE_OK)
            abort();
    if (page_print(&(Page){.scores = scores, .mistakes = mistakes, .data_path = "-"}, &out) != TAGLINE_OK ||
        memchr(out.data, '\x1b', out.size))
        abort();
    buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    ScoreOptions options = {.is_strict = data[0] & 1,
                            .is_raw = data[0] & 2,
                            .delimiter = data[0] & 4 ? "," : nullptr,
                            .outside = data[0] & 8 ? "-" : nullptr,
                            .has_segments = data[0] & 16,
                            .sequence = data[0] & 32 ? "1" : nullptr};
    MemoryFile file = memory_file_new((Slice){(const char *)data + 1, size - 1});
    Predictions predictions;
    Scores scores = {};
    Mistakes mistakes = {};
    if (predictions_read(file.path, nullptr, &options, true, &predictions) == TAGLINE_OK &&
        predictions_score(&predictions, &options, TAGS_BY_DATA, &(Listener){}, &scores, &mistakes) ==
            TAGLINE_OK)
        print_all(&scores, &mistakes);
    predictions_free(&predictions);
    scores_free(&scores);
    mistakes_free(&mistakes);
    memory_file_free(&file);
    return 0;
}
