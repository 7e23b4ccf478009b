#include "report/check.h"

#include <stdlib.h>

#include "report/table.h"
#include "text/print.h"
#include "text/score.h"

enum { LINE_WIDTH = 100, NAME_WIDTH = 14 };

typedef struct {
    Slice label;
    size_t count;
} LabelCount;

static int most_frequent_first(const void *a, const void *b) {
    const LabelCount *x = a, *y = b;
    return x->count != y->count ? (x->count > y->count ? -1 : 1) : slice_compare(x->label, y->label);
}

/* Calls `add` on the file's labels, the most frequent first. */
static void add_labels(Buffer *out, const FileAudit *file,
                       void (*add)(Buffer *, const LabelCount *, size_t)) {
    int32_t count = string_table_count(&file->labels.strings);
    LabelCount *rows = malloc(((size_t)count + 1) * sizeof *rows);
    if (!rows) {
        out->failed = true;
        return;
    }
    for (int32_t id = 0; id < count; id++)
        rows[id] = (LabelCount){string_table_at(&file->labels.strings, id), counter_at(&file->labels, id)};
    qsort(rows, (size_t)count, sizeof *rows, most_frequent_first);
    add(out, rows, (size_t)count);
    free(rows);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void add_name(Buffer *out, const char *name) {
    buffer_printf(out, "  %-*s", NAME_WIDTH - 2, name);
}

static void add_label_list(Buffer *out, const LabelCount *rows, size_t count) {
    if (!count)
        buffer_add_string(out, "none");
    for (size_t i = 0, start = out->size; i < count; i++) {
        if (i && NAME_WIDTH + out->size - start + rows[i].label.size + 10 > LINE_WIDTH) {
            buffer_printf(out, ",\n%*s", NAME_WIDTH, "");
            start = out->size;
        } else if (i) {
            buffer_add_string(out, ", ");
        }
        print_for_terminal(out, rows[i].label.size ? rows[i].label : slice_of("untyped"));
        buffer_printf(out, " %zu", rows[i].count);
    }
    buffer_add_char(out, '\n');
}

/* "12 sentences (3.40%) are in PATH" */
static void add_share(Buffer *out, size_t part, size_t whole, const char *unit, const char *where,
                      const char *path) {
    buffer_printf(out, "%zu %s%s (", part, unit, plural(part));
    table_add_percent(out, percent(part, whole), 0);
    buffer_printf(out, "%%)%s", where);
    print_for_terminal(out, slice_of(path));
    buffer_add_char(out, '\n');
}

static void add_description(Buffer *out, const Audit *audit, size_t index) {
    const FileAudit *file = &audit->files[index];
    const char *sequence = feature_set_sequence_noun(&file->features),
               *step = feature_set_step_noun(&file->features);
    add_name(out, "size");
    buffer_printf(out, "%zu document%s, %zu %s%s, %zu %s%s", file->documents, plural(file->documents),
                  file->sentences, sequence, plural(file->sentences), file->tokens, step,
                  plural(file->tokens));
    if (!file->features.lacks_words)
        buffer_printf(out, ", %zu distinct word%s", file->distinct_words, plural(file->distinct_words));
    buffer_add_char(out, '\n');
    if (!feature_set_is_empty(&file->features)) {
        add_name(out, "steps");
        feature_set_describe(&file->features, out);
        buffer_add_char(out, '\n');
    }
    add_name(out, "longest");
    buffer_printf(out, "%zu %s%s in a %s\n", file->longest_sentence, step, plural(file->longest_sentence),
                  sequence);
    add_name(out, "scheme");
    if (file->scheme == SCHEME_PLAIN)
        buffer_add_string(out, "plain tags\n");
    else
        buffer_printf(out, "%s, with %zu span%s\n", SCHEME_NAMES[file->scheme], file->spans,
                      plural(file->spans));
    add_name(out, "labels");
    add_labels(out, file, add_label_list);
    add_name(out, "duplicates");
    add_share(out, file->duplicates, file->sentences, sequence, "", "");
    for (size_t other = 0; other < MIN(index, MOST_COMPARED_FILES); other++)
        if (other == 0 || file->shared[other]) {
            add_name(out, "overlap");
            add_share(out, file->shared[other], file->sentences, sequence, " also in ",
                      audit->files[other].path);
        }
    if (index && !file->features.lacks_words) {
        add_name(out, "new words");
        add_share(out, file->unseen_tokens, file->tokens, "token", " not in ", audit->files->path);
    }
}

static size_t add_findings(Buffer *out, const FileAudit *file) {
    size_t count = BUFFER_COUNT(&file->findings, Finding);
    for (size_t i = 0; i < count; i++) {
        Finding finding = BUFFER_ITEMS(&file->findings, const Finding)[i];
        print_for_terminal(out, slice_of(file->path));
        if (finding.line)
            buffer_printf(out, ":%zu", finding.line);
        buffer_printf(out, ": %s: %s\n", finding.is_error ? "error" : "warning", finding.message);
    }
    return count;
}

Status check_print(const Audit *audit, Buffer *out) {
    for (size_t i = 0; i < audit->file_count; i++) {
        if (!audit->files[i].is_read)
            continue;
        print_for_terminal(out, slice_of(audit->files[i].path));
        buffer_add_char(out, '\n');
        add_description(out, audit, i);
        buffer_add_char(out, '\n');
    }
    size_t count = 0, errors = audit->error_count;
    for (size_t i = 0; i < audit->file_count; i++)
        count += add_findings(out, &audit->files[i]);
    if (count)
        buffer_printf(out, "\n%zu error%s, %zu warning%s\n", errors, plural(errors), count - errors,
                      plural(count - errors));
    else
        buffer_add_string(out, "no problems\n");
    return buffer_status(out);
}

/* JSON */

static void add_count(Buffer *out, const char *key, size_t count) {
    print_json_key(out, key);
    print_integer(out, count);
}

static void add_string(Buffer *out, const char *key, const char *string) {
    print_json_key(out, key);
    print_json_string(out, slice_of(string));
}

static void add_member(Buffer *out, Slice key, size_t count) {
    print_json_comma(out);
    print_json_string(out, key);
    buffer_printf(out, ": %zu", count);
}

static void add_label_members(Buffer *out, const LabelCount *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_member(out, rows[i].label, rows[i].count);
}

static void add_json_description(Buffer *out, const Audit *audit, size_t index) {
    const FileAudit *file = &audit->files[index];
    add_count(out, "documents", file->documents);
    add_count(out, "sentences", file->sentences);
    add_count(out, "tokens", file->tokens);
    add_count(out, "distinct_words", file->distinct_words);
    if (!feature_set_is_empty(&file->features)) {
        add_count(out, "numbers", (size_t)file->features.number_count);
        add_count(out, "symbol_columns", (size_t)feature_set_count_role(&file->features, COLUMN_SYMBOL));
    }
    add_count(out, "longest_sentence", file->longest_sentence);
    add_string(out, "scheme", SCHEME_NAMES[file->scheme]);
    add_count(out, "spans", file->spans);
    buffer_add_string(out, ", \"labels\": {");
    add_labels(out, file, add_label_members);
    buffer_add_char(out, '}');
    add_count(out, "duplicates", file->duplicates);
    buffer_add_string(out, ", \"overlap\": {");
    for (size_t other = 0; other < MIN(index, MOST_COMPARED_FILES); other++)
        add_member(out, slice_of(audit->files[other].path), file->shared[other]);
    buffer_add_char(out, '}');
    add_count(out, "unseen_tokens", file->unseen_tokens);
}

static void add_json_findings(Buffer *out, const FileAudit *file) {
    for (size_t i = 0; i < BUFFER_COUNT(&file->findings, Finding); i++) {
        Finding finding = BUFFER_ITEMS(&file->findings, const Finding)[i];
        print_json_comma(out);
        buffer_add_char(out, '{');
        add_string(out, "file", file->path);
        add_count(out, "line", finding.line);
        add_string(out, "severity", finding.is_error ? "error" : "warning");
        add_string(out, "kind", finding.kind);
        add_string(out, "message", finding.message);
        buffer_add_char(out, '}');
    }
}

Status check_print_json(const Audit *audit, Buffer *out) {
    buffer_add_string(out, "{\"files\": [");
    for (size_t i = 0; i < audit->file_count; i++) {
        print_json_comma(out);
        buffer_add_char(out, '{');
        add_string(out, "file", audit->files[i].path);
        if (audit->files[i].is_read)
            add_json_description(out, audit, i);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "], \"problems\": [");
    for (size_t i = 0; i < audit->file_count; i++)
        add_json_findings(out, &audit->files[i]);
    buffer_add_string(out, "]}\n");
    return buffer_status(out);
}
