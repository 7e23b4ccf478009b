/* Exports with a copy of each record for each annotator, as doccano's and Prodigy's. */
#pragma once

#include "text/document.h"
#include "text/problems.h"

/* Among records with spans that have the same id and text, keeps the newest that has any spans, and marks the
 * others as skipped. A copy without spans is one that its annotator never touched. */
Status copies_keep_one(Document *documents, size_t count, Problems *problems);
