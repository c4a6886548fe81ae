/*
 * Converts between Python's usual types and winnow_value_t. It hands the other types to _values.py. In Python itself
 * this took several times as long as the search that it served.
 *
 * Every function here runs under the GIL. One that fails returns NULL or false, with a Python exception set.
 */
#include <winnow_value.h>

#include "stable_abi.h"

/* ---- From Python ---- */

struct packer {
    PyObject *held;     /* a list of all that the values point into */
    PyObject *describe; /* takes an object of any other type */
};

static bool pack(const struct packer *packer, PyObject *object, winnow_value_t *out);

static bool is_exactly(PyObject *object, PyObject *type) {
    PyObject *own = PyObject_Type(object);
    Py_DecRef(own);
    return own == type;
}

/* Takes over a new reference, or NULL. Returns the object, which then lasts as long as the list. */
static PyObject *hold(const struct packer *packer, PyObject *object) {
    bool is_held = object && PyList_Append(packer->held, object) == 0;
    Py_DecRef(object);
    return is_held ? object : NULL;
}

/* Takes over a new reference to bytes, or NULL. */
static bool pack_bytes(const struct packer *packer, winnow_type_t type, PyObject *bytes, winnow_value_t *out) {
    if (!hold(packer, bytes)) return false;
    *out = winnow_array(NULL, type, PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
    return true;
}

/* Returns room for the items of a list or a record. */
static winnow_value_t *pack_items(const struct packer *packer, winnow_type_t type, Py_ssize_t count,
                                  winnow_value_t *out) {
    if (!pack_bytes(packer, type, PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof *out), out)) return NULL;
    out->count = (size_t)count;
    return (winnow_value_t *)out->as.items;
}

/* Python answers with an object to pack in this one's place, or with a tuple of a type, a count and the content. */
static bool pack_other(const struct packer *packer, PyObject *object, winnow_value_t *out) {
    PyObject *answer = hold(packer, PyObject_CallFunctionObjArgs(packer->describe, object, NULL)), *content;
    if (!answer) return false;
    if (!is_exactly(answer, &PyTuple_Type)) return pack(packer, answer, out);
    int type;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(answer, "inO", &type, &count, &content)) return false;
    *out = winnow_array(NULL, (winnow_type_t)type, NULL, (size_t)count);
    if (is_exactly(content, &PyBytes_Type)) out->as.data = PyBytes_AsString(content);
    else out->as.integer = PyLong_AsLongLong(content);
    return !PyErr_Occurred();
}

/* Lists and dicts are copied first, since another thread may change them whenever Python's code runs. */
static bool pack_list(const struct packer *packer, PyObject *list, winnow_value_t *out) {
    PyObject *copy = hold(packer, PySequence_Tuple(list));
    winnow_value_t *items = copy ? pack_items(packer, WINNOW_LIST, PyTuple_Size(copy), out) : NULL;
    for (size_t i = 0; items && i < out->count; i++) {
        if (!pack(packer, PyTuple_GetItem(copy, (Py_ssize_t)i), &items[i])) return false;
    }
    return items;
}

static bool pack_record(const struct packer *packer, PyObject *dict, winnow_value_t *out) {
    PyObject *copy = hold(packer, PyDict_Copy(dict)), *key, *value;
    winnow_value_t *field = copy ? pack_items(packer, WINNOW_RECORD, PyDict_Size(copy), out) : NULL;
    for (Py_ssize_t position = 0, length; field && PyDict_Next(copy, &position, &key, &value); field++) {
        if (!is_exactly(key, &PyUnicode_Type)) return pack_other(packer, copy, out);
        const char *name = PyUnicode_AsUTF8AndSize(key, &length);
        if (name && strlen(name) != (size_t)length) return pack_other(packer, copy, out);
        if (!name || !pack(packer, value, field)) return false;
        field->name = name;
    }
    return field;
}

/* The types that may hold others, or themselves. */
static bool pack_nested(const struct packer *packer, PyObject *object, winnow_value_t *out) {
    if (Py_EnterRecursiveCall(" in a value for Winnow")) return false;
    bool is_list = is_exactly(object, &PyList_Type) || is_exactly(object, &PyTuple_Type);
    bool is_packed = is_list                            ? pack_list(packer, object, out)
                     : is_exactly(object, &PyDict_Type) ? pack_record(packer, object, out)
                                                        : pack_other(packer, object, out);
    Py_LeaveRecursiveCall();
    return is_packed;
}

static bool pack(const struct packer *packer, PyObject *object, winnow_value_t *out) {
    PyObject *type = PyObject_Type(object);
    Py_DecRef(type);
    int overflow = 0;
    /* A string's own UTF-8 would stay with it for good, and double the memory of a caller's texts. */
    if (type == &PyUnicode_Type) return pack_bytes(packer, WINNOW_STRING, PyUnicode_AsUTF8String(object), out);
    if (type == &PyLong_Type) *out = winnow_integer(NULL, PyLong_AsLongLongAndOverflow(object, &overflow));
    else if (type == &PyFloat_Type) *out = winnow_real(NULL, PyFloat_AsDouble(object));
    else if (type == &PyBool_Type) *out = winnow_boolean(NULL, PyObject_IsTrue(object));
    else if (object == &_Py_NoneStruct) *out = winnow_array(NULL, WINNOW_NULL, NULL, 0);
    else return pack_nested(packer, object, out);
    return !overflow || pack_other(packer, object, out);
}

/* Returns a winnow_value_t as bytes. All that it points to is added to the list `held`. */
PyObject *winnow_python_pack(PyObject *object, PyObject *held, PyObject *describe) {
    winnow_value_t value;
    if (!pack(&(struct packer){held, describe}, object, &value)) return NULL;
    return PyBytes_FromStringAndSize((const char *)&value, sizeof value);
}

/* ---- To Python ---- */

enum { KNOWN_NAMES = 256 };

struct unpacker {
    PyObject *convert; /* takes a type's number and a plain object, and makes the object that callers get */
    /* An answer has each name once, so its address tells it. Of two that fall in one place, the later stays. */
    struct known_name {
        const char *address;
        PyObject *string;
    } names[KNOWN_NAMES];
};

static PyObject *unpack(struct unpacker *unpacker, const winnow_value_t *value);

/* Returns a borrowed reference, which lasts until the next call. */
static PyObject *name_at(struct unpacker *unpacker, const char *address) {
    struct known_name *known = &unpacker->names[(uintptr_t)address / sizeof(int64_t) % KNOWN_NAMES];
    if (known->address != address) {
        Py_DecRef(known->string);
        *known = (struct known_name){address, PyUnicode_FromString(address)};
        /* Keywords that are interned are matched with a function's parameters by their addresses. */
        if (known->string) PyUnicode_InternInPlace(&known->string);
    }
    return known->string;
}

static PyObject *unpack_record(struct unpacker *unpacker, const winnow_value_t *record) {
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < record->count; i++) {
        PyObject *value = unpack(unpacker, &record->as.items[i]);
        PyObject *name = value ? name_at(unpacker, record->as.items[i].name) : NULL;
        bool is_set = name && PyDict_SetItem(dict, name, value) == 0;
        Py_DecRef(value);
        if (!is_set) return Py_DecRef(dict), NULL;
    }
    return dict;
}

static PyObject *unpack_list(struct unpacker *unpacker, const winnow_value_t *values) {
    PyObject *list = PyList_New((Py_ssize_t)values->count);
    for (size_t i = 0; list && i < values->count; i++) {
        PyObject *item = unpack(unpacker, &values->as.items[i]);
        if (!item) return Py_DecRef(list), NULL;
        PyList_SetItem(list, (Py_ssize_t)i, item);
    }
    return list;
}

/* Takes over a new reference, or NULL. */
static PyObject *convert(const struct unpacker *unpacker, winnow_type_t type, PyObject *plain) {
    return plain ? PyObject_CallFunction(unpacker->convert, "iN", (int)type, plain) : NULL;
}

static PyObject *unpack(struct unpacker *unpacker, const winnow_value_t *value) {
    Py_ssize_t count = (Py_ssize_t)value->count;
    switch (value->type) {
    case WINNOW_NULL: return Py_IncRef(&_Py_NoneStruct), &_Py_NoneStruct;
    case WINNOW_BOOLEAN: return PyBool_FromLong(value->as.boolean);
    case WINNOW_INTEGER: return PyLong_FromLongLong(value->as.integer);
    case WINNOW_REAL: return PyFloat_FromDouble(value->as.real);
    case WINNOW_STRING: return PyUnicode_FromStringAndSize(value->as.string, count);
    case WINNOW_BYTES: return PyBytes_FromStringAndSize(value->as.data, count);
    case WINNOW_RECORD: return unpack_record(unpacker, value);
    case WINNOW_LIST: return unpack_list(unpacker, value);
    case WINNOW_POINT:
        return convert(unpacker, value->type, Py_BuildValue("dd", value->as.reals[0], value->as.reals[1]));
    case WINNOW_FLOATS:
        count *= (Py_ssize_t)sizeof(float);
        return convert(unpacker, value->type, PyByteArray_FromStringAndSize(value->as.data, count));
    default: return convert(unpacker, value->type, PyLong_FromLongLong(value->as.integer)); /* a date or a time */
    }
}

/* Returns an answer as dicts, lists and single values. */
PyObject *winnow_python_unpack(const winnow_value_t *answer, PyObject *convert) {
    struct unpacker unpacker = {.convert = convert};
    PyObject *object = unpack(&unpacker, answer);
    for (size_t i = 0; i < KNOWN_NAMES; i++) {
        if (unpacker.names[i].string) Py_DecRef(unpacker.names[i].string);
    }
    return object;
}
