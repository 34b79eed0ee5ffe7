"""Writes down the calls that reach the roots, and the methods of the objects that those build."""

import collections
import contextlib
import enum
import functools
import inspect
import json
import types

from .answerer import marks
from .doubles import spy_on
from .encode import InputEncoder, Unencodable
from .lines import write
from .parts import steps_to

# For each function: so many of the tests' calls are looked at, and so many of those that source makes.
MOST_DIRECT_CALLS = 4000
MOST_CALLS = 400
MOST_STEPS = 16
MOST_LATER_STEPS = 200
# For each class. A search of the results is slow, and tests may call an object of unknown origin all the time.
MOST_FAILED_SEARCHES = 100
USUAL_SIZE = 1500
LONGEST_CALL = 40_000
LIST_LENGTHS = (None, 16, 3)
OPERATORS = "call str repr len bool iter contains getitem setitem delitem eq ne lt le gt ge add sub mul truediv neg and or"
SPECIAL_METHODS = {f"__{name}__" for name in OPERATORS.split()}
# These only ask, so they are no part of an object's history.
QUESTIONS = SPECIAL_METHODS - {"__call__", "__getitem__", "__setitem__", "__delitem__"}


class Origin:
    """How to get an object again. The steps grow as its methods are called."""

    def __init__(self, root, steps=()):
        self.root = root
        self.steps = list(steps)
        # The calls that did not fit into `steps`. They are costly to repeat, so only a method's first call gets them.
        self.later = []
        # One of its methods is running, so calls to the others are its own business.
        self.is_busy = False

    def as_call(self, *more):
        return {"kind": "call", "file": self.root.file, "name": self.root.name, "steps": [*self.steps, *more]}

    def add_to_history(self, step):
        if len(self.steps) < MOST_STEPS:
            self.steps.append(step)
        elif len(self.later) < MOST_LATER_STEPS:
            self.later.append(step)

    def calls_with(self, step):
        is_first_call = step["how"] == "method" and all(one.get("name") != step["name"] for one in self.steps + self.later)
        return [self.as_call(step), *([self.as_call(*self.later, step)] if self.later and is_first_call else [])]


Root = collections.namedtuple("Root", "file name is_wanted")
# By `id`, each with its object, which keeps that id from being used again.
origins = {}
counts = collections.Counter()
failed_searches = collections.Counter()
written = set()
watched_classes = []
running = []
# What the tests' latest calls gave, each with its origin.
results = collections.deque(maxlen=4)
# By the `id` of its last step: a call that has begun. It is written at its end, when its test doubles have responded.
unwritten = {}


def track(file, names, wanted):
    """Called at the end of a module, with its globals."""
    for name, value in list(names.items()):
        origin = Origin(Root(file, name, wanted[name])) if name in wanted else None
        if isinstance(value, type) and value.__module__ == names["__name__"]:
            # A metaclass may forbid this, and the class then goes unrecorded.
            with contextlib.suppress(Exception):
                watch_class(value, origin)
        elif origin and (isinstance(value, types.FunctionType) or hasattr(value, "cache_info")):
            names[name] = watch_function(value, origin)


def remember(value, origin):
    origins.setdefault(id(value), (value, origin))


def origin_of(value):
    return origins.get(id(value), (None, None))[1]


def origin_in_results(value):
    """For an object that a test took out of a result, as in `parse(text)[0].words[1]`."""
    if failed_searches[type(value)] >= MOST_FAILED_SEARCHES:
        return None
    for result, origin in reversed(results):
        steps = steps_to(value, result)
        if steps:
            remember(value, Origin(origin.root, [*origin.steps, *steps]))
            return origin_of(value)
    failed_searches[type(value)] += 1
    return None


def watch_function(function, origin):
    watched = watch(function, lambda args: (Origin(origin.root), args), {"how": "call"})
    for name in ("cache_info", "cache_clear"):
        if hasattr(function, name):
            setattr(watched, name, getattr(function, name))
    remember(watched, origin)
    return watched


def watch_class(owner, origin):
    if origin:
        remember(owner, origin)
    bases = [base for base in reversed(owner.__mro__) if base.__module__ != "enum"]
    members = {name: (base, member) for base in bases for name, member in vars(base).items()}
    for name, (base, member) in members.items():
        if base not in watched_classes and (not name.startswith("_") or name in SPECIAL_METHODS):
            watched = watch_member(name, member, origin)
            if watched:
                setattr(owner, name, watched)
    watched_classes.append(owner)
    if origin and not issubclass(owner, (enum.Enum, tuple)):
        watch_constructor(owner, origin)


def watch_member(name, member, class_origin):
    def on_receiver(args):
        if not args:
            return None, args
        return origin_of(args[0]) or (None if running else origin_in_results(args[0])), args[1:]

    method = {"how": "method", "name": name}
    if isinstance(member, types.FunctionType):
        return watch(member, on_receiver, method)
    if isinstance(member, classmethod):
        return classmethod(watch(member.__func__, on_receiver, method))
    if isinstance(member, staticmethod):
        return staticmethod(watch(member.__func__, lambda args: (class_origin, args), method))
    if type(member) is property and member.fget:
        return member.getter(watch(member.fget, on_receiver, {"how": "get", "name": name}))
    return None


def watch_constructor(owner, origin):
    own = vars(owner).get("__init__")

    def initialise(receiver, /, *args, **keywords):
        # For a mixin, the constructor that comes next depends on the class of the object.
        method = own.__get__(receiver) if own else super(owner, receiver).__init__
        if own or getattr(method, "__objclass__", None) is not object:
            method(*args, **keywords)

    @functools.wraps(owner.__init__)
    def watched(*args, **keywords):
        receiver = args[0]
        step = None
        if type(receiver) is owner and has_room(origin, None):
            args, keywords = with_spies(args, keywords, 1)
            step = note(origin, {"how": "new"}, args[1:], keywords)
        with contextlib.nullcontext() if running and not step else busy(None, step):
            initialise(*args, **keywords)
        if step:
            remember(receiver, Origin(origin.root, [step]))

    owner.__init__ = watched


def watch(function, split, action):
    """`split` takes the arguments, and gives the origin of what is called and the arguments of the step."""

    def begin(args, keywords):
        origin, own = split(args)
        if origin is None or origin.is_busy or not has_room(origin, action.get("name")):
            return None, None, args, keywords
        first = len(args) - len(own)
        args, keywords = with_spies(args, keywords, first)
        return origin, note(origin, action, args[first:], keywords), args, keywords

    @functools.wraps(function)
    def watched(*args, **keywords):
        origin, step, args, keywords = begin(args, keywords)
        if running and not origin:
            return function(*args, **keywords)
        with busy(origin, step):
            result = function(*args, **keywords)
        return finish(origin, step, result)

    @functools.wraps(function)
    async def watched_async(*args, **keywords):
        origin, step, args, keywords = begin(args, keywords)
        with busy(origin, step):
            result = await function(*args, **keywords)
        return finish(origin, step, result)

    return watched_async if inspect.iscoroutinefunction(function) else watched


def with_spies(args, keywords, first):
    """The arguments from `first` on, with a spy in place of each test double."""

    def watched(value):
        return value if origin_of(value) else spy_on(value, encode_input)

    return (*args[:first], *map(watched, args[first:])), {name: watched(value) for name, value in keywords.items()}


def encode_input(value):
    """The whole value, or else the value with only the first few items of each list."""
    for most_items in LIST_LENGTHS:
        with contextlib.suppress(Unencodable):
            encoded = InputEncoder(lambda part: origin_of(part) and origin_of(part).as_call(), most_items).encode(value)
            if len(json.dumps(encoded)) <= LONGEST_CALL / 2:
                return encoded
    raise Unencodable


class busy:
    def __init__(self, origin, step):
        self.origin = origin
        self.step = step

    def __enter__(self):
        if not running:
            marks.clear()
        running.append(self)
        if self.origin:
            self.origin.is_busy = True

    def __exit__(self, *_):
        running.pop()
        is_wanted, lines = unwritten.pop(id(self.step), (False, ()))
        entered = [] if running else list(marks)
        for line in lines if is_wanted or entered else ():
            write_once({**line, "marks": entered})
        if self.origin:
            self.origin.is_busy = False


def finish(origin, step, result):
    if not step:
        return result
    if len(origin.steps) < MOST_STEPS:
        note_result(result, Origin(origin.root, [*origin.steps, step]))
    # A root outlives a call, so its history would only pile up.
    if step["how"] == "method" and origin.steps and step["name"] not in QUESTIONS:
        origin.add_to_history({**step, "isHistory": True})
    return result


def note_result(result, origin):
    if not running and not isinstance(result, (str, bytes, int, float, type(None))):
        results.append((result, origin))
    if type(result).__module__ != "builtins" and not isinstance(result, enum.Enum):
        remember(result, Origin(origin.root, origin.steps))


def has_room(origin, name):
    """Counts a call, and says whether it is to be looked at."""
    key = (origin.root, name, not running)
    counts[key] += 1
    return counts[key] <= (MOST_CALLS if running else MOST_DIRECT_CALLS)


def note(origin, action, args, keywords):
    """The step of a call that begins. None where it cannot be made again."""
    try:
        step = {**action, "args": [encode_input(arg) for arg in (*args, *keywords.values())]}
        if action["how"] != "get":
            step["keywords"] = list(keywords)
        lines = [{"call": call, "isDirect": not running} for call in origin.calls_with(step)]
        size = len(json.dumps(lines[0]))
        # A large call is slow to write, so it counts as several.
        counts[origin.root, action.get("name"), not running] += size // USUAL_SIZE
        if size > LONGEST_CALL:
            return None
        unwritten[id(step)] = origin.root.is_wanted, lines
        return step
    except Exception:
        return None


def write_once(line):
    # A double that came to hold itself cannot be written.
    with contextlib.suppress(Exception):
        text = json.dumps(line)
        if len(text) <= LONGEST_CALL and text not in written:
            written.add(text)
            write(line)
