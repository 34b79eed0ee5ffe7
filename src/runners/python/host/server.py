"""Keeps Python and pytest loaded, and forks for each request, so that no run sees another's modules.

A request is one line of JSON on standard input. Its process writes events to the file that the request names, and a
line on standard output says that it has ended.
"""

import gc
import json
import os
import select
import signal
import sys

from . import bytecode, imports, packages, tracing


def main():
    settings = json.loads(sys.argv[1])
    sys.argv[:] = ["pytest"]
    sys.path.remove(settings["temp"])
    bytecode.install(settings)
    imports.install(settings)
    tracing.watch_imports()
    packages.read_records()
    if settings["warm"]:
        warm_up(settings)
    # A fork that collected these objects would copy every page that holds one.
    gc.collect()
    gc.freeze()
    for line in sys.stdin:
        request = json.loads(line)
        ended, held = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(ended)
            serve(settings, request)
        os.close(held)
        print(f"\n{settings['token']} {wait_for(child, ended)}", flush=True)


def warm_up(settings):
    """Runs pytest once on an empty folder, with the project out of its reach, to load it and its plugins."""
    try:
        import pytest

        from . import plugin  # noqa: F401

        empty = os.path.join(settings["temp"], "empty")
        os.makedirs(empty, exist_ok=True)
        options = ["-c", os.devnull, "--rootdir", empty, "--noconftest", "-p", "no:cacheprovider", "-qq", empty]
        with imports.project_hidden():
            is_sound = pytest.main(options) == pytest.ExitCode.NO_TESTS_COLLECTED
    except Exception:
        is_sound = False
    if not is_sound or imports.preloaded_any(settings["names"]):
        # The project is a plugin, or something that pytest itself imports. Each run must load it from the checkout.
        again = [sys.executable, sys.modules["__main__"].__file__, json.dumps({**settings, "warm": False})]
        os.execv(sys.executable, again)


def serve(settings, request):
    """Runs in the fork, and never returns."""
    code = 70
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        trace = tracing.start(settings["root"])
        imports.enter_project(request["cover"])
        if request["framework"] == "pytest":
            from .plugin import run
        else:
            from .suites import run

        code = run(request, trace)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        sys.__stdout__.flush()
        sys.__stderr__.flush()
        os._exit(code)


def wait_for(child, ended):
    """The exit code, or the negated signal. If tdd closes standard input first, the child is killed."""
    while True:
        # The pipe closes as the child ends, unless a process that it forked still holds it.
        ready = select.select([ended, sys.stdin], [], [], 0.2)[0]
        if sys.stdin in ready:
            kill_group(child)
            sys.exit()
        pid, status = os.waitpid(child, 0 if ready else os.WNOHANG)
        if pid:
            os.close(ended)
            kill_group(child)
            return exit_code(status)


def exit_code(status):
    return os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)


def kill_group(leader):
    try:
        os.killpg(leader, signal.SIGKILL)
    except OSError:
        pass  # The group has already ended.
