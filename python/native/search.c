// search_path(query, start, finish): all of pathfinder's search in one call, which is several times quicker
// than the same through cffi. It keeps the GIL, so that one query serves all threads.
#include "module.h"

#include "glue/pathfinder.h"

#include <string.h>

#define SAME_PLACE 0.01

enum {
    USUAL_POINTS = 32
};

// The end as it goes into the path: a program that passes lists compares it with lists.
static PyObject *read_end(PyObject *given, bw_vec3 *point) {
    PyObject *items = PySequence_Tuple(given);
    if (!items) return NULL;
    double numbers[3] = {0};
    if (PyTuple_Size(items) != 3) PyErr_Format(PyExc_ValueError, "a point is x, y, z, not %R", given);
    for (int i = 0; i < 3 && !PyErr_Occurred(); i++) numbers[i] = PyFloat_AsDouble(PyTuple_GetItem(items, i));
    *point = (bw_vec3){numbers[0], numbers[1], numbers[2]};
    PyObject *end = NULL;
    if (!PyErr_Occurred()) {
        end = PyTuple_Check(given)  ? Py_NewRef(items)
              : PyList_Check(given) ? PySequence_List(items)
                                    : Py_BuildValue("ddd", point->x, point->y, point->z);
    }
    Py_DECREF(items);
    return end;
}

static PyObject *tuple_of(bw_vec3 point) {
    const double numbers[3] = {point.x, point.y, point.z};
    PyObject *tuple = PyTuple_New(3);
    for (int i = 0; tuple && i < 3; i++) {
        PyObject *number = PyFloat_FromDouble(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number)) Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *list_of(const bw_path *path, uint32_t count, PyObject *start, PyObject *finish) {
    // Making an object can run a finalizer, which can search again.
    bw_vec3 usual[USUAL_POINTS], *points = count <= USUAL_POINTS ? usual : PyMem_Calloc(count, sizeof *points);
    if (!points) return PyErr_NoMemory();
    memcpy(points, path->points, count * sizeof *points);
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < count; i++) {
        PyObject *item = i == 0 ? Py_NewRef(start) : i == count - 1 ? Py_NewRef(finish) : tuple_of(points[i]);
        if (!item || PyList_Append(list, item)) Py_CLEAR(list);
        Py_XDECREF(item);
    }
    if (points != usual) PyMem_Free(points);
    return list;
}

static PyObject *answer(const bw_path *path, const bw_vec3 ends[2], PyObject *start, PyObject *finish) {
    if (!path) return PyList_New(0);
    if (path->error) {
        PyErr_SetString(path->error->status == BW_ERROR_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                        path->error->message);
        return NULL;
    }
    double x = ends[1].x - ends[0].x, y = ends[1].y - ends[0].y, z = ends[1].z - ends[0].z;
    bool is_there = path->point_count == 2 && x * x + y * y + z * z < SAME_PLACE * SAME_PLACE;
    return list_of(path, is_there ? 1 : path->point_count, start, finish);
}

static PyObject *search_path(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
    if (count != 3) return PyErr_Format(PyExc_TypeError, "search_path takes a query, a start and a finish");
    bw_vec3 ends[2];
    void *query, *mesh;
    PyObject *start = read_end(arguments[1], &ends[0]), *finish = start ? read_end(arguments[2], &ends[1]) : NULL;
    PyObject *result = NULL;
    if (finish && bwpy_peek(arguments[0], &query, &mesh)) {
        result = answer(bwpy_search_path(query, bw_mesh_get_polygons(mesh), ends[0], ends[1]), ends, start, finish);
    }
    Py_XDECREF(start);
    Py_XDECREF(finish);
    return result;
}

bool bwpy_add_search(PyObject *module) {
    static PyMethodDef functions[] = {
        {"search_path", (PyCFunction)(void (*)(void))search_path, METH_FASTCALL, NULL},
        {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
