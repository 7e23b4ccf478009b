/* Scores as text. */
#pragma once

#include "text/score.h"

typedef enum { SUMMARY_TABLE, SUMMARY_CONLLEVAL, SUMMARY_LATEX, SUMMARY_JSON } SummaryStyle;

Status summary_print(const Scores *scores, SummaryStyle style, Buffer *out);
