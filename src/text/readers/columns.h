/* Chooses columns by number or by name, and joins the values of several into one tag. */
#pragma once

#include "text/reader.h"
#include "text/readers/cells.h"

enum { NO_COLUMN = -1 };

/* What a column holds. */
typedef enum { HOLDS_WORD, HOLDS_TAG, HOLDS_SEQUENCE, HOLDS_DOCUMENT, HOLDS_COUNT } Content;

bool column_name_is_usual(Slice name, Content content);

/* A usual name that means nothing else, as `label` does but `pos` may. */
bool column_name_is_sure(Slice name, Content content);

/* The column of `header` that has a usual name for `content`, or NO_COLUMN. */
int column_by_usual_name(const Cells *header, Content content);

/* In ASCII letters, or not at all. */
bool differ_only_in_case(Slice a, Slice b);

/* The column of `header` with this name, in any case, or NO_COLUMN. */
int column_by_name(const Cells *header, Slice name);

/* Resolves the value of an option such as --word among `width` columns. `header` may have no cells. */
Status column_choose(const Reader *reader, const char *option, Slice value, const Cells *header, int width,
                     int *column);

/* Likewise for --label, which may list several. */
Status columns_choose_labels(const Reader *reader, Slice value, const Cells *header, int width,
                             LabelColumns *labels);

/* Joins the parts of a tag in `room`, unless there is only one. */
Slice tag_join(const Slice *parts, int count, Buffer *room);

/* A row's tag, which may live in `room`. It is empty if any of its parts is. */
Slice columns_join(const Cells *cells, const LabelColumns *labels, Buffer *room);
