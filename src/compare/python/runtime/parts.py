"""Finds the way from a result to an object inside it, through items and public attributes."""

import collections
import itertools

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
    return (({"how": "get", "name": name, "args": []}, part) for name, part in fields_of(holder) if name[0] != "_")


def item_step(kind, key):
    return {"how": "method", "name": "__getitem__", "args": [{"kind": kind, "value": key}], "keywords": []}


def fields_of(holder):
    slots = (name for kind in type(holder).__mro__ for name in vars(kind).get("__slots__", ()))
    for name in (*slots, "__dict__"):
        try:
            value = object.__getattribute__(holder, name)
        except AttributeError:
            continue
        yield from value.items() if name == "__dict__" else [(name, value)]
