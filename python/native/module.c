#include "native.h"

PyObject *data_error, *model_error;
PyTypeObject *span_type;

static PyObject *option_table(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    PyObject *table = PyList_New(0);
    const tagline_option *option;
    for (size_t i = 0; table && (option = tagline_option_at(i)); i++) {
        PyObject *row = Py_BuildValue("szsI", option->name, option->value, option->help, option->commands);
        if (!row || PyList_Append(table, row) < 0)
            Py_CLEAR(table);
        Py_XDECREF(row);
    }
    return table;
}

static PyMethodDef FUNCTIONS[] = {{"option_table", option_table, METH_NOARGS, nullptr}, {}};

static PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "tagline._native", .m_size = -1,
                             .m_methods = FUNCTIONS};

static bool add_error(PyObject *module, const char *name, const char *doc, PyObject **type) {
    *type = PyErr_NewExceptionWithDoc(name, doc, PyExc_ValueError, nullptr);
    return *type && PyModule_AddType(module, (PyTypeObject *)*type) == 0;
}

static bool fill(PyObject *module) {
    span_type = span_type_new();
    return span_type && PyModule_AddType(module, span_type) == 0 &&
           add_error(module, "tagline.DataError", "Bad data, or training that diverged.", &data_error) &&
           add_error(module, "tagline.ModelError", "Not a model, or a damaged one.", &model_error) &&
           PyModule_AddFunctions(module, MODEL_FUNCTIONS) == 0 &&
           PyModule_AddFunctions(module, TAGGING_FUNCTIONS) == 0 &&
           PyModule_AddFunctions(module, LIVE_FUNCTIONS) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", tagline_version()) == 0 &&
           PyModule_AddIntConstant(module, "TRAIN", TAGLINE_TRAIN) == 0 &&
           PyModule_AddIntConstant(module, "EVAL", TAGLINE_EVAL) == 0;
}

PyMODINIT_FUNC PyInit__native();

PyMODINIT_FUNC PyInit__native() {
    PyObject *module = PyModule_Create(&MODULE);
    if (module && !fill(module))
        Py_CLEAR(module);
    return module;
}
