"""From Python's values to those of `values.ts`."""

import ast
import collections
import collections.abc
import datetime
import decimal
import enum
import fractions
import functools
import io
import itertools
import linecache
import math
import pathlib
import re
import sys
import types
import uuid

from .parts import public_fields

MOST_VALUES = 2000
LONGEST = 100_000
MOST_YIELDED = 200
ADDRESS = re.compile(r" at 0x[0-9a-f]+")
CLOCK = ("hour", "minute", "second", "microsecond", "tzinfo")


def attributes(*names):
    return lambda value: [getattr(value, name) for name in names]


# For each type of the standard library: the arguments that build a value again.
ARGUMENTS = {
    decimal.Decimal: lambda value: [str(value)],
    fractions.Fraction: attributes("numerator", "denominator"),
    datetime.date: attributes("year", "month", "day"),
    datetime.time: attributes(*CLOCK),
    datetime.datetime: attributes("year", "month", "day", *CLOCK),
    datetime.timedelta: attributes("days", "seconds", "microseconds"),
    datetime.timezone: lambda value: [value.utcoffset(None)],
    pathlib.PosixPath: lambda value: [str(value)],
    pathlib.PurePosixPath: lambda value: [str(value)],
    io.StringIO: lambda value: [value.getvalue()],
    io.BytesIO: lambda value: [value.getvalue()],
    uuid.UUID: lambda value: [str(value)],
    range: attributes("start", "stop", "step"),
    slice: attributes("start", "stop", "step"),
    complex: attributes("real", "imag"),
}
# An argument of one of these types is built from a plain one. As a result, it is equal to that plain one.
PLAIN_FORMS = {frozenset: set, bytearray: bytes, collections.deque: list, collections.OrderedDict: dict, collections.Counter: dict}


class Unencodable(Exception):
    """The value is too large, or cannot be built again."""


class StandIn:
    """Takes the place of a test double. Every other attribute is the double's."""

    def __init__(self, state):
        object.__setattr__(self, "state", state)


def fixed(text):
    return {"kind": "fixed", "text": text}


def instance(name, entries=()):
    return {"kind": "instance", "type": name, "entries": list(entries)}


class Encoder:
    """What arguments and results share."""

    def __init__(self):
        self.count = 0
        self.ancestors = set()

    def encode(self, value):
        self.count += 1
        if self.count > MOST_VALUES:
            raise Unencodable
        if id(value) in self.ancestors:
            return self.cycle()
        self.ancestors.add(id(value))
        encoded = self.special(value) or self.data(value) or self.other(value)
        self.ancestors.remove(id(value))
        return encoded

    def data(self, value):
        if value is None or value is NotImplemented:
            return fixed(repr(value))
        if isinstance(value, bool):
            return {"kind": "boolean", "value": value}
        if isinstance(value, int):
            return {"kind": "number", "value": int(value)} if abs(value) < 2**53 else fixed(hex(value))
        if isinstance(value, float):
            is_finite = math.isfinite(value)
            return {"kind": "number", "value": float(value), "type": "float"} if is_finite else fixed(f'float("{value}")')
        if isinstance(value, (str, bytes)) and len(value) > LONGEST:
            raise Unencodable
        if isinstance(value, str):
            return {"kind": "string", "value": ADDRESS.sub("", value)}
        if isinstance(value, bytes):
            return {"kind": "string", "value": value.decode("latin-1"), "type": "bytes"}
        if isinstance(value, dict):
            entries = [[self.encode(key), self.encode(item)] for key, item in value.items()]
            return {"kind": "map", "type": "dict", "entries": entries}
        for kind in (list, tuple, set):
            if isinstance(value, kind):
                return {"kind": "list", "type": kind.__name__, "items": [self.encode(item) for item in value]}
        if type(value) in ARGUMENTS:
            return self.built(type(value), ARGUMENTS[type(value)](value))
        if isinstance(value, re.Pattern):
            return self.built(re.compile, [value.pattern, value.flags])
        return None

    def built(self, maker, args):
        return {**library_name(maker), "steps": [{"how": "call", "args": [self.encode(arg) for arg in args]}]}


class InputEncoder(Encoder):
    """An argument, such that it can be built again. `call_of` knows the objects that the source built."""

    PLAIN = (type(None), bool, int, float, str, bytes, dict, list, tuple, set, re.Pattern, *ARGUMENTS)

    def __init__(self, call_of, most_items):
        super().__init__()
        self.call_of = call_of
        self.most_items = most_items

    def data(self, value):
        return super().data(value[: self.most_items] if type(value) is list else value)

    def cycle(self):
        raise Unencodable

    def special(self, value):
        if type(value) in self.PLAIN:
            return None
        if issubclass(type(value), StandIn):
            return object.__getattribute__(value, "state").value
        return self.call_of(value) or self.other(value)

    def other(self, value):
        kind = type(value)
        owner = self.call_of(kind)
        if owner and isinstance(value, enum.Enum) and value.name:
            return {**owner, "steps": [{"how": "get", "name": value.name, "args": []}]}
        if owner and isinstance(value, tuple) and hasattr(value, "_fields"):
            return {**owner, "steps": [{"how": "new", "args": [self.encode(item) for item in value]}]}
        if isinstance(value, Exception) and is_of_library(kind):
            return self.built(kind, value.args)
        if kind in PLAIN_FORMS:
            return self.built(kind, [PLAIN_FORMS[kind](value)])
        if kind is types.SimpleNamespace:
            return {**self.data(vars(value)), "type": "object"}
        if kind is types.FunctionType and not value.__closure__ and not is_of_library(value):
            return {"kind": "function", "text": source_of(value.__code__)}
        if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)) and is_of_library(value):
            return library_name(value)
        raise Unencodable


class OutputEncoder(Encoder):
    """A result, as far as it can be compared. This uses up an iterator."""

    def cycle(self):
        return instance("")

    def special(self, value):
        if issubclass(type(value), StandIn):
            return fixed("Mock()")
        if isinstance(value, enum.Enum):
            return self.encode(value.value)
        if type(value) is decimal.Decimal and value.is_finite():
            return self.built(decimal.Decimal, [format(value.normalize(), "f")])
        if type(value) in PLAIN_FORMS:
            return self.data(PLAIN_FORMS[type(value)](value))
        return None

    def other(self, value):
        if isinstance(value, type):
            return fixed(value.__name__)
        if isinstance(value, (types.FunctionType, types.MethodType, types.ModuleType, functools.partial)):
            return {"kind": "function", "text": ""}
        is_view = isinstance(value, collections.abc.MappingView)
        if is_view or (isinstance(value, collections.abc.Iterator) and not hasattr(value, "__dict__")):
            items = [self.encode(item) for item in itertools.islice(value, MOST_YIELDED)]
            return {"kind": "list", "type": "iterator", "items": items}
        return instance(type(value).__name__, self.data(public_fields(value))["entries"])


def encode_output(value):
    return OutputEncoder().encode(value)


def encode_result(value):
    """An object may keep all of its state private, so a result is also compared by its text."""
    encoded = encode_output(value)
    if encoded["kind"] == "instance" and type(value).__str__ is not object.__str__:
        encoded["entries"].append([encode_output("str"), encode_output(str(value))])
    return encoded


def is_of_library(value):
    """It is a name of the standard library."""
    module = getattr(value, "__module__", None) or ""
    is_standard = module.partition(".")[0] in getattr(sys, "stdlib_module_names", ["builtins"])
    return is_standard and getattr(sys.modules.get(module), value.__name__, None) is value


def library_name(value):
    module = "io" if value.__module__ == "_io" else value.__module__
    name = value.__name__ if module == "builtins" else f"{module}.{value.__name__}"
    return {"kind": "call", "file": "", "name": name, "steps": []}


@functools.lru_cache(maxsize=None)
def source_of(code):
    found = functions_by_line(code.co_filename)[code.co_firstlineno]
    if len(found) != 1:
        raise Unencodable
    return ast.unparse(found[0])


@functools.lru_cache(maxsize=None)
def functions_by_line(file):
    found = collections.defaultdict(list)
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if isinstance(node, (ast.Lambda, ast.FunctionDef)):
            found[node.lineno].append(node)
    return found
