/* Finite differences agree with the gradient of every number of every parameter, under every switch. */
#include <math.h>

#include "tiny_run.h"

/* Of the loss, between the weight moved by `from` and by `to`. */
static double slope(TinyRun *tiny, float *weight, float from, float to) {
    float kept = *weight;
    *weight = kept + to;
    double rise = tiny_run_loss(tiny);
    *weight = kept + from;
    rise -= tiny_run_loss(tiny);
    *weight = kept;
    return rise / (to - from);
}

/* A step may cross the kink of a relu. Then a shorter one, or one to the other side, does not. */
static bool agrees(TinyRun *tiny, float *weight, float gradient) {
    static const float STEPS[][2] = {{-1e-2f, 1e-2f}, {-2e-3f, 2e-3f}, {0, 1e-3f}, {-1e-3f, 0}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        double rounding = 2e-6 / (STEPS[i][1] - STEPS[i][0]);
        if (fabs(slope(tiny, weight, STEPS[i][0], STEPS[i][1]) - gradient) <
            rounding + 5e-3 * fabsf(gradient))
            return true;
    }
    return false;
}

static void check_gradients(const char *settings, bool has_vectors) {
    TinyRun *tiny = tiny_run_new(settings, has_vectors);
    const Optimiser *optimiser = &tiny->run.optimiser;
    for (size_t i = 0; i < optimiser->size; i++) /* away from zeros, which would hide terms */
        optimiser->states[STATE_WEIGHTS][i] += random_uniform(6, i) - 0.5f;
    tiny_run_loss(tiny);
    float *gradients =
        memcpy(optimiser->states[STATE_BEST], optimiser->gradients, optimiser->size * sizeof(float));

    const Parameters *table = &tiny->run.model->parameters;
    for (const Parameter *p = table->items; p < table->items + table->count; p++) {
        float largest = 0;
        for (size_t i = 0; i < parameter_size(p); i++) {
            largest = fmaxf(largest, fabsf(gradients[p->offset + i]));
            if (!agrees(tiny, &p->value.data[i], gradients[p->offset + i]))
                fail_msg("%s: %s[%zu] has the gradient %g, but the slope %g", settings, p->name, i,
                         (double)gradients[p->offset + i], slope(tiny, &p->value.data[i], -1e-2f, 1e-2f));
        }
        if (largest < 2e-3f)
            fail_msg("%s: the gradient of %s is too small to check", settings, p->name);
    }
    tiny_run_free(tiny);
}

static void under_each_switch(void **state) {
    static const char *const SWITCHES[] = {
        "",
        "lm-weight 0",
        "lm-weight 0.3",
        "lm-weight learned",
        "highway-layers 0",
        "highway-layers 3",
        "char-hidden 0",
        "crf off",
        "word-layers 3",
        "word-layers 0",
        "word-layers 2 char-scope word lm-weight 1",
        "causal on context 0 lm-weight 1",
        "char-scope word",
        "char-scope sentence",
        "context 0",
        "context 3",
        "affix-embedding 0",
        "join 0.9",
        "word-dropout 0.4",
        "char-dropout 0.3",
        "dropout 0 input-dropout 0 char-dropout 0",
        "tags plain",
    };
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++) {
        char settings[200];
        snprintf(settings, sizeof settings, "%s %s", (const char *)*state, SWITCHES[i]);
        check_gradients(settings, i % 2);
    }
}

/* To first order, a push raises the loss by its distance times the gradient's size. */
static void an_adversary_raises_the_loss_in_proportion(void **) {
    TinyRun *tiny =
        tiny_run_new("preset accurate affix-embedding 2 context 2 input-dropout 0 highway-layers 0", true);
    double losses[3];
    for (int i = 0; i < 3; i++) {
        tiny->run.model->network.settings.adversary = 0.01f * (float)i;
        losses[i] = tiny_run_loss(tiny);
    }
    Matrix d = tiny->tape.d_embedded;
    double rise = 0;
    for (int r = 0; r < d.rows; r++)
        rise += 0.01 * sqrt(d.columns * (double)tiny->run.kernels->sum_squares(matrix_row(d, r), d.columns));
    assert_true(rise > 1e-3);
    assert_true(fabs(losses[1] - losses[0] - rise) < 0.3 * rise);
    assert_true(fabs(losses[2] - losses[1] - rise) < 0.3 * rise);
    tiny_run_free(tiny);
}

int main() {
    const struct CMUnitTest tests[] = {
        {"paper", under_each_switch, .initial_state = "preset paper"},
        {"fast", under_each_switch,
         .initial_state = "preset fast affix-embedding 2 context 2 context-dropout 0"},
        cmocka_unit_test(an_adversary_raises_the_loss_in_proportion),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
