/* Where a file with a token in each row may be cut into pieces. A place in doubt is passed over. */
#pragma once

#include "text/piece.h"
#include "text/readers/layout.h"
#include "text/readers/rows.h"

static inline bool rows_are_ready_to_cut(const RowReader *rows) {
    return !rows->is_held && !rows->gatherer.is_held && !rows->is_in_document;
}

/* As Cutter.find. */
Status table_find_cut(Reader *whole, const Layout *layout, Slice lines, size_t from, size_t *cut);
Status conllu_find_cut(Reader *whole, Slice lines, size_t from, size_t *cut);
