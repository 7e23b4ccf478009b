#include "text/readers/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <xxhash.h>

#include "base/unicode.h"

#define MINUS_SIGN "\xE2\x88\x92"

enum { LARGEST_EXPONENT = 9999, LONGEST_PLAIN = 19 /* bytes, without the sign */ };

/* A further digit could overflow, and is far beyond a float's precision. */
static constexpr uint64_t FULL = UINT64_C(100000000000000000);

static const double EXACT[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                               1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char byte) {
    return (unsigned char)(byte - '0') < 10;
}

/* Appends the digits at `at` to `digits`, and counts those that no longer fit. Gives their end. */
static inline const char *scan_digits(const char *at, const char *end, uint64_t *digits, int *dropped) {
    for (; at < end && is_digit(*at); at++)
        if (*digits < FULL)
            *digits = 10 * *digits + (uint64_t)(*at - '0');
        else
            ++*dropped;
    return at;
}

/* Whether the rest is an exponent, as "e-05" is. */
static bool add_exponent(const char *at, const char *end, int *exponent) {
    if (ascii_lower(*at++) != 'e' || at == end)
        return false;
    bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    uint64_t size = 0;
    if (at == end || scan_digits(at, end, &size, &(int){}) != end)
        return false;
    *exponent += (is_negative ? -1 : 1) * (int)MIN(size, LARGEST_EXPONENT);
    return true;
}

/* In doubles, whose rounding is half a billion times finer than the float's that follows. */
static inline double times_ten_to(double number, int exponent) {
    if (exponent <= 0 && exponent > -(int)COUNT_OF(EXACT))
        return number / EXACT[-exponent];
    return number == 0 ? 0 : number * pow(10, exponent);
}

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
    bool is_negative;
} Decimal;

/* strtod() would need a copy and a locale, knows no decimal comma, and takes ten times as long. */
static inline bool scan_decimal(Slice text, Decimal *decimal, char *mark) {
    if (text.size == 0)
        return false;
    const char *at = text.data, *end = at + text.size;
    bool is_negative = *at == '-';
    at += is_negative | (*at == '+');
    if (*text.data == *MINUS_SIGN && (is_negative = slice_starts_with(text, MINUS_SIGN)))
        at += strlen(MINUS_SIGN);

    uint64_t digits = 0;
    int exponent = 0;
    const char *start = at;
    at = scan_digits(at, end, &digits, &exponent);
    *mark = 0;
    if (at < end && (*at == '.' || *at == ',')) {
        *mark = *at++;
        const char *fraction = at;
        at = scan_digits(at, end, &digits, &exponent);
        exponent -= (int)(at - fraction);
    }
    if (at - start == (*mark != 0) || (at < end && !add_exponent(at, end, &exponent)))
        return false;
    *decimal = (Decimal){digits, exponent, is_negative};
    return true;
}

bool figure_parse(Slice text, float *number, char *mark) {
    Decimal found;
    if (!scan_decimal(text, &found, mark))
        return false;
    *number =
        (float)(times_ten_to((double)(int64_t)found.digits, found.exponent) * (1 - 2 * found.is_negative));
    return isfinite(*number);
}

Slice figure_shorten_whole(Slice text, char room[NUMBER_ROOM]) {
    Decimal found;
    char mark;
    if (!scan_decimal(text, &found, &mark) || !mark || (mark == ',' && figure_is_ambiguous(text)))
        return text;
    for (; found.exponent < 0 && found.digits % 10 == 0; found.exponent++)
        found.digits /= 10;
    for (; found.exponent > 0 && found.digits < FULL; found.exponent--)
        found.digits *= 10;
    if (found.exponent != 0 || found.digits >= FULL)
        return text;
    const char *sign = found.is_negative && found.digits ? "-" : "";
    return (Slice){room, (size_t)snprintf(room, NUMBER_ROOM, "%s%" PRIu64, sign, found.digits)};
}

/* The value of the `count` digits before `end`, from 1 to 8, with no branch on their count: that varies from
 * cell to cell, and guessing it wrongly would cost more than all else. A byte that is no digit marks
 * `misfits`. */
static inline uint64_t digits_before(const char *end, size_t count, uint64_t *misfits) {
    const uint64_t ones = UINT64_MAX / 0xFF;
    uint64_t word;
    memcpy(&word, end - sizeof word, sizeof word);
    word = (word ^ '0' * ones) & UINT64_MAX << 8 * (sizeof word - count);
    *misfits |= (word | (word + (0x80 - 10) * ones)) & 0x80 * ones;
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (word * 10000 + (word >> 32)) & UINT32_MAX;
}

static inline bool parse_plain(Slice text, const char *row, char mark, float *number) {
    static const uint32_t TENS[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    if (text.size == 0)
        return false;
    bool is_negative = *text.data == '-';
    const char *start = text.data + is_negative, *end = text.data + text.size, *at = start;
    uint64_t digits = 0, misfits = 0;
    for (; at < end && is_digit(*at); at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    size_t decimals = 0;
    if (at == start || end - start > LONGEST_PLAIN - (at == end))
        return false;
    if (at < end) {
        if (*at != mark || ++at == end || at - row < 8)
            return false;
        decimals = (size_t)(end - at);
        for (; end - at > 8; at += 8)
            digits = digits * TENS[8] + digits_before(at + 8, 8, &misfits);
        digits = digits * TENS[end - at] + digits_before(end, (size_t)(end - at), &misfits);
    }
    *number = (float)((double)(int64_t)digits / EXACT[decimals] * (1 - 2 * is_negative));
    return !misfits;
}

size_t figures_parse_plain(const Slice *cells, const int *columns, size_t count, const char *row, char mark,
                           float *numbers) {
    size_t done = 0;
    while (done < count && parse_plain(cells[columns[done]], row, (char)(mark ? mark : '0'), &numbers[done]))
        done++;
    return done;
}

bool figure_is_ambiguous(Slice text) {
    while (text.size && !is_digit(text.data[0]) && text.data[0] != '.' && text.data[0] != ',')
        text = slice_between(text, 1, text.size);
    size_t digits = 0;
    for (size_t i = 0; i < text.size; i++)
        digits += is_digit(text.data[i]);
    return text.size >= 5 && text.size <= 7 && digits == text.size - 1 && text.data[0] != '0' &&
           (text.data[text.size - 4] == '.' || text.data[text.size - 4] == ',');
}

static bool is_missing(Slice text) {
    static const char *const MARKS[] = {"",    "-",   "?",   "_",    ".",    "na",   "n/a",     "n.a.",
                                        "nan", "nil", "inf", "null", "none", "<na>", "infinity"};
    /* A spreadsheet's errors, in any of its languages: #N/A, #DIV/0!, #NAME?, #WERT! */
    if (text.size > 3 && text.data[0] == '#' &&
        (slice_has(text, '/') || strchr("!?", text.data[text.size - 1])))
        return true;
    text = slice_between(text, text.size > 1 && (text.data[0] == '-' || text.data[0] == '+'), text.size);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (slice_is_caseless(text, MARKS[i]))
            return true;
    return false;
}

static bool has_fraction(Slice text) {
    for (size_t i = 2; i < text.size; i++)
        if (is_digit(text.data[i - 2]) && strchr(".,", text.data[i - 1]) && is_digit(text.data[i]))
            return true;
    return false;
}

CellKind cell_kind(Slice text) {
    if (figure_parse(text, &(float){}, &(char){}))
        return CELL_FIGURE;
    if (is_missing(text))
        return CELL_MISSING;
    size_t digits = 0;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        utf8proc_category_t category = utf8proc_category(unicode_next(text, &at));
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
            return has_fraction(slice_between(text, 0, start)) ? CELL_FIGURE : CELL_WORD;
        digits += category == UTF8PROC_CATEGORY_ND;
    }
    return digits ? CELL_FIGURE : CELL_WORD;
}

CellKind column_survey_add(ColumnSurvey *survey, Slice cell) {
    CellKind kind = cell_kind(cell);
    if (kind == CELL_FIGURE) {
        survey->figures++;
        survey->has_fractions |= has_fraction(cell);
    } else if (kind == CELL_WORD) {
        uint64_t word = XXH3_64bits(cell.data, cell.size);
        survey->first_word = survey->words++ ? survey->first_word : word;
        survey->has_other_words |= word != survey->first_word;
    }
    return kind;
}

/* One word among fractions, however often it comes, is somebody's mark for a missing value. */
bool column_survey_finds_numbers(const ColumnSurvey *survey) {
    return survey->figures &&
           (survey->figures >= survey->words || (survey->has_fractions && !survey->has_other_words));
}
