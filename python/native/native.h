/* The extension module tagline._native, whose functions _native.pyi lists. Handles are capsules.
 * As usual in CPython, null and false mean that an exception is set. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "tagline.h"

/* What the library's listener needs while the GIL is released. A zeroed one only looks out for Ctrl-C. */
typedef struct {
    PyObject *callback;              /* borrowed; takes the events */
    double next_progress;            /* on the monotonic clock */
    PyObject *type, *value, *frames; /* the exception that stopped the call */
} Call;

/* Options from a dict of bytes to bytes. `data` may be null, or a dict from names to data in memory: bytes,
 * or an iterator of (matrix, tokens or None, tags, whether it continues a document). */
tagline_options *call_options(Call *call, PyObject *values, PyObject *data);

/* Raises what the listener caught, or else the library's error, if there is either. `call` may be null. */
bool call_succeeded(Call *call, tagline_status status);

#define WITHOUT_GIL(statement)                                                                               \
    do {                                                                                                     \
        PyThreadState *saved = PyEval_SaveThread();                                                          \
        statement;                                                                                           \
        PyEval_RestoreThread(saved);                                                                         \
    } while (0)

/* Converters for the format "O&". A matrix is a tuple (the bytes of its floats, rows, columns). */
int model_from_capsule(PyObject *capsule, void *model);
int matrix_from_tuple(PyObject *tuple, void *matrix);

/* Takes in each labelled sequence of an iterator, and lets go of it before the next is made. */
bool add_sequences(tagline_options *options, const char *name, PyObject *iterator);

/* The strings of a tuple of bytes, in an array for PyMem_Free(). */
const char **borrow_c_strings(PyObject *tuple);

extern PyObject *data_error, *model_error;
extern PyTypeObject *span_type;
PyTypeObject *span_type_new();

extern PyMethodDef MODEL_FUNCTIONS[], TAGGING_FUNCTIONS[], LIVE_FUNCTIONS[];
