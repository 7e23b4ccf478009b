/* Sessions. A result crosses into Python as one bytes object, and becomes strings only when it is read. */
#include "native.h"

#include <stdint.h>

static const char SESSION[] = "tagline.session";

typedef struct {
    tagline_session *session;
    PyObject *model; /* kept alive */
    Call call;
} Session;

static void free_session(Session *session) {
    tagline_session_free(session->session);
    Py_XDECREF(session->model);
    PyMem_Free(session);
}

static void free_capsule(PyObject *capsule) {
    free_session(PyCapsule_GetPointer(capsule, SESSION));
}

static PyObject *new_session(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *model_capsule, *values, *capsule = nullptr;
    const tagline_model *model;
    if (!PyArg_ParseTuple(arguments, "OO!", &model_capsule, &PyDict_Type, &values) ||
        !model_from_capsule(model_capsule, &model))
        return nullptr;
    Session *session = PyMem_Calloc(1, sizeof *session);
    if (!session)
        return PyErr_NoMemory();
    session->model = Py_NewRef(model_capsule);
    tagline_options *options = call_options(&session->call, values, nullptr);
    if (options && call_succeeded(nullptr, tagline_session_new(model, options, &session->session)))
        capsule = PyCapsule_New(session, SESSION, free_capsule);
    tagline_options_free(options);
    if (!capsule)
        free_session(session);
    return capsule;
}

static PyObject *labels(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const Session *session = PyCapsule_GetPointer(capsule, SESSION);
    if (!session)
        return nullptr;
    size_t count;
    const char *const *names = tagline_session_labels(session->session, &count);
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *name = PyUnicode_FromString(names[i]);
        if (!name || PyTuple_SetItem(tuple, (Py_ssize_t)i, name) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* From Python's strings. They lie in tuples, so no other thread can free them while the GIL is released. */

static bool borrow_string(PyObject *object, tagline_string *string) {
    Py_ssize_t size = 0;
    string->data = PyUnicode_AsUTF8AndSize(object, &size);
    string->size = (size_t)size;
    return string->data != nullptr;
}

/* An input is running text, a tuple of tokens, or a _inputs.Steps. */
enum { STEPS_MATRIX, STEPS_TOKENS, STEPS_FORMAT, STEPS_CONTENT, STEPS_SIZE };

static bool is_steps(PyObject *text) {
    return PyTuple_Check(text) && !PyTuple_CheckExact(text) && PyTuple_Size(text) == STEPS_SIZE;
}

/* Null, with no exception, if it has none. */
static PyObject *tokens_of(PyObject *text) {
    PyObject *tokens = is_steps(text) ? PyTuple_GetItem(text, STEPS_TOKENS) : text;
    return PyTuple_CheckExact(tokens) ? tokens : nullptr;
}

static size_t count_tokens(PyObject *texts) {
    size_t count = 0;
    for (Py_ssize_t i = 0; i < PyTuple_Size(texts); i++) {
        PyObject *tokens = tokens_of(PyTuple_GetItem(texts, i));
        count += tokens ? (size_t)PyTuple_Size(tokens) : 0;
    }
    return count;
}

static bool borrow_steps(PyObject *steps, tagline_input *input) {
    PyObject *tokens;
    Py_ssize_t size = 0;
    bool is_read = PyArg_ParseTuple(steps, "O&Ozy#", matrix_from_tuple, &input->numbers, &tokens,
                                    &input->format, &input->text.data, &size);
    input->text.size = (size_t)size;
    return is_read;
}

static bool borrow_inputs(PyObject *texts, tagline_input *inputs, tagline_string *strings) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(texts); i++) {
        PyObject *text = PyTuple_GetItem(texts, i), *tokens = tokens_of(text);
        if (is_steps(text) ? !borrow_steps(text, &inputs[i])
                           : !tokens && !borrow_string(text, &inputs[i].text))
            return false;
        inputs[i].tokens = tokens ? strings : nullptr;
        inputs[i].token_count = tokens ? (size_t)PyTuple_Size(tokens) : 0;
        for (size_t t = 0; t < inputs[i].token_count; t++)
            if (!borrow_string(PyTuple_GetItem(tokens, (Py_ssize_t)t), strings++))
                return false;
    }
    return true;
}

/* A packed result is the number of its tokens, an Item for each, and an Item for each span or segment. */

typedef struct {
    uint32_t start, end, label;
    float confidence;
} Item;

static char *pack_items(char *to, const tagline_span *spans, size_t count) {
    for (size_t i = 0; i < count; i++, to += sizeof(Item)) {
        const tagline_span *span = &spans[i];
        Item item = {(uint32_t)span->start, (uint32_t)span->end, (uint32_t)span->label_index,
                     span->confidence};
        memcpy(to, &item, sizeof item);
    }
    return to;
}

static PyObject *pack(const tagline_result *result) {
    uint32_t tokens = (uint32_t)result->token_count;
    size_t size = sizeof tokens + (tokens + result->span_count + result->segment_count) * sizeof(Item);
    PyObject *packed = PyBytes_FromStringAndSize(nullptr, (Py_ssize_t)size);
    if (packed) {
        char *start = memcpy(PyBytes_AsString(packed), &tokens, sizeof tokens);
        char *to = pack_items(start + sizeof tokens, result->tokens, tokens);
        pack_items(pack_items(to, result->spans, result->span_count), result->segments,
                   result->segment_count);
    }
    return packed;
}

static PyObject *tag_and_pack(Session *session, const tagline_input *inputs, Py_ssize_t count) {
    const tagline_result *results;
    tagline_status status;
    WITHOUT_GIL(status = tagline_tag_many(session->session, inputs, (size_t)count, &results));
    PyObject *list = call_succeeded(&session->call, status) ? PyList_New(count) : nullptr;
    for (Py_ssize_t i = 0; list && i < count; i++) {
        PyObject *packed = pack(&results[i]);
        if (inputs[i].format) /* only the library knows its words */
            packed = Py_BuildValue("s#N", results[i].text.data, (Py_ssize_t)results[i].text.size, packed);
        if (!packed || PyList_SetItem(list, i, packed) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *tag(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *texts, *list = nullptr;
    Session *session;
    if (!PyArg_ParseTuple(arguments, "OO!", &capsule, &PyTuple_Type, &texts) ||
        !(session = PyCapsule_GetPointer(capsule, SESSION)))
        return nullptr;
    tagline_input *inputs = PyMem_Calloc((size_t)PyTuple_Size(texts) + 1, sizeof *inputs);
    tagline_string *tokens = PyMem_Calloc(count_tokens(texts) + 1, sizeof *tokens);
    if (!inputs || !tokens)
        PyErr_NoMemory();
    else if (borrow_inputs(texts, inputs, tokens))
        list = tag_and_pack(session, inputs, PyTuple_Size(texts));
    PyMem_Free(inputs);
    PyMem_Free(tokens);
    return list;
}

/* Reading a packed result */

enum { START, END, LABEL, TEXT, CONFIDENCE, FIELD_COUNT, WHOLE_SPAN = -1 };

PyTypeObject *span_type_new() {
    static PyStructSequence_Field fields[] = {
        [START] = {"start", "the index of its first character"},
        [END] = {"end", "the index after its last"},
        [LABEL] = {"label", "its type, or a token's tag"},
        [TEXT] = {"text", "result.text[start:end]"},
        [CONFIDENCE] = {"confidence", "the probability that it is right"},
        [FIELD_COUNT] = {},
    };
    static PyStructSequence_Desc description = {"tagline.Span", "A labelled stretch of text.", fields,
                                                FIELD_COUNT};
    return PyStructSequence_NewType(&description);
}

static PyObject *item_field(Item item, int field, PyObject *text, PyObject *names) {
    switch (field) {
    case START:
        return PyLong_FromUnsignedLong(item.start);
    case END:
        return PyLong_FromUnsignedLong(item.end);
    case LABEL:
        return Py_XNewRef(PyTuple_GetItem(names, item.label));
    case TEXT:
        return PyUnicode_Substring(text, item.start, item.end);
    default:
        return PyFloat_FromDouble(item.confidence);
    }
}

static PyObject *item_span(Item item, PyObject *text, PyObject *names) {
    PyObject *span = PyStructSequence_New(span_type);
    for (int field = 0; span && field < FIELD_COUNT; field++) {
        PyObject *value = item_field(item, field, text, names);
        if (value)
            PyStructSequence_SetItem(span, field, value);
        else
            Py_CLEAR(span);
    }
    return span;
}

static PyObject *unpack(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *text, *names;
    const char *packed;
    Py_ssize_t size;
    int of_tokens, field;
    if (!PyArg_ParseTuple(arguments, "y#UOpi", &packed, &size, &text, &names, &of_tokens, &field))
        return nullptr;
    uint32_t tokens = UINT32_MAX;
    if ((size_t)size >= sizeof tokens)
        memcpy(&tokens, packed, sizeof tokens);
    Py_ssize_t items = (size - (Py_ssize_t)sizeof tokens) / (Py_ssize_t)sizeof(Item);
    if (tokens > items)
        return PyErr_Format(PyExc_ValueError, "the result is damaged");
    Py_ssize_t first = of_tokens ? 0 : tokens, count = of_tokens ? tokens : items - tokens;
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        Item item;
        memcpy(&item, packed + sizeof tokens + (size_t)(first + i) * sizeof item, sizeof item);
        PyObject *value =
            field == WHOLE_SPAN ? item_span(item, text, names) : item_field(item, field, text, names);
        if (!value || PyList_SetItem(list, i, value) < 0)
            Py_CLEAR(list);
    }
    return list;
}

PyMethodDef TAGGING_FUNCTIONS[] = {
    {"new_session", new_session, METH_VARARGS, nullptr},
    {"labels", labels, METH_O, nullptr},
    {"tag", tag, METH_VARARGS, nullptr},
    {"unpack", unpack, METH_VARARGS, nullptr},
    {},
};
