"""The parts of an object, and the way from a result to an object inside it."""

import collections
import contextlib
import itertools
import types

MOST_PARTS = 500
DEEPEST = 6


def steps_to(wanted, whole):
    """The fewest steps, or None."""
    queue = collections.deque([(whole, [])])
    seen = {id(whole)}
    while queue and len(seen) < MOST_PARTS:
        holder, steps = queue.popleft()
        for step, part in itertools.islice(parts_of(holder), MOST_PARTS):
            if part is wanted:
                return [*steps, step]
            if id(part) not in seen and len(steps) < DEEPEST:
                seen.add(id(part))
                queue.append((part, [*steps, step]))
    return None


def parts_of(holder):
    """Each with the step that gives it. No code of the project runs for this."""
    if type(holder) in (list, tuple):
        return ((item_step("number", index), item) for index, item in enumerate(holder))
    if type(holder) is dict:
        return ((item_step("string", key), item) for key, item in holder.items() if type(key) is str)
    return (({"how": "get", "name": name, "args": []}, part) for name, part in public_fields(holder).items())


def item_step(kind, key):
    return {"how": "method", "name": "__getitem__", "args": [{"kind": kind, "value": key}], "keywords": []}


def public_fields(holder):
    """What it holds in its slots and its `__dict__`."""
    members = (member for kind in type(holder).__mro__ for member in vars(kind).values())
    fields = {}
    for slot in (member for member in members if isinstance(member, types.MemberDescriptorType)):
        with contextlib.suppress(AttributeError):
            fields[slot.__name__] = slot.__get__(holder)
    with contextlib.suppress(AttributeError):
        fields.update(object.__getattribute__(holder, "__dict__"))
    return {name: part for name, part in fields.items() if not str(name).startswith("_")}
