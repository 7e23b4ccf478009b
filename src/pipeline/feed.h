/* The documents of a job's files, one file after another. One thread at a time may use it. */
#pragma once

#include "pipeline/plan.h"
#include "text/piece.h"

typedef struct {
    const PipelineJob *job;
    const Writer *writer;
    ReadJob read;
    Reader reader;
    Plan plan; /* of the file that is open, or was last */
    size_t files_opened;
    bool is_open;
    int line_ends_owed; /* by the rows so far, before another file's may follow */
    int chunks_until_cut;
} Feed;

/* Opens the next file unless one is open. Sets `done` if there are no more. */
Status feed_open(Feed *feed, bool *done);

/* Fills a zeroed piece with the next of the open file, if one can be cut off. See piece_cut(). */
Status feed_cut(Feed *feed, size_t weight, Arena *arena, Piece *piece);

/* The next document of the open file. At its end, closes the file and gives a last document, which holds
 * whatever must stand between two files' results. */
Status feed_next(Feed *feed, Arena *arena, Document *document);

void feed_close(Feed *feed);

/* About the number of its tokens, or of the memory that it takes in units of a token's. */
size_t document_weight(const Document *document, const FeatureSet *features);
