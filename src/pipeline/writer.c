#include "pipeline/writer.h"

#include "base/number.h"
#include "text/print.h"

Status writer_name_tags(Writer *writer, Arena *arena) {
    int32_t withheld = withheld_tag(writer->tags);
    Slice *names = ARENA_ARRAY(arena, Slice, (size_t)withheld + 1);
    Slice *json_names = ARENA_ARRAY(arena, Slice, (size_t)withheld + 1);
    if (!names || !json_names)
        return fail_memory();
    Buffer name = {};
    for (int32_t id = 0; id < withheld && !arena->failed; id++) {
        name.size = 0;
        tagset_add_name(writer->tags, id, &name);
        names[id] = arena_copy(arena, buffer_slice(&name));
        name.size = 0;
        print_json_string(&name, names[id]);
        json_names[id] = arena_copy(arena, buffer_slice(&name));
    }
    names[withheld] = slice_of("_");
    json_names[withheld] = slice_of("\"_\"");
    writer->names = names;
    writer->json_names = json_names;
    Status status = buffer_status(&name);
    buffer_free(&name);
    return status == TAGLINE_OK ? arena_status(arena) : status;
}

/* Counted from 0; NOT_FOUND unless a tag may go there. */
static int field_named(Slice name) {
    static const char *const NAMES[] = {"lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"};
    int number = 0;
    number_parse_whole(name, &number);
    for (int field = CONLLU_LEMMA; field <= CONLLU_MISC; field++)
        if (number == field + 1 || slice_is_caseless(name, NAMES[field - CONLLU_LEMMA]))
            return field;
    return NOT_FOUND;
}

Status writer_choose_fields(Writer *writer, const char *list) {
    LabelColumns *fields = &writer->fields;
    if (!list) {
        *fields = (LabelColumns){{CONLLU_UPOS}, writer->tags->scheme == SCHEME_PLAIN};
        return TAGLINE_OK;
    }
    *fields = (LabelColumns){};
    for (Slice rest = slice_of(list); rest.data;) {
        int field = field_named(slice_cut(&rest, ','));
        if (field == NOT_FOUND || fields->count == MOST_LABEL_COLUMNS)
            return fail(TAGLINE_ERROR_USAGE,
                        "tags cannot go to '%.60s' in CoNLL-U; give --label a field such as upos", list);
        fields->at[fields->count++] = field;
    }
    return TAGLINE_OK;
}

/* Keeps the attributes of MISC, but for an earlier prediction. */
static void add_misc_with_tag(Slice value, Slice tag, Buffer *out) {
    for (Slice rest = value; rest.data;) {
        Slice attribute = slice_cut(&rest, '|');
        if (attribute.size && !slice_is(attribute, "_") && !slice_starts_with(attribute, "NE=")) {
            buffer_add_slice(out, attribute);
            buffer_add_char(out, '|');
        }
    }
    buffer_add_string(out, "NE=");
    buffer_add_slice(out, tag);
}

void writer_add_conllu_field(const Writer *writer, int field, Slice value, Slice tag, Buffer *out) {
    const LabelColumns *fields = &writer->fields;
    int part = 0;
    while (part < fields->count && fields->at[part] != field)
        part++;
    if (part < fields->count)
        joined_tag_add_part(tag, part, fields->count, out);
    else if (fields->count == 0 && field == CONLLU_MISC)
        add_misc_with_tag(value, tag, out);
    else
        buffer_add_slice(out, value);
}
