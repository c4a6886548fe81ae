/*
 * What values.c uses of CPython's stable ABI, as of 3.10. Declaring it here lets the wheel be built without Python's
 * headers. No object's layout is assumed, so one library serves every later version.
 */
#ifndef WINNOW_STABLE_ABI_H
#define WINNOW_STABLE_ABI_H

#include <sys/types.h>

typedef struct PyObject PyObject;
typedef ssize_t Py_ssize_t;

extern PyObject _Py_NoneStruct;
extern PyObject PyBool_Type, PyBytes_Type, PyDict_Type, PyFloat_Type, PyList_Type, PyLong_Type, PyTuple_Type,
    PyUnicode_Type;

/* Both take NULL. */
void Py_IncRef(PyObject *object);
void Py_DecRef(PyObject *object);

int Py_EnterRecursiveCall(const char *where);
void Py_LeaveRecursiveCall(void);
PyObject *PyErr_Occurred(void);
PyObject *Py_BuildValue(const char *format, ...);
int PyArg_ParseTuple(PyObject *tuple, const char *format, ...);

PyObject *PyObject_Type(PyObject *object);
int PyObject_IsTrue(PyObject *object);
PyObject *PyObject_CallFunction(PyObject *callable, const char *format, ...);
PyObject *PyObject_CallFunctionObjArgs(PyObject *callable, ...);

PyObject *PyBool_FromLong(long value);
PyObject *PyLong_FromLongLong(long long value);
long long PyLong_AsLongLong(PyObject *integer);
long long PyLong_AsLongLongAndOverflow(PyObject *integer, int *overflow);
PyObject *PyFloat_FromDouble(double value);
double PyFloat_AsDouble(PyObject *real);

PyObject *PyUnicode_FromString(const char *utf8);
PyObject *PyUnicode_FromStringAndSize(const char *utf8, Py_ssize_t size);
PyObject *PyUnicode_AsUTF8String(PyObject *string);
const char *PyUnicode_AsUTF8AndSize(PyObject *string, Py_ssize_t *size);
void PyUnicode_InternInPlace(PyObject **string);

PyObject *PyBytes_FromStringAndSize(const char *content, Py_ssize_t size);
char *PyBytes_AsString(PyObject *bytes);
Py_ssize_t PyBytes_Size(PyObject *bytes);
PyObject *PyByteArray_FromStringAndSize(const char *content, Py_ssize_t size);

PyObject *PySequence_Tuple(PyObject *sequence);
Py_ssize_t PyTuple_Size(PyObject *tuple);
PyObject *PyTuple_GetItem(PyObject *tuple, Py_ssize_t position);
PyObject *PyList_New(Py_ssize_t size);
int PyList_Append(PyObject *list, PyObject *item);
int PyList_SetItem(PyObject *list, Py_ssize_t position, PyObject *item);

PyObject *PyDict_New(void);
PyObject *PyDict_Copy(PyObject *dict);
Py_ssize_t PyDict_Size(PyObject *dict);
int PyDict_Next(PyObject *dict, Py_ssize_t *position, PyObject **key, PyObject **value);
int PyDict_SetItem(PyObject *dict, PyObject *key, PyObject *value);

#endif
