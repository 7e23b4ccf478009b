#include "harness.h"

static const Update UPDATE = {.gradient_scale = 0.5f,
                              .rate = 0.125f,
                              .weight_decay = 0.25f,
                              .momentum = 0.875f,
                              .square_decay = 0.75f,
                              .square_correction = 1.5f};

static constexpr double CLOSE = 5e-7;

static void sums_squares(int count) {
    const float *x = random_matrix(1, count, 1).data;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)x[i] * x[i];
    NEAR(kernels->sum_squares(x, count), sum, CLOSE * sum);
}

static double stepped(double x, double direction) {
    return x - UPDATE.rate * (direction + UPDATE.weight_decay * x);
}

static void sgd_steps(int count) {
    enum { GRADIENT, VELOCITY, X, ARRAYS };
    Matrix old = random_matrix(ARRAYS, count, 1), now = copy_of(old);
    kernels->sgd(&UPDATE, matrix_row(now, GRADIENT), matrix_row(now, VELOCITY), matrix_row(now, X), count);
    for (int i = 0; i < count; i++) {
        double velocity = 0.875 * AT(old, VELOCITY, i) + 0.5 * AT(old, GRADIENT, i);
        NEAR(AT(now, VELOCITY, i), velocity, CLOSE);
        NEAR(AT(now, X, i), stepped(AT(old, X, i), velocity), CLOSE);
    }
}

static void adamw_steps(int count) {
    enum { GRADIENT, MEAN, SQUARE, X, ARRAYS };
    Matrix old = random_matrix(ARRAYS, count, 1);
    for (int i = 0; i < count; i++)
        AT(old, SQUARE, i) = 0.1f + fabsf(AT(old, SQUARE, i));
    AT(old, GRADIENT, count / 2) = AT(old, MEAN, count / 2) = AT(old, SQUARE, count / 2) = 0; /* not 0 / 0 */
    Matrix now = copy_of(old);
    kernels->adamw(&UPDATE, matrix_row(now, GRADIENT), matrix_row(now, MEAN), matrix_row(now, SQUARE),
                   matrix_row(now, X), count);
    for (int i = 0; i < count; i++) {
        double gradient = 0.5 * AT(old, GRADIENT, i), mean = 0.875 * AT(old, MEAN, i) + 0.125 * gradient;
        double square = 0.75 * AT(old, SQUARE, i) + 0.25 * gradient * gradient;
        NEAR(AT(now, MEAN, i), mean, CLOSE);
        NEAR(AT(now, SQUARE, i), square, CLOSE);
        NEAR(AT(now, X, i), stepped(AT(old, X, i), mean / (sqrt(1.5 * square) + 1e-8)), CLOSE);
    }
}

static void blends(int count) {
    Matrix x = random_matrix(1, count, 1), old = random_matrix(1, count, 1), average = copy_of(old);
    kernels->blend(x.data, 0.25f, average.data, count);
    for (int i = 0; i < count; i++)
        NEAR(AT(average, 0, i), 0.75 * AT(old, 0, i) + 0.25 * AT(x, 0, i), CLOSE);
}

const Test UPDATE_TESTS[] = {
    WIDTH_TEST(sums_squares), WIDTH_TEST(sgd_steps), WIDTH_TEST(adamw_steps), WIDTH_TEST(blends), {}};
