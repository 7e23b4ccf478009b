/* Training, loading, saving and scoring models. */
#include "native.h"

static const char MODEL[] = "tagline.model";

int model_from_capsule(PyObject *capsule, void *model) {
    return (*(tagline_model **)model = PyCapsule_GetPointer(capsule, MODEL)) != nullptr;
}

static void free_model(PyObject *capsule) {
    tagline_model_free(PyCapsule_GetPointer(capsule, MODEL));
}

static PyObject *wrap_model(Call *call, tagline_status status, tagline_model *model) {
    PyObject *capsule = call_succeeded(call, status) ? PyCapsule_New(model, MODEL, free_model) : nullptr;
    if (!capsule)
        tagline_model_free(model);
    return capsule;
}

static PyObject *train(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *tuple, *values, *data, *capsule = nullptr;
    Call call = {};
    if (!PyArg_ParseTuple(arguments, "O!O!O!O", &PyTuple_Type, &tuple, &PyDict_Type, &values, &PyDict_Type,
                          &data, &call.callback))
        return nullptr;
    size_t count = (size_t)PyTuple_Size(tuple);
    const char **paths = borrow_c_strings(tuple);
    tagline_options *options = paths ? call_options(&call, values, data) : nullptr;
    if (options) {
        tagline_model *model;
        tagline_status status;
        WITHOUT_GIL(status = tagline_train(paths, count, options, &model));
        capsule = wrap_model(&call, status, model);
    }
    tagline_options_free(options);
    PyMem_Free(paths);
    return capsule;
}

static PyObject *load(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return nullptr;
    tagline_model *model;
    tagline_status status;
    WITHOUT_GIL(status = tagline_model_load(path, &model));
    return wrap_model(nullptr, status, model);
}

static PyObject *from_bytes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *bytes;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size))
        return nullptr;
    tagline_model *model;
    tagline_status status;
    WITHOUT_GIL(status = tagline_model_from_bytes(bytes, (size_t)size, &model));
    return wrap_model(nullptr, status, model);
}

static PyObject *save(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const tagline_model *model;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", model_from_capsule, &model, &path))
        return nullptr;
    tagline_status status;
    WITHOUT_GIL(status = tagline_model_save(model, path));
    return call_succeeded(nullptr, status) ? Py_NewRef(Py_None) : nullptr;
}

/* A tagline_writer into a Python stream, for calls that keep the GIL. */
static int write_to_stream(const char *bytes, size_t size, void *stream) {
    PyObject *answer = PyObject_CallMethod(stream, "write", "y#", size ? bytes : "", (Py_ssize_t)size);
    Py_XDECREF(answer);
    return answer ? 0 : EIO;
}

static PyObject *finish_writing(tagline_status status) {
    return !PyErr_Occurred() && call_succeeded(nullptr, status) ? Py_NewRef(Py_None) : nullptr;
}

static PyObject *write_model(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const tagline_model *model;
    PyObject *stream;
    if (!PyArg_ParseTuple(arguments, "O&O", model_from_capsule, &model, &stream))
        return nullptr;
    return finish_writing(tagline_model_to_bytes(model, write_to_stream, stream));
}

static PyObject *write_info(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const tagline_model *model;
    PyObject *stream;
    if (!PyArg_ParseTuple(arguments, "O&O", model_from_capsule, &model, &stream))
        return nullptr;
    tagline_options *options = tagline_options_new();
    tagline_status status = options ? tagline_options_set(options, "json", "on") : TAGLINE_ERROR_MEMORY;
    if (status == TAGLINE_OK) {
        tagline_options_write_to(options, write_to_stream, stream, false);
        status = tagline_info(model, options);
    }
    tagline_options_free(options);
    return finish_writing(status);
}

static PyObject *traits(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const tagline_model *model;
    if (!model_from_capsule(capsule, &model))
        return nullptr;
    tagline_traits has = tagline_model_traits(model);
    return Py_BuildValue("niiiii", (Py_ssize_t)has.number_count, has.takes_words, has.takes_symbols,
                         has.knows_names, has.gives_spans, has.gives_segments);
}

static PyObject *label_row(const tagline_label_score *score) {
    return Py_BuildValue("s(dddnnn)", score->label, score->precision, score->recall, score->f1,
                         (Py_ssize_t)score->gold, (Py_ssize_t)score->found, (Py_ssize_t)score->correct);
}

static PyObject *scores_tuple(const tagline_scores *scores) {
    PyObject *rows = PyList_New((Py_ssize_t)scores->label_count + 1);
    for (size_t i = 0; rows && i <= scores->label_count; i++) {
        PyObject *row = label_row(i ? &scores->labels[i - 1] : &scores->overall);
        if (!row || PyList_SetItem(rows, (Py_ssize_t)i, row) < 0)
            Py_CLEAR(rows);
    }
    PyObject *segments = scores->has_segments ? Py_BuildValue("dddd", scores->edit, scores->f1_at_10,
                                                              scores->f1_at_25, scores->f1_at_50)
                                              : PyTuple_New(0);
    return Py_BuildValue("ndNN", (Py_ssize_t)scores->tokens, scores->accuracy, rows, segments);
}

static PyObject *evaluate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const tagline_model *model;
    const char *path;
    PyObject *values, *data;
    Call call = {};
    if (!PyArg_ParseTuple(arguments, "O&yO!O!O", model_from_capsule, &model, &path, &PyDict_Type, &values,
                          &PyDict_Type, &data, &call.callback))
        return nullptr;
    tagline_options *options = call_options(&call, values, data);
    if (!options)
        return nullptr;
    tagline_scores *scores;
    tagline_status status;
    WITHOUT_GIL(status = tagline_evaluate(model, path, options, &scores));
    PyObject *answer = call_succeeded(&call, status) ? scores_tuple(scores) : nullptr;
    tagline_scores_free(scores);
    tagline_options_free(options);
    return answer;
}

PyMethodDef MODEL_FUNCTIONS[] = {
    {"train", train, METH_VARARGS, nullptr},
    {"load", load, METH_VARARGS, nullptr},
    {"from_bytes", from_bytes, METH_VARARGS, nullptr},
    {"save", save, METH_VARARGS, nullptr},
    {"write_model", write_model, METH_VARARGS, nullptr},
    {"write_info", write_info, METH_VARARGS, nullptr},
    {"traits", traits, METH_O, nullptr},
    {"evaluate", evaluate, METH_VARARGS, nullptr},
    {},
};
