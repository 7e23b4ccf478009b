#include "nn/lstm.h"

#include <stdio.h>

/* A strip is the sequences that step together: enough to keep the product busy, and few enough that their
 * gates stay in the cache. */
enum { STRIP_SEQUENCES = 48 };

void lstm_define(Lstm *lstm, Parameters *table, const char *name, int inputs, int units, int directions) {
    static const char *const NAMES[DIRECTIONS] = {"forward", "backward"};
    char part[PARAMETER_NAME_CAPACITY];
    snprintf(part, sizeof part, "%.20s.projection", name);
    *lstm = (Lstm){.units = units, .directions = directions};
    lstm->projection = linear_define(table, part, inputs, 4 * directions * units, 4 * directions, true);
    lstm->projection.bias->forget_units = units;
    for (int direction = FORWARD; direction < MIN(directions, DIRECTIONS); direction++) {
        snprintf(part, sizeof part, "%.20s.%s", name, NAMES[direction]);
        lstm->recurrent[direction] = linear_define(table, part, units, 4 * units, 4, false);
    }
}

void lstm_pack(Lstm *lstm, const Packer *packer) {
    linear_pack(&lstm->projection, packer);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        linear_pack(&lstm->recurrent[direction], packer);
}

void lstm_plan(const Lstm *lstm, const Planner *planner, const Packing *packing, LstmWiring wiring,
               LstmTape *tape) {
    int units = lstm->units, running = planner->team_size * STRIP_SEQUENCES;
    *tape = (LstmTape){.packing = *packing,
                       .carried = wiring.carried,
                       .learns = planner->learns,
                       .shares_inputs = wiring.inputs != nullptr};
    tape->hidden = matrix_new(planner->arena, running, units);
    tape->cell = matrix_new(planner->arena, running, units);
    tape->gates = matrix_new(planner->arena, planner->learns ? 0 : running, 4 * units);
    for (Direction direction = 0; direction < (Direction)lstm->directions; direction++) {
        LstmDirectionTape *own = &tape->directions[direction];
        own->input_rows = packing_map(packing, planner->arena, direction, wiring.inputs);
        own->output_rows = packing_map(packing, planner->arena, direction, wiring.outputs[direction]);
        own->gates = plan_for_backward(planner, packing->rows, 4 * units);
        own->hidden_before = plan_for_backward(planner, packing->rows, units);
        own->cell_before = plan_for_backward(planner, packing->rows, units);
        own->recurrent = lstm->recurrent[direction];
        if (planner->learns) {
            own->recurrent.panels = panels_new(planner->arena, planner->kernels, units, 4 * units, false);
            own->transposed = panels_new(planner->arena, planner->kernels, 4 * units, units, false);
        }
    }
}

/* One direction's columns of a matrix that holds all. */
static Matrix columns_of(const Lstm *lstm, Matrix all, Direction direction) {
    int columns = all.columns / lstm->directions;
    return matrix_columns(all, (int)direction * columns, columns);
}

/* Whether this member works on the direction, and if so, with whom. Each of two directions has its own half
 * of the team, so that its weights stay in their caches. */
static bool works_on(const Compute *on, const Lstm *lstm, Direction direction, Compute *crew) {
    *crew = *on;
    return lstm->directions == 1 ? direction == FORWARD : compute_half(on, (int)direction, crew);
}

/* One member's work on one direction. */
typedef struct {
    Compute solo;
    const LstmTape *tape;
    const LstmDirectionTape *own;
    int state_row; /* its first in the running state */
    Matrix projections, y;
} Strand;

static void strip_forward(const Strand *strand, Range ranks) {
    const Kernels *kernels = strand->solo.kernels;
    const LstmTape *tape = strand->tape;
    const LstmDirectionTape *own = strand->own;
    bool is_rough = own->recurrent.panels.bytes != nullptr;
    for (int step = 0; step < tape->packing.lengths[ranks.start]; step++) {
        int row = tape->packing.offsets[step] + ranks.start,
            count = packing_running(&tape->packing, step, ranks);
        Matrix hidden = matrix_rows(tape->hidden, strand->state_row, count);
        Matrix cell = matrix_rows(tape->cell, strand->state_row, count);
        Matrix gates = tape->learns ? matrix_rows(own->gates, row, count)
                                    : matrix_rows(tape->gates, strand->state_row, count);
        if (tape->carried.data) {
            hidden = matrix_rows(tape->carried, 0, 1);
            cell = matrix_rows(tape->carried, 1, 1);
        }
        if (step == 0 && !tape->carried.data) {
            kernels->fill(hidden, 0);
            kernels->fill(cell, 0);
            kernels->fill(gates, 0);
        } else {
            linear_forward(&strand->solo, &own->recurrent, hidden, gates);
        }
        if (tape->learns) {
            kernels->copy(hidden, matrix_rows(own->hidden_before, row, count));
            kernels->copy(cell, matrix_rows(own->cell_before, row, count));
        }
        (is_rough ? kernels->lstm_cell_rough : kernels->lstm_cell)(strand->projections, own->input_rows + row,
                                                                   gates, cell, hidden);
        kernels->scatter(hidden, own->output_rows + row, strand->y);
    }
}

/* Here the running state holds gradients, and strand->y is dy. Leaves the gates' gradients in the tape. */
static void strip_backward(const Strand *strand, Range ranks) {
    const Kernels *kernels = strand->solo.kernels;
    const LstmTape *tape = strand->tape;
    const LstmDirectionTape *own = strand->own;
    kernels->fill(matrix_rows(tape->hidden, strand->state_row, ranks.end - ranks.start), 0);
    kernels->fill(matrix_rows(tape->cell, strand->state_row, ranks.end - ranks.start), 0);
    for (int step = tape->packing.lengths[ranks.start] - 1; step >= 0; step--) {
        int row = tape->packing.offsets[step] + ranks.start,
            count = packing_running(&tape->packing, step, ranks);
        Matrix d_hidden = matrix_rows(tape->hidden, strand->state_row, count);
        Matrix d_cell = matrix_rows(tape->cell, strand->state_row, count);
        Matrix gates = matrix_rows(own->gates, row, count);
        kernels->gather_add(strand->y, own->output_rows + row, 1, d_hidden);
        kernels->lstm_cell_backward(gates, matrix_rows(own->cell_before, row, count), d_hidden, d_cell);
        if (step > 0)
            compute_multiply_packed(&strand->solo, gates, own->transposed, d_hidden, (Product){});
    }
}

/* Consecutive ranks that hold about this member's share of the rows. */
static Range my_ranks(const Compute *on, const Packing *packing) {
    Range rows = team_share(&on->team, packing->rows, 1), ranks = {0, 0};
    for (int rank = 0, before = 0; rank < packing->sequences; before += packing->lengths[rank++]) {
        ranks.start += before < rows.start;
        ranks.end += before < rows.end;
    }
    return ranks;
}

static void run_strips(const Compute *on, const Lstm *lstm, const LstmTape *tape, Matrix projections,
                       Matrix y, void (*run)(const Strand *strand, Range ranks)) {
    Compute crew;
    for (Direction direction = 0; direction < DIRECTIONS; direction++) {
        if (!works_on(on, lstm, direction, &crew))
            continue;
        Strand strand = {compute_alone(on),
                         tape,
                         &tape->directions[direction],
                         on->team.rank * STRIP_SEQUENCES,
                         columns_of(lstm, projections, direction),
                         columns_of(lstm, y, direction)};
        Range mine = my_ranks(&crew, &tape->packing);
        for (int rank = mine.start; rank < mine.end; rank += STRIP_SEQUENCES)
            run(&strand, (Range){rank, MIN(rank + STRIP_SEQUENCES, mine.end)});
    }
    compute_wait(on);
}

/* While it learns, the recurrent weight is packed once a batch, for all the steps. */
static void pack_recurrent(const Compute *on, const Lstm *lstm, const LstmTape *tape, bool transpose) {
    Compute crew;
    for (Direction direction = 0; direction < DIRECTIONS; direction++) {
        const LstmDirectionTape *own = &tape->directions[direction];
        if (works_on(on, lstm, direction, &crew))
            compute_pack(&crew, lstm->recurrent[direction].weight->value, transpose,
                         transpose ? own->transposed : own->recurrent.panels);
    }
    compute_wait(on);
}

void lstm_forward(const Compute *on, const Lstm *lstm, const LstmTape *tape, Matrix projections, Matrix y) {
    if (tape->learns)
        pack_recurrent(on, lstm, tape, false);
    run_strips(on, lstm, tape, projections, y, strip_forward);
}

void lstm_backward(const Compute *on, const Lstm *lstm, const LstmTape *tape, Matrix dy,
                   Matrix d_projections) {
    pack_recurrent(on, lstm, tape, true);
    run_strips(on, lstm, tape, d_projections, dy, strip_backward);
    /* The first step's state is zeros, which add nothing to the recurrent weight's gradient. */
    int first = tape->packing.steps > 1 ? tape->packing.sequences : 0, count = tape->packing.rows - first;
    Compute crew;
    for (Direction direction = 0; direction < DIRECTIONS; direction++) {
        if (!works_on(on, lstm, direction, &crew))
            continue;
        const LstmDirectionTape *own = &tape->directions[direction];
        if (!on->skips_weights)
            compute_multiply(&crew, matrix_rows(own->hidden_before, first, count),
                             matrix_rows(own->gates, first, count),
                             lstm->recurrent[direction].weight->gradient, (Product){.transpose_a = true});
        Matrix from = my_columns(&crew, own->gates),
               to = my_columns(&crew, columns_of(lstm, d_projections, direction));
        if (tape->shares_inputs) {
            on->kernels->fill(to, 0);
            on->kernels->scatter_add(from, own->input_rows, 1, to);
        } else {
            on->kernels->scatter(from, own->input_rows, to);
        }
    }
    compute_wait(on);
}
