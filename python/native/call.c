/* What every call into the library shares: its options, its listener and its errors. */
#include "native.h"

#include <time.h>

/* Taking the GIL can mean waiting for another thread, so progress and signals are looked at only so often. */
static constexpr double PROGRESS_SECONDS = 0.1;

static bool is_progress_due(Call *call) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    if (now < call->next_progress)
        return false;
    call->next_progress = now + PROGRESS_SECONDS;
    return true;
}

static bool tell(PyObject *callback, const tagline_event *event) {
    static const char *const KINDS[] = {[TAGLINE_EVENT_NOTE] = "note",
                                        [TAGLINE_EVENT_WARNING] = "warning",
                                        [TAGLINE_EVENT_PROGRESS] = "progress",
                                        [TAGLINE_EVENT_EPOCH] = "epoch"};
    const tagline_epoch *epoch = &event->epoch;
    PyObject *answer = PyObject_CallFunction(
        callback, "ssdd(iidddddO)", KINDS[event->kind], event->message, event->fraction, event->seconds_left,
        epoch->number, epoch->count, epoch->loss, epoch->perplexity, epoch->dev_score, epoch->tokens_per_s,
        epoch->seconds, epoch->is_best ? Py_True : Py_False);
    Py_XDECREF(answer);
    return answer != nullptr;
}

static bool hear(const tagline_event *event, void *context) {
    Call *call = context;
    if (!call->type && (event->kind != TAGLINE_EVENT_PROGRESS || is_progress_due(call))) {
        PyGILState_STATE state = PyGILState_Ensure();
        if (PyErr_CheckSignals() < 0 || (call->callback && !tell(call->callback, event)))
            PyErr_Fetch(&call->type, &call->value, &call->frames);
        PyGILState_Release(state);
    }
    return !call->type;
}

static bool set_option(tagline_options *options, const char *name, PyObject *value) {
    char *string;
    return PyBytes_AsStringAndSize(value, &string, nullptr) == 0 &&
           call_succeeded(nullptr, tagline_options_set(options, name, string));
}

static bool add_data(tagline_options *options, const char *name, PyObject *data) {
    if (PyIter_Check(data))
        return add_sequences(options, name, data);
    char *bytes;
    Py_ssize_t size;
    return PyBytes_AsStringAndSize(data, &bytes, &size) == 0 &&
           call_succeeded(nullptr, tagline_options_add_bytes(options, name, bytes, (size_t)size));
}

static bool fill_options(tagline_options *options, PyObject *dict,
                         bool (*take)(tagline_options *, const char *, PyObject *)) {
    PyObject *key, *value;
    for (Py_ssize_t at = 0; dict && PyDict_Next(dict, &at, &key, &value);) {
        char *name;
        if (PyBytes_AsStringAndSize(key, &name, nullptr) < 0 || !take(options, name, value))
            return false;
    }
    return true;
}

tagline_options *call_options(Call *call, PyObject *values, PyObject *data) {
    tagline_options *options = tagline_options_new();
    if (!options) {
        PyErr_NoMemory();
        return nullptr;
    }
    tagline_options_listen(options, hear, call);
    if (fill_options(options, values, set_option) && fill_options(options, data, add_data))
        return options;
    tagline_options_free(options);
    return nullptr;
}

/* Given its number, OSError turns into FileNotFoundError and the like. */
static PyObject *library_error(tagline_status status) {
    const char *message = tagline_error();
    if (status == TAGLINE_ERROR_IO && tagline_error_number())
        return PyObject_CallFunction(PyExc_OSError, "is", tagline_error_number(), message);
    PyObject *types[] = {[TAGLINE_ERROR_USAGE] = PyExc_ValueError,   [TAGLINE_ERROR_DATA] = data_error,
                         [TAGLINE_ERROR_MODEL] = model_error,        [TAGLINE_ERROR_IO] = PyExc_OSError,
                         [TAGLINE_ERROR_MEMORY] = PyExc_MemoryError, [TAGLINE_STOPPED] = PyExc_RuntimeError};
    return PyObject_CallFunction(types[status], "s", message);
}

bool call_succeeded(Call *call, tagline_status status) {
    if (call && call->type) {
        PyErr_Restore(call->type, call->value, call->frames);
        call->type = call->value = call->frames = nullptr;
        return false;
    }
    if (status == TAGLINE_OK)
        return true;
    PyObject *error = library_error(status);
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return false;
}
