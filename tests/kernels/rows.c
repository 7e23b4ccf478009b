#include "harness.h"

extern const Kernels KERNELS_portable;

enum { ROWS = 5, TABLE_ROWS = 4 };

/* Enough for two entries a row, with repeats and gaps. */
static const int32_t PICKS[2 * ROWS] = {3, NO_ROW, 0, 3, 1, 1, NO_ROW, NO_ROW, 2, 3};

static void fills_and_copies(int width) {
    Matrix filled = blank_matrix(ROWS, width), copied = blank_matrix(ROWS, width);
    Matrix x = random_matrix(ROWS, width, 1);
    kernels->fill(filled, 2.5f);
    kernels->copy(x, copied);
    FOR_ELEMENTS (r, c, x) {
        SAME(AT(filled, r, c), 2.5);
        SAME(AT(copied, r, c), AT(x, r, c));
    }
}

static void adds_and_sums(int width) {
    Matrix x = random_matrix(ROWS, width, 1), old = random_matrix(ROWS, width, 1), to = copy_of(old);
    Matrix sums = blank_matrix(1, width);
    kernels->add(x, -0.75f, to);
    kernels->sum_rows(x, sums.data);
    for (int c = 0; c < width; c++) {
        double sum = 0;
        for (int r = 0; r < ROWS; r++) {
            NEAR(AT(to, r, c), AT(old, r, c) - 0.75 * AT(x, r, c), 2e-7);
            sum += AT(x, r, c);
        }
        NEAR(AT(sums, 0, c), sum, 1e-6);
    }
}

static void gathers(int width) {
    Matrix table = random_matrix(TABLE_ROWS, width, 1), old = random_matrix(ROWS, width, 1);
    for (int per_row = 1; per_row <= 2; per_row++) {
        Matrix x = copy_of(old);
        kernels->gather_add(table, PICKS, per_row, x);
        FOR_ELEMENTS (r, c, x) {
            double sum = AT(old, r, c);
            for (int i = r * per_row; i < (r + 1) * per_row; i++)
                sum += PICKS[i] == NO_ROW ? 0 : AT(table, PICKS[i], c);
            NEAR(AT(x, r, c), sum, 1e-6);
        }
    }
}

static void gathers_bytes(int width) {
    static_assert(TABLE_ROWS == sizeof(float), "a row of floats has room for the table");
    int8_t *table = (int8_t *)blank_matrix(1, width).data;
    for (int i = 0; i < TABLE_ROWS * width; i++)
        table[i] = (int8_t)(any_below(256) - 128);
    const float *scales = random_matrix(1, TABLE_ROWS, 0.01f).data;
    Matrix old = random_matrix(ROWS, width, 1), x = copy_of(old);
    kernels->gather_add_bytes(table, scales, PICKS, x);
    FOR_ELEMENTS (r, c, x) {
        double added = PICKS[r] == NO_ROW ? 0 : (double)scales[PICKS[r]] * table[PICKS[r] * width + c];
        NEAR(AT(x, r, c), AT(old, r, c) + added, 1e-6);
    }
}

static void scatters(int width) {
    Matrix x = random_matrix(ROWS, width, 1), old = random_matrix(TABLE_ROWS, width, 1), table = copy_of(old);
    kernels->scatter(x, PICKS, table);
    FOR_ELEMENTS (row, c, table) {
        double last = AT(old, row, c);
        for (int r = 0; r < ROWS; r++)
            last = PICKS[r] == row ? AT(x, r, c) : last;
        SAME(AT(table, row, c), last);
    }
}

static void scatters_and_adds(int width) {
    Matrix x = random_matrix(ROWS, width, 1), old = random_matrix(TABLE_ROWS, width, 1);
    for (int per_row = 1; per_row <= 2; per_row++) {
        Matrix table = copy_of(old);
        kernels->scatter_add(x, PICKS, per_row, table);
        FOR_ELEMENTS (row, c, table) {
            double sum = AT(old, row, c);
            for (int i = 0; i < ROWS * per_row; i++)
                sum += PICKS[i] == row ? AT(x, i / per_row, c) : 0;
            NEAR(AT(table, row, c), sum, 1e-6);
        }
    }
}

static void standardises(int width) {
    Matrix x = random_matrix(ROWS, width, 30), statistics = random_matrix(2, width, 1),
           y = blank_matrix(ROWS, width);
    AT(x, 0, 0) = 3e38f; /* as far from its mean as floats go, in a column that never varied */
    AT(statistics, 0, 0) = -3e38f;
    AT(statistics, 1, 0) = 0;
    const float *rows[ROWS];
    for (int r = 0; r < ROWS; r++)
        rows[r] = matrix_row(x, r);
    kernels->standardise(rows, statistics, y);
    FOR_ELEMENTS (r, c, y) {
        double z = ((double)AT(x, r, c) - AT(statistics, 0, c)) * AT(statistics, 1, c);
        NEAR(AT(y, r, c), fmax(-MOST_DEVIATIONS, fmin(MOST_DEVIATIONS, z)), 3e-6);
    }
}

static void pushes(int width) {
    Matrix way = random_matrix(ROWS, width, 1e-3f), old = random_matrix(ROWS, width, 1), x = copy_of(old);
    kernels->fill(matrix_rows(way, 1, 1), 0); /* as for a word without a label */
    kernels->push(way, 0.25f, x);
    for (int r = 0; r < ROWS; r++) {
        double squares = 0;
        for (int c = 0; c < width; c++)
            squares += (double)AT(way, r, c) * AT(way, r, c);
        for (int c = 0; c < width; c++)
            NEAR(AT(x, r, c), AT(old, r, c) + (r == 1 ? 0 : 0.25 * AT(way, r, c) / sqrt(squares / width)),
                 1e-6);
    }
}

/* The mask is the same for part of a matrix, in place, and on every instruction set. */
static void drops_out(int width) {
    enum { KEY = 7, FIRST = 2 };
    Matrix x = random_matrix(ROWS, width, 1), y = blank_matrix(ROWS, width), in_place = copy_of(x);
    Matrix part = matrix_rows(in_place, FIRST, ROWS - FIRST), portable = blank_matrix(ROWS, width);
    kernels->dropout(x, y, 0.25f, KEY, 0);
    kernels->dropout(part, part, 0.25f, KEY, FIRST);
    KERNELS_portable.dropout(x, portable, 0.25f, KEY, 0);
    FOR_ELEMENTS (r, c, x) {
        NEAR(AT(y, r, c), AT(portable, r, c) == 0 ? 0 : AT(x, r, c) / 0.75, 2e-7);
        SAME(AT(in_place, r, c), r < FIRST ? AT(x, r, c) : AT(y, r, c));
    }
}

/* The bounds are about five standard deviations. */
static void dropout_is_fair() {
    static constexpr int SIDE = 200;
    begin_case("rate 0.3");
    Matrix y = blank_matrix(SIDE, SIDE), other = blank_matrix(SIDE, SIDE), x = blank_matrix(SIDE, SIDE);
    kernels->fill(x, 1);
    kernels->dropout(x, y, 0.3f, 1, 0);
    kernels->dropout(x, other, 0.3f, 2, 0);
    int dropped = 0, with_right = 0, with_below = 0, with_other_key = 0;
    FOR_ELEMENTS (r, c, y) {
        if (AT(y, r, c) != 0)
            continue;
        dropped++;
        with_right += AT(y, r, (c + 1) % SIDE) == 0;
        with_below += AT(y, (r + 1) % SIDE, c) == 0;
        with_other_key += AT(other, r, c) == 0;
    }
    NEAR(dropped, 0.3 * SIDE * SIDE, 450);
    NEAR(with_right, 0.3 * dropped, 250);
    NEAR(with_below, 0.3 * dropped, 250);
    NEAR(with_other_key, 0.3 * dropped, 250);
}

const Test ROW_TESTS[] = {WIDTH_TEST(fills_and_copies),
                          WIDTH_TEST(adds_and_sums),
                          WIDTH_TEST(gathers),
                          WIDTH_TEST(gathers_bytes),
                          WIDTH_TEST(scatters),
                          WIDTH_TEST(scatters_and_adds),
                          WIDTH_TEST(standardises),
                          WIDTH_TEST(pushes),
                          WIDTH_TEST(drops_out),
                          TEST(dropout_is_fair),
                          {}};
