/* Times each of many live steps of a causal model of numbers, and prints the median, the 99th percentile and
 * the worst, in seconds. bench/features.py builds and runs it. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tagline.h"

enum { STEPS = 20000, MOST_NUMBERS = 16384 };

static double now() {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
}

static int by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool time_steps(tagline_live *live, size_t width) {
    static float numbers[STEPS + MOST_NUMBERS]; /* step t starts at number t */
    static double seconds[STEPS];
    for (size_t i = 0; i < STEPS + width; i++)
        numbers[i] = (float)(i * 7919 % 1009) / 252 - 2;
    for (size_t t = 0; t < STEPS; t++) {
        tagline_live_tag tag;
        double started = now();
        if (tagline_live_step(live, &(tagline_step){.numbers = numbers + t, .number_count = width}, &tag))
            return false;
        seconds[t] = now() - started;
    }
    qsort(seconds, STEPS, sizeof *seconds, by_value);
    return printf("%g %g %g\n", seconds[STEPS / 2], seconds[STEPS * 99 / 100], seconds[STEPS - 1]) > 0;
}

int main(int count, char **words) {
    tagline_model *model = nullptr;
    tagline_live *live = nullptr;
    bool failed = count != 2 || tagline_model_load(words[1], &model) ||
                  tagline_live_new(model, nullptr, &live) ||
                  !time_steps(live, tagline_model_traits(model).number_count);
    if (failed)
        fprintf(stderr, "%s\n", count == 2 ? tagline_error() : "usage: live_step MODEL");
    tagline_live_free(live);
    tagline_model_free(model);
    return failed;
}
