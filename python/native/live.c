/* Live taggers. A step is so short that it keeps the GIL, and so no two threads are ever in one. */
#include "native.h"

static const char LIVE[] = "tagline.live";

static void free_live(PyObject *capsule) {
    tagline_live_free(PyCapsule_GetPointer(capsule, LIVE));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

static int live_from_capsule(PyObject *capsule, void *live) {
    return (*(tagline_live **)live = PyCapsule_GetPointer(capsule, LIVE)) != nullptr;
}

static PyObject *new_live(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *model_capsule, *values, *capsule = nullptr;
    const tagline_model *model;
    if (!PyArg_ParseTuple(arguments, "OO!", &model_capsule, &PyDict_Type, &values) ||
        !model_from_capsule(model_capsule, &model))
        return nullptr;
    tagline_live *live = nullptr;
    Call call = {};
    tagline_options *options = call_options(&call, values, nullptr);
    if (options && call_succeeded(&call, tagline_live_new(model, options, &live)))
        capsule = PyCapsule_New(live, LIVE, free_live);
    tagline_options_free(options);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(model_capsule)); /* which keeps the model alive */
    else
        tagline_live_free(live);
    return capsule;
}

static PyObject *answer(tagline_status status, const tagline_live_tag *tag) {
    return call_succeeded(nullptr, status) ? Py_BuildValue("if", tag->label_index, tag->probability)
                                           : nullptr;
}

static PyObject *step(PyObject *Py_UNUSED(module), PyObject *arguments) {
    tagline_live *live;
    const char *bytes, *token;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "O&y#z", live_from_capsule, &live, &bytes, &size, &token))
        return nullptr;
    tagline_step given = {(const void *)bytes, (size_t)size / sizeof(float), .token = token};
    tagline_live_tag tag;
    return answer(tagline_live_step(live, &given, &tag), &tag);
}

static PyObject *step_json(PyObject *Py_UNUSED(module), PyObject *arguments) {
    tagline_live *live;
    const char *record;
    if (!PyArg_ParseTuple(arguments, "O&y", live_from_capsule, &live, &record))
        return nullptr;
    tagline_live_tag tag;
    return answer(tagline_live_step_json(live, record, &tag), &tag);
}

static PyObject *restart(PyObject *Py_UNUSED(module), PyObject *capsule) {
    tagline_live *live;
    if (!live_from_capsule(capsule, &live))
        return nullptr;
    tagline_live_restart(live);
    return Py_NewRef(Py_None);
}

PyMethodDef LIVE_FUNCTIONS[] = {
    {"new_live", new_live, METH_VARARGS, nullptr},
    {"step", step, METH_VARARGS, nullptr},
    {"step_json", step_json, METH_VARARGS, nullptr},
    {"restart", restart, METH_O, nullptr},
    {},
};
