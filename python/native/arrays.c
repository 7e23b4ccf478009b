/* Matrices and labelled sequences, as _arrays.py and _data.py make them. */
#include "native.h"

#include <stdckdint.h>

int matrix_from_tuple(PyObject *tuple, void *matrix) {
    const char *bytes = nullptr;
    Py_ssize_t size = 0, rows = 0, columns = 0, count;
    if (tuple != Py_None && !PyArg_ParseTuple(tuple, "y#nn", &bytes, &size, &rows, &columns))
        return false;
    if (rows < 0 || columns < 0 || ckd_mul(&count, rows, columns) ||
        count != size / (Py_ssize_t)sizeof(float)) {
        PyErr_SetString(PyExc_ValueError, "a matrix's bytes do not fit its shape");
        return false;
    }
    *(tagline_matrix *)matrix = (tagline_matrix){(const void *)bytes, (size_t)rows, (size_t)columns};
    return true;
}

const char **borrow_c_strings(PyObject *tuple) {
    const char **strings = PyMem_Calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *strings);
    if (!strings)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; strings && i < PyTuple_Size(tuple); i++)
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, i), (char **)&strings[i], nullptr) < 0) {
            PyMem_Free(strings);
            strings = nullptr;
        }
    return strings;
}

static const char **borrow_column(PyObject *tuple, size_t rows) {
    if (PyTuple_Check(tuple) && (size_t)PyTuple_Size(tuple) == rows)
        return borrow_c_strings(tuple);
    PyErr_SetString(PyExc_ValueError, "tokens and tags must be tuples with an item for each row");
    return nullptr;
}

static bool add_sequence(tagline_options *options, const char *name, PyObject *tuple) {
    tagline_matrix numbers;
    PyObject *token_tuple, *tag_tuple;
    int continues_document;
    if (!PyArg_ParseTuple(tuple, "O&OOp", matrix_from_tuple, &numbers, &token_tuple, &tag_tuple,
                          &continues_document))
        return false;
    const char **tags = borrow_column(tag_tuple, numbers.rows);
    const char **tokens = tags && token_tuple != Py_None ? borrow_column(token_tuple, numbers.rows) : nullptr;
    tagline_sequence sequence = {numbers, tags, tokens, continues_document};
    bool is_added =
        !PyErr_Occurred() && call_succeeded(nullptr, tagline_options_add_sequence(options, name, &sequence));
    PyMem_Free(tags);
    PyMem_Free(tokens);
    return is_added;
}

bool add_sequences(tagline_options *options, const char *name, PyObject *iterator) {
    bool is_well = true;
    for (PyObject *tuple; is_well && (tuple = PyIter_Next(iterator));) {
        is_well = add_sequence(options, name, tuple);
        Py_DECREF(tuple);
    }
    return !PyErr_Occurred();
}
