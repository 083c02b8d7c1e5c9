#include "module.h"

PyMODINIT_FUNC PyInit__c(void);

PyMODINIT_FUNC PyInit__c(void) {
    PyObject *module = bwpy_init_generated();
    if (module && !(bwpy_add_owner(module) && bwpy_add_search(module))) Py_CLEAR(module);
    return module;
}
