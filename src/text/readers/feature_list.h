/* The value of --features: names, numbers and ranges of either, with commas between. */
#pragma once

#include "text/readers/columns.h"

/* A column that was chosen, and whether :symbol followed it. */
typedef struct {
    int at;
    bool is_symbol;
} Choice;

/* Takes the next item from a list, without its :symbol. */
Slice feature_list_cut(Slice *list, bool *is_symbol);

/* Whether `row` has a name that the list starts with, and so is a header. */
bool feature_list_starts_in(const char *list, const Cells *row);

/* Appends a Choice for each column of the list, once. `header` may have no cells. */
Status feature_list_resolve(const Reader *reader, const char *list, const Cells *header, int width,
                            Buffer *choices);
