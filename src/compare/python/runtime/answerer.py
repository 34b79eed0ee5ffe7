"""Makes the calls of a job on the version that is in the checkout."""

import collections
import contextlib
import dis
import importlib
import math
import os
import sys
import time

from .attempt import Absent, Attempt
from .encode import ADDRESS, Unencodable, encode_output
from .isolation import Stopped, StoppedByClock, World, isolate, new_event_loop
from .lines import write

# A call that enters more regions than this is taken to be endless.
MOST_MARKS = 100_000
JOB_CPU_SECONDS = 2
# A function that has been slow or has tried I/O so many times is not called again.
MOST_STOPS = 8
CHECKOUT = os.path.abspath(os.path.join(__file__, "../../.."))

modules = {}
marks = set()
fuel = math.inf


def mark(region):
    global fuel
    fuel -= 1
    if fuel < 0:
        raise Stopped
    marks.add(region)


def expose(file, names):
    modules[file] = names


def answer(job):
    """A child does the work, so that whatever a call breaks is not the test runner."""
    child = os.fork()
    if child:
        os.waitpid(child, 0)
        return
    try:
        isolate()
        for file in job["files"]:
            load(file)
        answer_all(job)
    finally:
        os._exit(0)


def load(file):
    """The module's name is some ending of its path. If none loads, calls to it are answered as absent."""
    words = file[: -len(".py")].split("/")
    folders = [os.path.join(CHECKOUT, *words[:start]) for start in range(len(words))]
    outside_packages = [start for start, one in enumerate(folders) if not os.path.exists(os.path.join(one, "__init__.py"))]
    for start in reversed(outside_packages):
        name = ".".join(word for word in words[start:] if word != "__init__")
        if file not in modules:
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def answer_all(job):
    def root_of(call):
        name = f"{call['file']}#{call['name']}"
        file, _, name = job["moved"].get(name, name).rpartition("#")
        if name not in modules.get(file, {}):
            raise Absent
        return modules[file][name]

    loop = new_event_loop()
    stops = collections.Counter()
    start = time.process_time()
    for index, call in enumerate(job["calls"]):
        if time.process_time() - start > JOB_CPU_SECONDS:
            return
        target = (call["name"], call["steps"][-1].get("name"))
        if stops[target] >= MOST_STOPS:
            continue
        marks.clear()
        reply = attempt(call, Attempt(root_of, loop), World(0))
        entered = sorted(marks)
        if reply["kind"] != "none" and index < job["repeated"]:
            again = attempt(call, Attempt(root_of, loop), World(1))
            # An error may note the time at which it was made.
            if {**again, "fields": None} != {**reply, "fields": None}:
                reply = again if again["kind"] == "none" else no_answer("unsteady")
        stops[target] += reply.get("why") in ("slow", "io")
        write({"index": index, "answer": reply, "marks": entered})


def attempt(call, work, world):
    global fuel
    fuel = MOST_MARKS
    try:
        with world:
            reply = work.run(call)
    except Absent:
        reply = no_answer("absent")
    except Unencodable:
        reply = no_answer("opaque")
    except StoppedByClock:
        reply = {**no_answer("slow"), "isByClock": True}
    except (Stopped, RecursionError, MemoryError):
        reply = no_answer("slow")
    except BaseException as error:
        reply = {**threw(error), "receiver": work.receiver_after_error} if work.has_begun else no_answer("setup")
    # The source may have caught the error that stopped it.
    ran_out, fuel = fuel < 0, math.inf
    if world.did_io:
        return no_answer("io")
    if work.doubles.has_failed:
        return no_answer("setup")
    if reply["kind"] != "none":
        reply["asked"] = work.doubles.asked()
    return no_answer("slow") if ran_out else reply


def no_answer(why):
    return {"kind": "none", "why": why}


def threw(error):
    message, fields = "", []
    with contextlib.suppress(Exception, Stopped):
        message = ADDRESS.sub("", str(error))
        simple = {name: value for name, value in vars(error).items() if isinstance(value, (int, float, str))}
        fields = encode_output(simple)["entries"]
    return {
        "kind": "threw",
        "type": type(error).__name__,
        "message": message,
        "fields": fields,
        "isDeliberate": is_deliberate(error),
    }


def is_deliberate(error):
    """A `raise` or an `assert` of the project threw it, or `sys.exit` did."""
    place = error.__traceback__
    while place.tb_next:
        place = place.tb_next
    code = place.tb_frame.f_code
    is_own = code.co_filename.startswith(CHECKOUT + os.sep) and not code.co_filename.startswith(sys.prefix + os.sep)
    return isinstance(error, SystemExit) or (is_own and dis.opname[code.co_code[place.tb_lasti]] == "RAISE_VARARGS")
