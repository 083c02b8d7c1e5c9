// The parts of the extension module byway._c.
#ifndef BWPY_MODULE_H
#define BWPY_MODULE_H

#include <Python.h>

#include <stdbool.h>

// Made by generate.py: a module with cffi's `ffi` and `lib`.
PyObject *bwpy_init_generated(void);

// Each returns false with an exception set.
bool bwpy_add_owner(PyObject *module);
bool bwpy_add_search(PyObject *module);

// The object of an Owner that nobody has a turn at, and that of its parent, until Python code next runs.
bool bwpy_peek(PyObject *child, void **object, void **parent);

static inline void bwpy_free_instance(void *instance) {
    PyTypeObject *type = Py_TYPE((PyObject *)instance);
    PyObject_Free(instance);
    Py_DECREF(type);
}

#endif
