/* Each kernel against a scalar reference in doubles. It needs only libc, so that it can be cross-compiled.
 *
 * A test is a series of cases. A case's memory ends at a page that cannot be touched, and there are guards
 * before it and between its rows: NaNs, which spoil any result that reads them and are checked at its end. */
#pragma once

#include <math.h>

#include "kernels/kernels.h"

/* It has `run`, or `at_width` to be called in a case of its own for each of WIDTHS. */
typedef struct {
    const char *name;
    void (*run)();
    void (*at_width)(int width);
} Test;

#define TEST(function) {#function, .run = (function)}
#define WIDTH_TEST(function) {#function, .at_width = (function)}

/* Each ends with a zeroed Test. */
extern const Test PRODUCT_TESTS[], ROW_TESTS[], GATE_TESTS[], CHAIN_TESTS[], UPDATE_TESTS[];

/* The table under test. */
extern const Kernels *kernels;

/* Widths around every instruction set's vectors and panels, and then 0. */
extern const int WIDTHS[];

/* Ends the case before, and takes its memory back. */
[[gnu::format(printf, 1, 2)]] void begin_case(const char *format, ...);

/* In [-1, 1), and in [0, count). */
float any_float();
int any_below(int count);

/* Random numbers in [-spread, spread), in rows that are neither aligned nor adjacent. */
Matrix random_matrix(int rows, int columns, float spread);
Matrix copy_of(Matrix m);

/* All NaNs. The second has rows of whole cache lines, as from matrix_new(), and a kernel may write to them.
 */
Matrix blank_matrix(int rows, int columns);
Matrix blank_padded_matrix(int rows, int columns);

#define AT(m, row, column) (matrix_row(m, row)[column])
/* NOLINTBEGIN(bugprone-macro-parentheses): `r` and `c` are names that it declares */
#define FOR_ELEMENTS(r, c, m)                                                                                \
    for (int r = 0; (r) < (m).rows; (r)++)                                                                   \
        for (int c = 0; (c) < (m).columns; (c)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fails the test unless |found - wanted| <= tolerance. Only a test's first failure is printed. */
#define NEAR(found, wanted, tolerance) expect_near(found, wanted, tolerance, #found, __FILE__, __LINE__)
#define SAME(found, wanted) NEAR(found, wanted, 0)
#define HOLDS(condition) NEAR(condition, 1, 0)
void expect_near(double found, double wanted, double tolerance, const char *what, const char *file, int line);

static inline double logistic(double x) {
    return 1 / (1 + exp(-x));
}
