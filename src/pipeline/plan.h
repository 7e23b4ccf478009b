/* Chooses how the results of one input file are written. */
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/writer.h"

typedef struct {
    WriteDocument *write;
    Writer writer;
    bool needs_confidences;
    bool keeps_bom;
    bool is_table; /* it is written back, and its last sentence needs a blank line before another file's first
                    */
    bool needs_cleaning; /* it goes to a terminal, and the writer leaves control codes in */
} Plan;

/* Fails if the options ask for something that the format or the model cannot give. */
Status plan_output(const PipelineJob *job, const Writer *writer, Format from, Plan *plan);

/* The format that input of this format is written in, unless another is asked for. */
Format usual_format(Format from);
