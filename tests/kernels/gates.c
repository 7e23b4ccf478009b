/* The gradients' references are central differences of the forward references. */
#include "harness.h"

enum { ROWS = 3 };

/* The kernels' tanh is good to 4e-6, and a result may hold several. */
static constexpr double STEP = 1e-6;
static constexpr double CLOSE = 2e-5;

/* The last row is far into saturation. */
static Matrix random_gates(int columns) {
    Matrix gates = random_matrix(ROWS, columns, 3);
    for (int c = 0; c < columns; c++)
        AT(gates, ROWS - 1, c) *= c % 2 ? 10 : 1000;
    return gates;
}

/* The derivative of f by x[which]. */
static double slope(double (*f)(const double *x), double *x, int which) {
    double at = x[which];
    x[which] = at + STEP;
    double above = f(x);
    x[which] = at - STEP;
    double below = f(x);
    x[which] = at;
    return (above - below) / (2 * STEP);
}

/* One unit of an LSTM. */
enum { INPUT, FORGET, CANDIDATE, OUTPUT, GATES, CELL = GATES, D_HIDDEN, D_CELL, UNIT_SIZE };

static double next_cell(const double *x) {
    return logistic(x[FORGET]) * x[CELL] + logistic(x[INPUT]) * tanh(x[CANDIDATE]);
}

static double next_hidden(const double *x) {
    return logistic(x[OUTPUT]) * tanh(next_cell(x));
}

static double lstm_objective(const double *x) {
    return x[D_HIDDEN] * next_hidden(x) + x[D_CELL] * next_cell(x);
}

static void lstm_steps(int units) {
    static const int32_t INPUT_ROWS[ROWS] = {1, 0, 1};
    Matrix inputs = random_matrix(2, GATES * units, 1), recurrent = random_gates(GATES * units);
    Matrix before = random_matrix(ROWS, units, 2), hidden = blank_matrix(ROWS, units);
    Matrix d_hidden = random_matrix(ROWS, units, 1), d_after = random_matrix(ROWS, units, 1);
    Matrix gates = copy_of(recurrent), cell = copy_of(before), d_cell = copy_of(d_after);
    kernels->lstm_cell(inputs, INPUT_ROWS, gates, cell, hidden);
    kernels->lstm_cell_backward(gates, before, d_hidden, d_cell);
    FOR_ELEMENTS (r, u, cell) {
        double x[UNIT_SIZE] = {[CELL] = AT(before, r, u), AT(d_hidden, r, u), AT(d_after, r, u)};
        for (int gate = 0; gate < GATES; gate++)
            x[gate] =
                (double)AT(recurrent, r, gate * units + u) + AT(inputs, INPUT_ROWS[r], gate * units + u);
        NEAR(AT(cell, r, u), next_cell(x), CLOSE);
        NEAR(AT(hidden, r, u), next_hidden(x), CLOSE);
        NEAR(AT(d_cell, r, u), slope(lstm_objective, x, CELL), CLOSE);
        for (int gate = 0; gate < GATES; gate++)
            NEAR(AT(gates, r, gate * units + u), slope(lstm_objective, x, gate), CLOSE);
    }
}

/* Its tanh is good to 2.9e-3, and a sigmoid to half that. A cell here is below 3. */
static void rough_lstm_steps(int units) {
    static const int32_t INPUT_ROWS[ROWS] = {1, 0, 1};
    Matrix inputs = random_matrix(2, GATES * units, 1), recurrent = random_gates(GATES * units);
    Matrix before = random_matrix(ROWS, units, 2), hidden = blank_matrix(ROWS, units);
    Matrix cell = copy_of(before), exact_cell = copy_of(before), exact_hidden = blank_matrix(ROWS, units);
    kernels->lstm_cell_rough(inputs, INPUT_ROWS, copy_of(recurrent), cell, hidden);
    kernels->lstm_cell(inputs, INPUT_ROWS, recurrent, exact_cell, exact_hidden);
    FOR_ELEMENTS (r, u, cell) {
        NEAR(AT(cell, r, u), AT(exact_cell, r, u), 7.3e-3);
        NEAR(AT(hidden, r, u), AT(exact_hidden, r, u), 1.2e-2);
    }
}

/* With no input, a cell of 1 becomes the forget gate. */
static void rough_gates_are_close_and_bounded() {
    enum { POINTS = 4001 };
    begin_case("from -20 to 20");
    Matrix inputs = random_matrix(1, GATES * POINTS, 0), cell = blank_matrix(1, POINTS);
    for (int u = 0; u < POINTS; u++) {
        AT(inputs, 0, FORGET * POINTS + u) = (float)u / 100 - 20;
        AT(cell, 0, u) = 1;
    }
    kernels->lstm_cell_rough(inputs, &(int32_t){}, random_matrix(1, GATES * POINTS, 0), cell,
                             blank_matrix(1, POINTS));
    for (int u = 0; u < POINTS; u++) {
        NEAR(AT(cell, 0, u), logistic(AT(inputs, 0, FORGET * POINTS + u)), 1.45e-3);
        HOLDS(AT(cell, 0, u) >= 0 && AT(cell, 0, u) <= 1);
    }
    HOLDS(AT(cell, 0, 0) < 1e-5 && AT(cell, 0, POINTS - 1) > 1 - 1e-5);
}

/* A forget gate above 1 would let a cell grow without end. */
static void gates_are_close_and_bounded() {
    enum { POINTS = 4001 };
    begin_case("from -20 to 20");
    Matrix inputs = blank_matrix(1, GATES * POINTS), gates = random_matrix(1, GATES * POINTS, 0);
    for (int c = 0; c < inputs.columns; c++)
        AT(inputs, 0, c) = (float)(c % POINTS) / 100 - 20;
    kernels->lstm_cell(inputs, &(int32_t){}, gates, random_matrix(1, POINTS, 1), blank_matrix(1, POINTS));
    for (int c = 0; c < inputs.columns; c++) {
        double x = AT(inputs, 0, c), found = AT(gates, 0, c);
        bool is_tanh = c / POINTS == CANDIDATE;
        NEAR(found, is_tanh ? tanh(x) : logistic(x), 4e-6);
        HOLDS(found <= 1 && found >= (is_tanh ? -1 : 0));
    }
}

/* x: the gate, the transform and the input */
static double highway_output(const double *x) {
    return logistic(x[0]) * fmax(x[1], 0) + (1 - logistic(x[0])) * x[2];
}

static void highway_layers(int width) {
    Matrix given = random_gates(2 * width), input = random_matrix(ROWS, width, 1);
    Matrix y = blank_matrix(ROWS, width), dy = random_matrix(ROWS, width, 1);
    Matrix gates = copy_of(given), d = copy_of(dy), in_place = copy_of(input);
    kernels->highway(copy_of(given), in_place, in_place);
    kernels->highway(gates, input, y);
    kernels->highway_backward(gates, input, d);
    FOR_ELEMENTS (r, c, y) {
        double x[] = {AT(given, r, c), AT(given, r, width + c), AT(input, r, c)};
        double close = CLOSE * (1 + fabs(x[1]));
        NEAR(AT(y, r, c), highway_output(x), close);
        SAME(AT(in_place, r, c), AT(y, r, c));
        NEAR(AT(gates, r, c), AT(dy, r, c) * slope(highway_output, x, 0), close);
        NEAR(AT(gates, r, width + c), AT(dy, r, c) * slope(highway_output, x, 1), close);
        NEAR(AT(d, r, c), AT(dy, r, c) * slope(highway_output, x, 2), close);
    }
}

/* One column of the context. x holds, for each of these in turn, a number for each token. */
enum { VALUE, GATE, WEIGHT, DY, PARTS };
enum { TOKENS = 7, GROUP_COUNT = 3 };
static const int32_t GROUPS[TOKENS] = {0, 1, NO_ROW, 0, 2, 1, 0};

static double context_output(const double *x, int token) {
    double sum = 0, weights = 0.1;
    for (int other = 0; other < TOKENS; other++)
        if (other != token && GROUPS[other] == GROUPS[token]) {
            double weight = logistic(x[WEIGHT * TOKENS + other]);
            sum += weight * tanh(x[VALUE * TOKENS + other]);
            weights += weight;
        }
    return logistic(x[GATE * TOKENS + token]) * sum / weights;
}

static double context_objective(const double *x) {
    double sum = 0;
    for (int token = 0; token < TOKENS; token++)
        sum += x[DY * TOKENS + token] * context_output(x, token);
    return sum;
}

static void context_column(Matrix gates, Matrix dy, int c, double *x) {
    int width = dy.columns - 1;
    for (int t = 0; t < TOKENS; t++) {
        x[VALUE * TOKENS + t] = AT(gates, t, c);
        x[GATE * TOKENS + t] = AT(gates, t, width + c);
        x[WEIGHT * TOKENS + t] = AT(gates, t, 2 * width);
        x[DY * TOKENS + t] = AT(dy, t, c);
    }
}

static void document_context(int width) {
    Matrix given = random_matrix(TOKENS, 2 * width + 1, 2), dy = random_matrix(TOKENS, width + 1, 1);
    Matrix gates = copy_of(given), y = blank_matrix(TOKENS, width), scratch = copy_of(dy);
    Matrix sums = blank_matrix(GROUP_COUNT, width + 1), d_sums = blank_matrix(GROUP_COUNT, width + 1);
    Range shares[] = {{1, GROUP_COUNT}, {0, 1}}; /* as two members of a team would call it */
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        kernels->context(gates, GROUPS, shares[i], sums, y);
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        kernels->context_backward(gates, GROUPS, shares[i], sums, d_sums, scratch);

    double x[PARTS * TOKENS], d_weights[TOKENS] = {};
    for (int c = 0; c < width; c++) {
        context_column(given, dy, c, x);
        for (int t = 0; t < TOKENS; t++) {
            if (GROUPS[t] == NO_ROW) {
                HOLDS(isnan(AT(y, t, c)) && AT(gates, t, c) == AT(given, t, c));
                continue;
            }
            NEAR(AT(y, t, c), context_output(x, t), CLOSE);
            NEAR(AT(gates, t, c), slope(context_objective, x, VALUE * TOKENS + t), CLOSE);
            NEAR(AT(gates, t, width + c), slope(context_objective, x, GATE * TOKENS + t), CLOSE);
            d_weights[t] += slope(context_objective, x, WEIGHT * TOKENS + t);
        }
    }
    for (int t = 0; t < TOKENS; t++)
        NEAR(AT(gates, t, 2 * width), GROUPS[t] == NO_ROW ? AT(given, t, 2 * width) : d_weights[t],
             5 * CLOSE);
}

static void cross_entropies(int classes) {
    Matrix given = random_gates(classes), losses = blank_matrix(1, ROWS);
    for (int c = 0; c < classes; c++)
        AT(given, 0, c) -= 200; /* lanes past the end read as zeros, which must not be the peak */
    Matrix logits = copy_of(given);
    int32_t targets[ROWS] = {0, classes - 1, classes / 2};
    kernels->cross_entropy(logits, targets, 0.5f, losses.data);
    for (int r = 0; r < ROWS; r++) {
        double peak = -INFINITY, sum = 0;
        for (int c = 0; c < classes; c++)
            peak = fmax(peak, AT(given, r, c));
        for (int c = 0; c < classes; c++)
            sum += exp(AT(given, r, c) - peak);
        NEAR(AT(losses, 0, r), log(sum) + peak - AT(given, r, targets[r]), 3e-6 + 3e-7 * fabs(peak));
        for (int c = 0; c < classes; c++)
            NEAR(AT(logits, r, c), 0.5 * (exp(AT(given, r, c) - peak) / sum - (c == targets[r])), 3e-6);
    }
}

static void squared_errors(int width) {
    Matrix given = random_matrix(ROWS, width, 2), table = random_matrix(2, width, 2), x = copy_of(given),
           losses = blank_matrix(1, ROWS);
    int32_t rows[ROWS] = {1, NO_ROW, 0};
    kernels->squared_error(x, table, rows, 0.5f, losses.data);
    for (int r = 0; r < ROWS; r++) {
        double sum = 0;
        for (int c = 0; c < width; c++) {
            double error = rows[r] == NO_ROW ? 0 : AT(given, r, c) - AT(table, rows[r], c);
            NEAR(AT(x, r, c), error / width, 1e-6);
            sum += error * error;
        }
        NEAR(AT(losses, 0, r), sum / width, 3e-6);
    }
}

/* Training notices divergence by its loss, so no clamp may turn a NaN into a number. */
static void nan_spreads() {
    begin_case("one NaN");
    for (int gate = 0; gate < GATES; gate++) {
        Matrix gates = random_matrix(1, GATES, 1), cell = random_matrix(1, 1, 1), hidden = copy_of(cell);
        AT(gates, 0, gate) = NAN;
        kernels->lstm_cell(random_matrix(1, GATES, 1), &(int32_t){}, gates, cell, hidden);
        HOLDS(isnan(AT(hidden, 0, 0)));
    }
    Matrix logits = random_matrix(1, 5, 1);
    AT(logits, 0, 3) = NAN;
    float loss;
    kernels->cross_entropy(logits, &(int32_t){}, 1, &loss);
    HOLDS(isnan(loss));
}

const Test GATE_TESTS[] = {WIDTH_TEST(lstm_steps),
                           TEST(gates_are_close_and_bounded),
                           WIDTH_TEST(rough_lstm_steps),
                           TEST(rough_gates_are_close_and_bounded),
                           WIDTH_TEST(highway_layers),
                           WIDTH_TEST(document_context),
                           WIDTH_TEST(cross_entropies),
                           WIDTH_TEST(squared_errors),
                           TEST(nan_spreads),
                           {}};
