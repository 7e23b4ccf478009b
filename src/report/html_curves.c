#include <math.h>

#include "report/html.h"
#include "text/print.h"

/* The plot's edges in a picture of 440 by 210. */
static constexpr int LEFT = 52;
static constexpr int RIGHT = 428;
static constexpr int TOP = 12;
static constexpr int BOTTOM = 180;
static constexpr int GRID_LINES = 4;
static constexpr int MOST_POINTS = 200;

typedef struct {
    const tagline_epoch *epochs;
    size_t count;
    double (*value)(const tagline_epoch *epoch);
    double low, high;
} Curve;

static double dev_score(const tagline_epoch *epoch) {
    return epoch->dev_score;
}

static double loss(const tagline_epoch *epoch) {
    return epoch->loss;
}

/* Gives the curve a range between round numbers, or is false if it has no values. */
static bool find_range(Curve *curve) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < curve->count; i++) {
        low = fmin(low, curve->value(&curve->epochs[i]));
        high = fmax(high, curve->value(&curve->epochs[i]));
    }
    if (!(low <= high && fabs(low) + fabs(high) < 1e9))
        return false;
    double unit = pow(10, floor(log10(fmax(high - low, 0.1))));
    curve->low = floor(low / unit) * unit;
    curve->high = fmax(ceil(high / unit) * unit, curve->low + unit);
    return true;
}

static long x_of(const Curve *curve, size_t at) {
    double share = curve->count > 1 ? (double)at / (double)(curve->count - 1) : 0.5;
    return lround(LEFT + share * (RIGHT - LEFT));
}

static long y_of(const Curve *curve, double value) {
    return lround(BOTTOM - (value - curve->low) / (curve->high - curve->low) * (BOTTOM - TOP));
}

static void add_axes(Buffer *out, const Curve *curve) {
    for (int i = 0; i <= GRID_LINES; i++) {
        double value = curve->low + (curve->high - curve->low) * i / GRID_LINES;
        long y = y_of(curve, value);
        buffer_printf(out, "<path d=\"M%d %ldH%d\"/><text x=\"%d\" y=\"%ld\" text-anchor=\"end\">", LEFT, y,
                      RIGHT, LEFT - 8, y + 4);
        print_fixed(out, value, curve->high - curve->low < 10 ? 2 : 1);
        buffer_add_string(out, "</text>");
    }
    for (size_t i = 0; i < curve->count; i += (curve->count + 9) / 10)
        buffer_printf(out, "<text x=\"%ld\" y=\"%d\" text-anchor=\"middle\">%d</text>", x_of(curve, i),
                      BOTTOM + 22, curve->epochs[i].number);
}

static void add_points(Buffer *out, const Curve *curve) {
    size_t step = curve->count / MOST_POINTS + 1, best = curve->count;
    buffer_add_string(out, "<polyline points=\"");
    for (size_t i = 0; i < curve->count; i++) {
        double value = curve->value(&curve->epochs[i]);
        if (!isfinite(value))
            continue;
        if (curve->epochs[i].is_best)
            best = i;
        if (i % step == 0 || i + 1 == curve->count)
            buffer_printf(out, "%ld,%ld ", x_of(curve, i), y_of(curve, value));
    }
    buffer_add_string(out, "\"/>");
    if (best < curve->count)
        buffer_printf(out, "<circle cx=\"%ld\" cy=\"%ld\" r=\"4\"/>", x_of(curve, best),
                      y_of(curve, curve->value(&curve->epochs[best])));
}

static void add_curve(Buffer *out, const char *title, Curve curve) {
    if (!find_range(&curve))
        return;
    buffer_printf(out, "<figure><figcaption>%s</figcaption>", title);
    buffer_printf(out, "<svg viewBox=\"0 0 440 210\" role=\"img\" aria-label=\"%s\">", title);
    add_axes(out, &curve);
    add_points(out, &curve);
    buffer_add_string(out, "</svg></figure>\n");
}

void html_add_curves(Buffer *out, const tagline_epoch *epochs, size_t count) {
    buffer_add_string(out, "<p class=\"note\">By epoch. The dot is the one that the model keeps.</p>\n"
                           "<div class=\"curves\">\n");
    add_curve(out, "Dev score", (Curve){.epochs = epochs, .count = count, .value = dev_score});
    add_curve(out, "Training loss", (Curve){.epochs = epochs, .count = count, .value = loss});
    buffer_add_string(out, "</div>\n");
}
