// Who may use a C object, and when it is destroyed.
//
// An Owner gives out its pointer only to a `with` block, which is a reader among others or the only writer, and which
// also reads the parent. Blocks are let in in order of arrival. This is in C so that no KeyboardInterrupt can fall
// between taking a turn and entering the block, and because the cycle collector, which finalizes in any order, does not
// see these types: an object always goes before its parent. The GIL guards all fields.
#include "module.h"

#include "glue/gates.h"

enum {
    MICROSECONDS_BETWEEN_SIGNAL_CHECKS = 20000
};

typedef struct remains {
    void (*destroy)(void *);
    void *address;
    PyObject *kept; // what the object points to
    struct remains *next;
} remains;

typedef struct owner {
    PyObject base;
    PyObject *pointer;
    remains *object; // NULL once it is closed
    struct owner *parent;
    struct owner *children, *sibling, **link; // those that are open, the newest first
    struct turn *turns;                       // those that are in, then those that wait
    remains *orphans;                         // children that were dropped during a write
    Py_ssize_t turn_count;
} owner;

typedef struct turn {
    PyObject base;
    owner *owner;
    struct turn *next, *at_parent;
    PyThread_type_lock bell; // while it waits
    unsigned long thread;
    bool writes, is_queued, is_in;
    bool interrupts; // it may read within a write of its own thread
} turn;

static PyTypeObject *owner_type, *turn_type;
static PyObject *closed_error;

// No Python code may run here: it could let in another thread, which does not know that the parent is being read.
static void destroy(remains *object) {
    bwpy_shut_gates(true);
    object->destroy(object->address);
    bwpy_shut_gates(false);
    Py_DECREF(object->kept);
    PyMem_Free(object);
}

static remains *give_up(owner *o) {
    remains *object = o->object;
    o->object = NULL;
    if (object && o->parent) {
        *o->link = o->sibling;
        if (o->sibling) o->sibling->link = o->link;
    }
    return object;
}

static void destroy_orphans(owner *o) {
    while (o->orphans) {
        remains *orphan = o->orphans;
        o->orphans = orphan->next;
        destroy(orphan);
    }
}

static void admit(owner *o) {
    for (turn *t = o->turns; t && (t == o->turns || !(t->writes || o->turns->writes)); t = t->next) {
        if (!t->is_in && t->bell) PyThread_release_lock(t->bell);
        t->is_in = true;
    }
}

static void leave(turn *t) {
    if (t->is_queued) {
        owner *o = t->owner;
        if (t->is_in) destroy_orphans(o);
        turn **link = &o->turns;
        while (*link != t) link = &(*link)->next;
        *link = t->next;
        t->is_queued = t->is_in = false;
        admit(o);
    }
    Py_CLEAR(t->at_parent);
}

static bool wait_until_in(turn *t) {
    t->bell = PyThread_allocate_lock();
    if (!t->bell) return PyErr_NoMemory() != NULL;
    PyThread_acquire_lock(t->bell, NOWAIT_LOCK);
    bool is_interrupted = false;
    while (!t->is_in && !is_interrupted) {
        PyThreadState *state = PyEval_SaveThread();
        PyThread_acquire_lock_timed(t->bell, MICROSECONDS_BETWEEN_SIGNAL_CHECKS, 1);
        PyEval_RestoreThread(state);
        is_interrupted = PyErr_CheckSignals() < 0;
    }
    PyThread_free_lock(t->bell);
    t->bell = NULL;
    return !is_interrupted;
}

static bool queue_up(turn *t) {
    turn **link = &t->owner->turns;
    for (; *link; link = &(*link)->next) {
        if ((*link)->thread != t->thread) continue;
        if ((*link)->is_in && (!(*link)->writes || t->interrupts) && !t->writes)
            break; // it must not wait behind a writer that waits for it
        PyErr_SetString(PyExc_RuntimeError, "a callback cannot change what is in use, nor use what is being changed");
        return false;
    }
    t->next = *link;
    *link = t;
    t->is_queued = true;
    admit(t->owner);
    return t->is_in || wait_until_in(t);
}

static turn *new_turn(owner *o, bool writes) {
    turn *t = (turn *)PyType_GenericAlloc(turn_type, 0);
    if (!t) return NULL;
    t->owner = (owner *)Py_NewRef(&o->base);
    t->writes = writes;
    o->turn_count++;
    return t;
}

static bool enter(turn *t) {
    t->thread = PyThread_get_thread_ident();
    if (t->owner->parent) t->at_parent = new_turn(t->owner->parent, false);
    if ((!t->owner->parent || (t->at_parent && enter(t->at_parent))) && queue_up(t)) {
        if (t->owner->object) return true;
        PyErr_SetString(closed_error, "the mesh has been closed");
    }
    leave(t);
    return false;
}

static PyObject *turn_enter(PyObject *self, PyObject *Py_UNUSED(unused)) {
    turn *t = (turn *)self;
    if (t->thread) return PyErr_Format(PyExc_RuntimeError, "a turn serves once");
    return enter(t) ? Py_NewRef(t->owner->pointer) : NULL;
}

static PyObject *turn_exit(PyObject *self, PyObject *const *Py_UNUSED(arguments), Py_ssize_t Py_UNUSED(count)) {
    if (((turn *)self)->is_in) leave((turn *)self);
    Py_RETURN_NONE;
}

static void turn_dealloc(turn *t) {
    leave(t);
    t->owner->turn_count--;
    Py_DECREF(&t->owner->base);
    bwpy_free_instance(t);
}

static PyObject *owner_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *pointer, *kept, *parent = NULL;
    unsigned long long address, destructor;
    if (!PyArg_ParseTuple(arguments, "OKKO|O!", &pointer, &address, &destructor, &kept, owner_type, &parent))
        return NULL;
    if (parent && ((owner *)parent)->parent) return PyErr_Format(PyExc_ValueError, "a parent cannot have a parent");
    remains *object = PyMem_Malloc(sizeof *object);
    if (!object) return PyErr_NoMemory();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): cffi gives addresses as numbers
    *object = (remains){(void (*)(void *))(uintptr_t)destructor, (void *)(uintptr_t)address, kept, NULL};
    owner *o = (owner *)PyType_GenericAlloc(type, 0);
    if (!o) {
        PyMem_Free(object);
        return NULL;
    }
    o->pointer = Py_NewRef(pointer);
    o->object = object;
    o->parent = (owner *)Py_XNewRef(parent);
    Py_INCREF(kept);
    if (parent) {
        o->link = &o->parent->children;
        o->sibling = *o->link;
        if (o->sibling) o->sibling->link = &o->sibling;
        *o->link = o;
    }
    return &o->base;
}

static void owner_dealloc(owner *o) {
    // Destroying a child may read its parent, and the last reference can go at any time, where waiting is not possible.
    remains *object = give_up(o);
    if (object && o->parent && o->parent->turns && o->parent->turns->writes) {
        object->next = o->parent->orphans;
        o->parent->orphans = object;
    } else if (object) {
        destroy(object);
    }
    Py_DECREF(o->pointer);
    Py_XDECREF((PyObject *)o->parent);
    bwpy_free_instance(o);
}

static PyObject *owner_read(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return (PyObject *)new_turn((owner *)self, false);
}

static PyObject *owner_write(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return (PyObject *)new_turn((owner *)self, true);
}

static PyObject *owner_pause(PyObject *self, PyObject *Py_UNUSED(unused)) {
    turn *t = new_turn((owner *)self, false);
    if (t) t->interrupts = true;
    return (PyObject *)t;
}

static PyObject *owner_claim(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return ((owner *)self)->turn_count ? Py_NewRef(Py_None) : owner_write(self, NULL);
}

static PyObject *owner_close(PyObject *self, PyObject *Py_UNUSED(unused)) {
    owner *o = (owner *)self;
    turn *t = new_turn(o, true);
    if (!t) return NULL;
    if (enter(t)) {
        while (o->children) destroy(give_up(o->children));
        destroy_orphans(o);
        destroy(give_up(o));
    } else if (PyErr_ExceptionMatches(closed_error)) {
        PyErr_Clear();
    }
    Py_DECREF(&t->base);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

bool bwpy_peek(PyObject *child, void **object, void **parent) {
    const owner *o = Py_TYPE(child) == owner_type ? (owner *)child : NULL;
    if (!o || !o->object || !o->parent || o->turns || (o->parent->turns && o->parent->turns->writes)) {
        PyErr_SetString(PyExc_RuntimeError, "the query is in use, or its mesh is being changed or has been closed");
        return false;
    }
    *object = o->object->address;
    *parent = o->parent->object->address;
    return true;
}

static PyMethodDef turn_methods[] = {
    {"__enter__", turn_enter, METH_NOARGS, NULL},
    {"__exit__", (PyCFunction)(void (*)(void))turn_exit, METH_FASTCALL, NULL},
    {0},
};
static PyMethodDef owner_methods[] = {
    {"read", owner_read, METH_NOARGS, NULL},   {"write", owner_write, METH_NOARGS, NULL},
    {"pause", owner_pause, METH_NOARGS, NULL}, {"claim", owner_claim, METH_NOARGS, NULL},
    {"close", owner_close, METH_NOARGS, NULL}, {0},
};
static PyType_Slot turn_slots[] = {{Py_tp_dealloc, turn_dealloc}, {Py_tp_methods, turn_methods}, {0}};
static PyType_Slot owner_slots[] = {
    {Py_tp_new, owner_new}, {Py_tp_dealloc, owner_dealloc}, {Py_tp_methods, owner_methods}, {0}};
static PyType_Spec turn_spec = {"byway._c.Turn", sizeof(turn), 0, Py_TPFLAGS_DISALLOW_INSTANTIATION, turn_slots};
static PyType_Spec owner_spec = {"byway._c.Owner", sizeof(owner), 0, 0, owner_slots};

bool bwpy_add_owner(PyObject *module) {
    PyObject *errors = PyImport_ImportModule("byway.errors");
    closed_error = errors ? PyObject_GetAttrString(errors, "ClosedError") : NULL;
    Py_XDECREF(errors);
    turn_type = closed_error ? (PyTypeObject *)PyType_FromSpec(&turn_spec) : NULL;
    owner_type = turn_type ? (PyTypeObject *)PyType_FromSpec(&owner_spec) : NULL;
    return owner_type && PyModule_AddType(module, owner_type) == 0 && PyModule_AddType(module, turn_type) == 0;
}
