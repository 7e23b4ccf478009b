#include "base/field.h"

#include <stdlib.h>

#include "base/number.h"

/* Word `index` of "a|b|c"; empty past the last. */
static Slice choice_at(const char *choices, int index) {
    for (; index > 0 && *choices; choices++)
        index -= *choices == '|';
    return (Slice){choices, strcspn(choices, "|")};
}

static Status parse_choice(const Field *field, const char *text, int *value) {
    for (int i = 0; choice_at(field->about.value, i).size; i++)
        if (slice_is(choice_at(field->about.value, i), text)) {
            *value = (int)field->least + i;
            return TAGLINE_OK;
        }
    return fail(TAGLINE_ERROR_USAGE, "--%s cannot be '%.60s'; choose from %s", field->about.name, text,
                field->about.value);
}

static Status parse_number(const Field *field, const char *text, void *value) {
    Slice word = choice_at(field->about.value, 1);
    if (word.size && slice_is(word, text)) {
        *(float *)value = FIELD_WORD;
        return TAGLINE_OK;
    }
    double number;
    bool is_whole = field->kind == FIELD_INT;
    if (!number_parse(slice_of(text), &number) || number < field->least || number > field->most ||
        (is_whole && number != (int)number))
        return fail(TAGLINE_ERROR_USAGE, "--%s cannot be '%.60s'; give a %snumber from %.10g to %.10g%s%.*s",
                    field->about.name, text, is_whole ? "whole " : "", field->least, field->most,
                    word.size ? ", or " : "", SHOWN(word));
    if (is_whole)
        *(int *)value = (int)number;
    else
        *(float *)value = (float)number;
    return TAGLINE_OK;
}

Status field_parse(const Field *field, const char *text, void *object) {
    void *value = (char *)object + field->offset;
    if (field->kind == FIELD_CHOICE)
        return parse_choice(field, text, value);
    if (field->kind == FIELD_SWITCH) {
        if (strcmp(text, "on") != 0 && strcmp(text, "off") != 0)
            return fail(TAGLINE_ERROR_USAGE, "--%s cannot be '%.60s'; choose from on|off", field->about.name,
                        text);
        *(bool *)value = strcmp(text, "on") == 0;
        return TAGLINE_OK;
    }
    if (field->kind != FIELD_STRING)
        return parse_number(field, text, value);
    if (!*text)
        return fail(TAGLINE_ERROR_USAGE, "--%s is empty; give it a value", field->about.name);
    char *copy = strdup(text);
    if (!copy)
        return fail_memory();
    free(*(char **)value);
    *(char **)value = copy;
    return TAGLINE_OK;
}

void field_format(const Field *field, const void *object, Buffer *out) {
    const void *value = (const char *)object + field->offset;
    if (field->kind == FIELD_CHOICE)
        buffer_add_slice(out, choice_at(field->about.value, *(const int *)value - (int)field->least));
    else if (field->kind == FIELD_SWITCH)
        buffer_add_string(out, *(const bool *)value ? "on" : "off");
    else if (field->kind == FIELD_INT)
        buffer_printf(out, "%d", *(const int *)value);
    else if (*(const float *)value == FIELD_WORD && choice_at(field->about.value, 1).size)
        buffer_add_slice(out, choice_at(field->about.value, 1));
    else
        number_add_shortest(out, *(const float *)value);
}

static size_t value_size(const Field *field) {
    static_assert(sizeof(int) == sizeof(float), "numbers and choices are alike in size");
    return field->kind == FIELD_SWITCH ? sizeof(bool) : sizeof(int);
}

void field_copy(const Field *field, const void *from, void *to) {
    memcpy((char *)to + field->offset, (const char *)from + field->offset, value_size(field));
}

bool field_equal(const Field *field, const void *a, const void *b) {
    return memcmp((const char *)a + field->offset, (const char *)b + field->offset, value_size(field)) == 0;
}
