/* How a column or CSV file is laid out, as its first rows and the options show. */
#pragma once

#include "text/readers/feature_columns.h"

typedef struct {
    Dialect dialect;
    int width, filled;  /* the cells of a usual row, and those of them that are not empty */
    size_t first_line;  /* the lines above it are a title and the header */
    size_t header_line; /* 0 without one */
    Buffer header;      /* that line */

    int word; /* may be NO_COLUMN where there are features */
    FeatureColumns features;
    LabelColumns labels;
    int sequence, document; /* a new value starts a sentence, or a document */
    int counter;            /* numbers the tokens of a sentence, where no blank line ends it */
    bool is_tag_last;       /* wherever a row ends */
    bool has_span_tags;     /* most rows end in one */
} Layout;

/* Warns of what it will not use. `cells` is scratch. The layout needs freeing whatever the status. */
Status layout_find(const Reader *reader, Cells *cells, Layout *layout);

bool layout_uses(const Layout *layout, int column);
void layout_free(Layout *layout);
