#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/random.h"

enum {
    SLOTS = 24,
    SLOT_BYTES = 8 << 20,
    FENCE_BYTES = 64 << 10, /* the largest usual page */
    ROW_GAP = 3,
    LEAD = 2 * LINE_FLOATS, /* guards before the first row */
    GUARD = 0x7FC0BEEF,
};

const Kernels *kernels;
const int WIDTHS[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65, 129, 0};

static float *fences[SLOTS];
static Matrix in_use[SLOTS];
static int used, failures;
static uint64_t draws;
static char case_name[200];

void expect_near(double found, double wanted, double tolerance, const char *what, const char *file,
                 int line) {
    if (!(fabs(found - wanted) <= tolerance) && failures++ == 0)
        printf("%s:%d: %s, %s: %s is %.9g, not %.9g\n", file, line, kernels->name, case_name, what, found,
               wanted);
}

static bool are_guards(const float *floats, int count) {
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, floats + i, sizeof bits);
        if (bits != GUARD)
            return false;
    }
    return true;
}

static void end_case() {
    for (; used > 0; used--) {
        Matrix m = in_use[used - 1];
        HOLDS(are_guards(m.data - LEAD, LEAD));
        for (int r = 0; r + 1 < m.rows; r++)
            HOLDS(are_guards(matrix_row(m, r) + m.columns, m.stride - m.columns));
    }
}

void begin_case(const char *format, ...) {
    end_case();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(case_name, sizeof case_name, format, arguments);
    va_end(arguments);
}

float any_float() {
    return 2 * random_uniform(0, draws++) - 1;
}

int any_below(int count) {
    return (int)(random_at(0, draws++) % (uint64_t)count);
}

static float *new_fence() {
    char *slot = mmap(nullptr, SLOT_BYTES + FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slot == MAP_FAILED || mprotect(slot, SLOT_BYTES, PROT_READ | PROT_WRITE) != 0)
        abort();
    return (float *)(slot + SLOT_BYTES);
}

static Matrix place(int rows, int columns, int stride) {
    int size = (rows - 1) * stride + columns;
    if (used == SLOTS || (size_t)size + LEAD > SLOT_BYTES / sizeof(float))
        abort();
    Matrix m = {fences[used] - size, rows, columns, stride};
    for (int i = -LEAD; i < size; i++)
        memcpy(m.data + i, &(uint32_t){GUARD}, sizeof(float));
    return in_use[used++] = m;
}

Matrix blank_matrix(int rows, int columns) {
    return place(rows, columns, columns + ROW_GAP);
}

Matrix blank_padded_matrix(int rows, int columns) {
    int stride = round_up(columns, LINE_FLOATS);
    return matrix_columns(place(rows, stride, stride), 0, columns);
}

Matrix random_matrix(int rows, int columns, float spread) {
    Matrix m = blank_matrix(rows, columns);
    FOR_ELEMENTS (r, c, m)
        AT(m, r, c) = spread * any_float();
    return m;
}

Matrix copy_of(Matrix m) {
    Matrix copy = blank_matrix(m.rows, m.columns);
    FOR_ELEMENTS (r, c, m)
        AT(copy, r, c) = AT(m, r, c);
    return copy;
}

static bool passes(const Test *test) {
    failures = 0;
    draws = 0;
    if (test->run)
        test->run();
    for (const int *width = WIDTHS; test->at_width && *width; width++) {
        begin_case("width %d", *width);
        test->at_width(*width);
    }
    end_case();
    if (failures)
        printf("FAILED %s on %s\n", test->name, kernels->name);
    return failures == 0;
}

/* The arguments name tables that must be among those tested. */
int main(int count, char **names) {
    const Test *suites[] = {PRODUCT_TESTS, ROW_TESTS, GATE_TESTS, CHAIN_TESTS, UPDATE_TESTS};
    int passed = 0, failed = 0, missing = count - 1;
    setvbuf(stdout, nullptr, _IOLBF, 0); /* an overrun ends the process */
    for (int i = 0; i < SLOTS; i++)
        fences[i] = new_fence();
    for (int table = 0; (kernels = kernels_available(table)); table++) {
        puts(kernels->name);
        for (int i = 1; i < count; i++)
            missing -= strcmp(names[i], kernels->name) == 0;
        for (size_t i = 0; i < COUNT_OF(suites); i++)
            for (const Test *test = suites[i]; test->name; test++)
                ++*(passes(test) ? &passed : &failed);
    }
    if (missing)
        puts("FAILED: a table that was asked for is not available");
    printf("%d passed, %d failed\n", passed, failed + missing);
    return failed || missing;
}
