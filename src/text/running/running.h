/* What the readers of running text share, and the check that a file is running text at all. */
#pragma once

#include "text/reader.h"

/* Gives `record` its unsplit text, which starts on its line, or marks it as skipped. */
Status record_take_text(const Reader *reader, Slice text, Record *record);

/* Fails if the reader's file, which has not been read yet, plainly holds columns of these tags. */
Status reader_refuse_columns(Reader *reader, const TagSet *tags);
