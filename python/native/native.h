/* The extension module tagline._native, whose functions _native.pyi lists. Handles are capsules.
 * As usual in CPython, NULL and false mean that an exception is set. */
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

/* Options from a dict of bytes to bytes, with data in memory from another such dict, which may be NULL. */
tagline_options *call_options(Call *call, PyObject *values, PyObject *data);

/* Raises what the listener caught, or else the library's error, if there is either. `call` may be NULL. */
bool call_succeeded(Call *call, tagline_status status);

#define WITHOUT_GIL(statement)                                                                               \
    do {                                                                                                     \
        PyThreadState *saved = PyEval_SaveThread();                                                          \
        statement;                                                                                           \
        PyEval_RestoreThread(saved);                                                                         \
    } while (0)

/* A converter for the format "O&". */
int model_from_capsule(PyObject *capsule, void *model);

extern PyObject *data_error, *model_error;
extern PyTypeObject *span_type;
PyTypeObject *span_type_new(void);

extern PyMethodDef MODEL_FUNCTIONS[], TAGGING_FUNCTIONS[];
