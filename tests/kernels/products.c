#include "harness.h"

/* For the sizes of the blocks, so that the cases follow them when they are tuned. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include "kernels/isa/byte_product.h"

typedef struct {
    int rows, columns, depth;
} Shape;

typedef enum { FROM_ZERO, FROM_BIAS, FROM_OLD, STARTS } Start;

static void for_each_shape(void (*check)(Shape shape)) {
    static const int DEPTHS[] = {4, 8, 32, 64, BLOCK_DEPTH, 2 * BLOCK_DEPTH};
    static const int ROWS[] = {3 * TILE_ROWS, BLOCK_ROWS, 2 * BLOCK_ROWS};
    int wide = kernels->panel_width + 1;
    for (int rows = 1; rows <= 2 * TILE_ROWS + 1; rows++)
        for (const int *width = WIDTHS; *width; width++)
            check((Shape){rows, *width, 1 + any_below(6)});
    for (int step = -1; step <= 1; step++) {
        for (size_t i = 0; i < COUNT_OF(DEPTHS); i++)
            check((Shape){DEPTHS[i] > BLOCK_DEPTH ? 2 : TILE_ROWS + 1, wide, DEPTHS[i] + step});
        for (size_t i = 0; i < COUNT_OF(ROWS); i++)
            check((Shape){ROWS[i] + step, ROWS[i] > BLOCK_ROWS ? 3 : wide, 3});
    }
    check((Shape){BLOCK_ROWS + 1, 2, BLOCK_DEPTH + 1});
}

/* `first` gets what each element of the result starts from, and `c` what the product is given. */
static Product start_product(Start start, Shape shape, Matrix *first, Matrix *c) {
    Matrix bias = random_matrix(1, shape.columns, start == FROM_BIAS ? 1 : 0);
    *first = (Matrix){bias.data, shape.rows, shape.columns, 0};
    if (start == FROM_OLD)
        *first = random_matrix(shape.rows, shape.columns, 1);
    *c = start == FROM_OLD ? copy_of(*first) : blank_matrix(shape.rows, shape.columns);
    return (Product){.accumulate = start == FROM_OLD, .bias = start == FROM_BIAS ? bias.data : nullptr};
}

static void expect_identical(Matrix found, Matrix wanted) {
    FOR_ELEMENTS (r, c, found)
        SAME(AT(found, r, c), AT(wanted, r, c));
}

static Matrix transpose_of(Matrix m) {
    Matrix transpose = blank_matrix(m.columns, m.rows);
    FOR_ELEMENTS (r, c, m)
        AT(transpose, c, r) = AT(m, r, c);
    return transpose;
}

/* One element alone has the very bits that it has among the others. */
static void check_element_alone(Matrix a, Matrix b, Matrix first, Matrix c) {
    int row = any_below(c.rows), column = any_below(c.columns);
    Matrix alone = copy_of(matrix_columns(matrix_rows(first, row, 1), column, 1));
    kernels->multiply(matrix_rows(a, row, 1), matrix_columns(b, column, 1), alone,
                      (Product){.accumulate = true});
    SAME(AT(alone, 0, 0), AT(c, row, column));
}

/* Transposed or packed, the operands give the same bits. */
static void check_other_layouts(Matrix a, Matrix b, Matrix before, Matrix c, Product how) {
    Matrix lefts[] = {a, transpose_of(a)}, rights[] = {b, transpose_of(b)};
    for (int layout = 1; layout < 8; layout++) {
        Matrix again = copy_of(before);
        how.transpose_a = layout & 1;
        how.transpose_b = layout & 2;
        if (layout & 4) {
            float *panels = blank_matrix(1, b.rows * round_up(b.columns, kernels->panel_width)).data;
            kernels->pack(rights[how.transpose_b], how.transpose_b, panels);
            kernels->multiply_packed(lefts[how.transpose_a], panels, again, how);
        } else {
            kernels->multiply(lefts[how.transpose_a], rights[how.transpose_b], again, how);
        }
        expect_identical(again, c);
    }
}

static void check_floats(Shape shape) {
    for (Start start = 0; start < STARTS; start++) {
        begin_case("%d x %d, depth %d, start %d", shape.rows, shape.columns, shape.depth, start);
        Matrix a = random_matrix(shape.rows, shape.depth, 1),
               b = random_matrix(shape.depth, shape.columns, 1);
        Matrix first, c;
        Product how = start_product(start, shape, &first, &c);
        Matrix before = copy_of(c);
        kernels->multiply(a, b, c, how);
        FOR_ELEMENTS (r, j, c) {
            double sum = AT(first, r, j);
            for (int k = 0; k < shape.depth; k++)
                sum += (double)AT(a, r, k) * AT(b, k, j);
            NEAR(AT(c, r, j), sum, 2e-7 * (shape.depth + 1));
        }
        check_element_alone(a, b, first, c);
        check_other_layouts(a, b, before, c, how);
    }
}

static void products_in_floats() {
    for_each_shape(check_floats);
}

static double length_of(Matrix m) {
    double squares = 0;
    FOR_ELEMENTS (r, c, m)
        squares += (double)AT(m, r, c) * AT(m, r, c);
    return sqrt(squares);
}

/* In any layout, each element is near the true one for the lengths of its row and its column, and is what
 * they give alone. */
static void check_shorts_of(Matrix a, Matrix b, Start start, int layout) {
    Matrix first, c;
    Product how = start_product(start, (Shape){a.rows, b.columns, b.rows}, &first, &c);
    how.transpose_a = layout & 1;
    how.transpose_b = layout & 2;
    Matrix left = how.transpose_a ? transpose_of(a) : a, right = how.transpose_b ? transpose_of(b) : b;
    float *room = blank_matrix(1, SHORT_ROOM).data;
    float *packed =
        layout & 4 ? blank_matrix(1, b.rows * round_up(b.columns, kernels->panel_width)).data : nullptr;
    if (packed)
        kernels->pack_shorts(right, how.transpose_b, packed, room);
    kernels->multiply_shorts(left, right, packed, c, how, room);
    FOR_ELEMENTS (r, j, c) {
        double sum = 0, reach = length_of(matrix_rows(a, r, 1)) * length_of(matrix_columns(b, j, 1));
        for (int k = 0; k < b.rows; k++)
            sum += (double)AT(a, r, k) * AT(b, k, j);
        NEAR(AT(c, r, j), AT(first, r, j) + sum, 6e-4 * reach + 2e-7 * fabsf(AT(first, r, j)));
    }
    int row = any_below(c.rows), column = any_below(c.columns);
    Matrix alone = copy_of(matrix_columns(matrix_rows(first, row, 1), column, 1));
    kernels->multiply_shorts(
        how.transpose_a ? matrix_columns(left, row, 1) : matrix_rows(left, row, 1),
        how.transpose_b ? matrix_rows(right, column, 1) : matrix_columns(right, column, 1), nullptr, alone,
        (Product){how.transpose_a, how.transpose_b, .accumulate = true}, room);
    SAME(AT(alone, 0, 0), AT(c, row, column));
}

static void check_shorts(Shape shape) {
    Start start = (Start)any_below(STARTS);
    int layout = any_below(8), depth = MAX(2, shape.depth);
    begin_case("%d x %d, depth %d, start %d, layout %d", shape.rows, shape.columns, depth, start, layout);
    check_shorts_of(random_matrix(shape.rows, depth, 1), random_matrix(depth, shape.columns, 1), start,
                    layout);
}

static void products_in_shorts() {
    for_each_shape(check_shorts);
    for (int i = 0; i < 24; i++) {
        check_shorts((Shape){SHORT_ROWS + i % 3 - 1, 2, i % 8 ? 3 : SHORT_DEPTH});
        check_shorts((Shape){2, kernels->panel_width + 1, SHORT_DEPTH + i % 3 - 1});
    }
}

/* Parallel vectors give the largest sums, and a lone number the largest short. */
static void shorts_do_not_overflow() {
    for (int layout = 0; layout < 8; layout++) {
        begin_case("layout %d", layout);
        Matrix a = blank_matrix(6, SHORT_DEPTH);
        FOR_ELEMENTS (r, k, a)
            AT(a, r, k) = (float[]){1, -1e4f, k == 7 ? 3 : 0, k == 7 ? -3 : 0, 1e-9f, 0}[r];
        check_shorts_of(a, transpose_of(a), FROM_ZERO, layout);
    }
}

static int byte_at(Panels panels, Matrix b, int k, int column) {
    int panel = kernels->panel_width, first = k - k % BYTE_DEPTH, depth = MIN(BYTE_DEPTH, b.rows - first);
    return panels.bytes[first * round_up(b.columns, panel) + column / panel * panel * round_up(depth, 4) +
                        ((k - first) / 4 * panel + column % panel) * 4 + k % 4];
}

static double scale_at(Panels panels, Matrix b, int k, int column) {
    return panels.scales[k / BYTE_DEPTH * round_up(b.columns, kernels->panel_width) + column];
}

/* The finest step for the block from `first` of `count` numbers, that keeps each within `limit` steps, and
 * each half within LONGEST. */
static double finest_step(const float *x, int stride, int first, int count, double limit) {
    double largest = 0, squares[2] = {};
    for (int k = first; k < MIN(first + BYTE_DEPTH, count); k++) {
        largest = fmax(largest, fabsf(x[k * stride]));
        squares[k / 2 % 2] += (double)x[k * stride] * x[k * stride];
    }
    return fmax(fmax(largest / limit, sqrt(fmax(squares[0], squares[1])) / LONGEST), SMALLEST_SCALE);
}

/* Each weight is rounded to its nearest step. */
static Panels checked_pack_bytes(Matrix b) {
    int width = round_up(b.columns, kernels->panel_width), blocks = round_up(b.rows, BYTE_DEPTH) / BYTE_DEPTH;
    Panels panels = {.bytes = (int8_t *)blank_matrix(1, round_up(b.rows, 4) / 4 * width).data,
                     .scales = blank_matrix(1, blocks * width).data,
                     .offsets = (int32_t *)blank_matrix(1, blocks * width).data};
    kernels->pack_bytes(b, panels);
    FOR_ELEMENTS (k, j, b) {
        double scale = scale_at(panels, b, k, j);
        NEAR(scale * byte_at(panels, b, k, j), AT(b, k, j), 0.5001 * scale);
        if (k % BYTE_DEPTH == 0)
            NEAR(scale, finest_step(b.data + j, b.stride, k, b.rows, 127), 1e-5 * scale);
    }
    return panels;
}

/* Against exact sums of rounded numbers. One that lies halfway between two steps may go either way. */
static void check_bytes_of(Matrix a, Matrix b, Start start) {
    Matrix first, c;
    Product how = start_product(start, (Shape){a.rows, b.columns, b.rows}, &first, &c);
    Panels panels = checked_pack_bytes(b);
    kernels->multiply_bytes(a, panels, c, how);
    FOR_ELEMENTS (r, j, c) {
        double sum = AT(first, r, j), doubt = 1e-6, step = 0;
        for (int k = 0; k < b.rows; k++) {
            step = k % BYTE_DEPTH ? step : finest_step(matrix_row(a, r), 1, k, b.rows, 63);
            double steps = AT(a, r, k) / step,
                   unit = step * scale_at(panels, b, k, j) * byte_at(panels, b, k, j);
            sum += round(steps) * unit;
            doubt += fabs(unit) * (1e-5 * fabs(steps) + (fabs(steps - round(steps)) > 0.499));
        }
        NEAR(AT(c, r, j), sum, doubt);
    }
    int row = any_below(c.rows);
    Matrix alone = copy_of(matrix_rows(first, row, 1));
    kernels->multiply_bytes(matrix_rows(a, row, 1), panels, alone, (Product){.accumulate = true});
    expect_identical(alone, matrix_rows(c, row, 1));
}

static void check_bytes(Shape shape) {
    for (Start start = 0; start < STARTS; start++) {
        begin_case("%d x %d, depth %d, start %d", shape.rows, shape.columns, shape.depth, start);
        Matrix a = random_matrix(shape.rows, shape.depth, 1);
        check_bytes_of(a, random_matrix(shape.depth, shape.columns, 1), start);
    }
}

static void products_in_bytes() {
    for_each_shape(check_bytes);
    for (int step = -1; step <= 1; step++) {
        check_bytes((Shape){BYTE_ROWS + step, 2, 5});
        check_bytes((Shape){2, kernels->panel_width + 1, 2 * BYTE_DEPTH + step});
    }
}

enum { HARD_PATTERNS = 16 };

/* Times itself, each fills a 16-bit sum as far as it goes. Odd ones are the negatives of the even ones. */
static float hard_number(int k, int pattern) {
    float numbers[HARD_PATTERNS / 2] = {
        1,
        k / 2 % 2 ? 1 : -1,   /* each of a lane's two sums has one sign */
        k / 2 % 2 ? 1.0f : 0, /* one of them has everything */
        k % 2 ? 1 : -1,
        k < 2 ? 1 : 0,               /* one pair takes the whole length */
        k < 2 ? 46.3f : 12.51f,      /* nearly all are rounded up */
        k >= BYTE_DEPTH ? 1 : 1e-3f, /* each block has its own scale */
        0,
    };
    return pattern % 2 ? -numbers[pattern / 2] : numbers[pattern / 2];
}

static void bytes_do_not_overflow() {
    begin_case("the hardest numbers");
    Matrix b = blank_matrix(2 * BYTE_DEPTH + 5, HARD_PATTERNS), a = blank_matrix(HARD_PATTERNS, b.rows);
    FOR_ELEMENTS (k, j, b)
        AT(a, j, k) = AT(b, k, j) = hard_number(k, j);
    check_bytes_of(a, b, FROM_ZERO);
}

const Test PRODUCT_TESTS[] = {TEST(products_in_floats),     TEST(products_in_shorts),
                              TEST(shorts_do_not_overflow), TEST(products_in_bytes),
                              TEST(bytes_do_not_overflow),  {}};
