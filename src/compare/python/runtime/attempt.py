"""One attempt at a call, with arguments that are built for it alone."""

import contextlib
import importlib
import inspect
import types

from .doubles import Doubles
from .encode import MOST_YIELDED, Unencodable, encode_output, encode_result, instance

LISTS = {"tuple": tuple, "set": set}


class Absent(Exception):
    """A version lacks a name that the call uses."""


class Attempt:
    def __init__(self, root_of, loop):
        self.root_of = root_of
        self.loop = loop
        # The arguments and the object are ready, so an error from now on is the call's own.
        self.has_begun = False
        self.is_awaited = False
        self.receiver_after_error = None
        self.doubles = Doubles(self.build)

    def run(self, call):
        *earlier, last = call["steps"]
        subject = self.build({**call, "steps": earlier})
        args = [self.build(arg) for arg in last["args"]]
        has_receiver = "name" in last
        if has_receiver and last["name"] not in dir(subject):
            raise Absent
        self.has_begun = True
        try:
            result = self.take(subject, last, args)
        except Exception:
            with contextlib.suppress(Unencodable):
                self.receiver_after_error = encode_output(subject) if has_receiver else None
            raise
        try:
            receiver = encode_output(subject) if has_receiver else None
        except Unencodable:
            # With no result, the state of its object is all that a method shows.
            if result is None or result is subject:
                raise
            receiver = None
        # A method that returns its object says nothing more by that.
        is_chained = result is subject and has_receiver and receiver["kind"] == "instance"
        value = instance("") if is_chained else encode_result(result)
        return {
            "kind": "gave",
            "value": value,
            "receiver": receiver,
            "args": [encode_output(arg) for arg in args],
            "isAwaited": self.is_awaited,
        }

    def build(self, value, name=""):
        kind, form = value["kind"], value.get("type")
        if kind == "fixed":
            return eval(value["text"])
        if kind == "function":
            return function_from(value["text"])
        if kind == "list":
            return LISTS.get(form, list)(self.build(item) for item in value["items"])
        if kind == "map" and value.get("name") == "Mock":
            return self.doubles.replay(value, name)
        if kind == "map":
            entries = {self.build(key): self.build(item) for key, item in value["entries"]}
            return types.SimpleNamespace(**entries) if form == "object" else entries
        if kind == "call":
            return self.build_call(value)
        if form == "bytes":
            return value["value"].encode("latin-1")
        return float(value["value"]) if form == "float" else value["value"]

    def build_call(self, call):
        subject = self.root_of(call) if call["file"] else from_library(call["name"])
        for step in call["steps"]:
            result = self.take(subject, step, [self.build(arg) for arg in step["args"]])
            if not step.get("isHistory"):
                subject = result
        return subject

    def take(self, subject, step, args):
        member = getattr(subject, step["name"]) if "name" in step else subject
        if step["how"] == "get":
            self.is_awaited = False
            return member
        names = step.get("keywords", [])
        by_position = len(args) - len(names)
        result = member(*args[:by_position], **dict(zip(names, args[by_position:])))
        if inspect.isasyncgen(result):
            result = drained(result)
        self.is_awaited = inspect.iscoroutine(result)
        return self.loop.run_until_complete(result) if self.is_awaited else result


async def drained(generator):
    items = []
    async for item in generator:
        items.append(item)
        if len(items) >= MOST_YIELDED:
            break
    return iter(items)


def from_library(name):
    module, _, member = name.rpartition(".")
    return getattr(importlib.import_module(module or "builtins"), member)


def function_from(text):
    if text.startswith("lambda"):
        return eval(text, {})
    defined = {}
    exec(text, {}, defined)
    return defined.popitem()[1]
