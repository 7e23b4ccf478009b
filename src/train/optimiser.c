#include "train/optimiser.h"

#include <math.h>

enum {
    SEGMENT_FLOATS = 4096,
    SEGMENTS_A_TURN = 4, /* members take turns, so that each gets its share of both long and short ones */
};

static constexpr double SQUARE_DECAY = 0.99;
static constexpr double INVERSE_DECAY = 0.05;

static float *new_zeros(Arena *arena, size_t size) {
    return arena_allocate_zeros(arena, size, sizeof(float), LINE_FLOATS * sizeof(float));
}

Status optimiser_init(Optimiser *optimiser, Parameters *parameters, const Settings *settings, Arena *arena) {
    *optimiser = (Optimiser){
        .settings = settings, .size = parameters->size, .gradients = new_zeros(arena, parameters->size)};
    for (State state = 0; state < STATE_COUNT; state++) {
        bool is_unused = (state == STATE_SQUARES && settings->optimiser != OPTIMISER_ADAMW) ||
                         (state == STATE_AVERAGE && settings->average == 0);
        optimiser->states[state] = is_unused ? nullptr : new_zeros(arena, parameters->size);
    }
    TRY(arena_status(arena));
    parameters_bind(parameters, optimiser->states[STATE_WEIGHTS], optimiser->gradients);
    for (const Parameter *p = parameters->items; p < parameters->items + parameters->count; p++)
        for (size_t at = 0; !p->is_sparse && at < parameter_size(p); at += SEGMENT_FLOATS)
            BUFFER_PUSH(&optimiser->segments, Segment,
                        {p->offset + at, (int)MIN(SEGMENT_FLOATS, parameter_size(p) - at), 0});
    optimiser->dense_count = BUFFER_COUNT(&optimiser->segments, Segment);
    return buffer_status(&optimiser->segments);
}

static void add_touched_rows(Optimiser *optimiser, const Lookup *lookup, Arena *scratch) {
    Matrix table = lookup->table->value;
    bool *is_listed = ARENA_ZEROS(scratch, bool, (size_t)table.rows);
    for (int i = 0; is_listed && i < lookup->y.rows * lookup->per_row; i++) {
        int32_t row = lookup->rows[i];
        if (row == NO_ROW || is_listed[row])
            continue;
        is_listed[row] = true;
        BUFFER_PUSH(&optimiser->segments, Segment,
                    {lookup->table->offset + (size_t)row * (size_t)table.columns, table.columns, 0});
    }
}

Status optimiser_plan(Optimiser *optimiser, const LossTape *tape, Arena *scratch) {
    const Lookup *lookups[MOST_LOOKUPS];
    optimiser->steps++;
    optimiser->segments.size = optimiser->dense_count * sizeof(Segment);
    for (int i = 0, count = loss_lookups(tape, lookups); i < count; i++)
        add_touched_rows(optimiser, lookups[i], scratch);
    TRY(arena_status(scratch));
    return buffer_status(&optimiser->segments);
}

double scheduled_rate(const Settings *settings, double progress) {
    if (progress < settings->warmup)
        return settings->rate * progress / settings->warmup;
    if (settings->schedule == SCHEDULE_INVERSE)
        return settings->rate / (1 + INVERSE_DECAY * floor(progress * settings->epochs));
    return settings->rate * (1 + cos(M_PI * (progress - settings->warmup) / (1 - settings->warmup))) / 2;
}

static bool is_mine(const Compute *on, size_t segment) {
    return segment / SEGMENTS_A_TURN % (size_t)on->team.size == (size_t)on->team.rank;
}

static double gradient_norm(const Compute *on, const Optimiser *optimiser) {
    Segment *segments = BUFFER_ITEMS(&optimiser->segments, Segment);
    size_t count = BUFFER_COUNT(&optimiser->segments, Segment);
    for (size_t i = 0; i < count; i++)
        if (is_mine(on, i))
            segments[i].squares =
                on->kernels->sum_squares(optimiser->gradients + segments[i].offset, segments[i].count);
    compute_wait(on);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += segments[i].squares;
    return sqrt(squares);
}

static void update_segment(const Kernels *kernels, const Optimiser *optimiser, const Update *update,
                           size_t index) {
    Segment segment = BUFFER_ITEMS(&optimiser->segments, Segment)[index];
    float *gradient = optimiser->gradients + segment.offset,
          *x = optimiser->states[STATE_WEIGHTS] + segment.offset;
    float *momentum = optimiser->states[STATE_MOMENTUM] + segment.offset;
    if (optimiser->settings->optimiser == OPTIMISER_SGD)
        kernels->sgd(update, gradient, momentum, x, segment.count);
    else
        kernels->adamw(update, gradient, momentum, optimiser->states[STATE_SQUARES] + segment.offset, x,
                       segment.count);
    if (index >= optimiser->dense_count)
        kernels->fill((Matrix){gradient, 1, segment.count, 0}, 0);
}

bool optimiser_step(const Compute *on, const Optimiser *optimiser, double rate) {
    const Settings *settings = optimiser->settings;
    double norm = gradient_norm(on, optimiser);
    Update update = {.gradient_scale =
                         settings->clip > 0 && norm > settings->clip ? (float)(settings->clip / norm) : 1,
                     .rate = (float)rate,
                     .weight_decay = settings->weight_decay,
                     .momentum = settings->momentum,
                     .square_decay = (float)SQUARE_DECAY,
                     .square_correction = (float)(1 / (1 - pow(SQUARE_DECAY, (double)optimiser->steps)))};
    for (size_t i = 0; isfinite(norm) && i < BUFFER_COUNT(&optimiser->segments, Segment); i++)
        if (is_mine(on, i))
            update_segment(on->kernels, optimiser, &update, i);
    compute_wait(on);
    return isfinite(norm);
}

/* Weights from the moment p count as exp(-(now - p) / span), over the sum of those counts since the start. */
void optimiser_average(const Compute *on, const Optimiser *optimiser, double before, double now) {
    double span = optimiser->settings->average;
    if (span == 0)
        return;
    float share = (float)(expm1((before - now) / span) / expm1(-now / span));
    for (size_t at = (size_t)on->team.rank * SEGMENT_FLOATS; at < optimiser->size;
         at += (size_t)on->team.size * SEGMENT_FLOATS)
        on->kernels->blend(optimiser->states[STATE_WEIGHTS] + at, share,
                           optimiser->states[STATE_AVERAGE] + at,
                           (int)MIN(SEGMENT_FLOATS, optimiser->size - at));
    compute_wait(on);
}

float *optimiser_result(const Optimiser *optimiser) {
    return optimiser->states[optimiser->states[STATE_AVERAGE] ? STATE_AVERAGE : STATE_WEIGHTS];
}

void optimiser_free(Optimiser *optimiser) {
    buffer_free(&optimiser->segments);
}
