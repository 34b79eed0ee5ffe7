"""Runs pytest for one request: it lists the test files, or runs some.

Only a request that says `knowsPytest` touches pytest's private members. Any other keeps to its public hooks.
"""

import gc
import os
import threading
import time
from pathlib import Path

import pytest

from . import bytecode
from .events import Events
from .server import exit_code
from .tracing import is_within

IS_PYTEST_6 = pytest.__version__.startswith("6.")
if IS_PYTEST_6:
    from _pytest.reports import CollectReport
else:
    from pytest import CollectReport

# The project's options that would hide outcomes, hand tests to other processes, or only cost time.
OVERRIDES = {
    "maxfail": 0,
    "numprocesses": 0,
    "dist": "no",
    "looponfail": False,
    "usepdb": False,
    "lf": False,
    "stepwise": False,
    "xmlpath": None,
    "htmlpath": None,
    "benchmark_max_time": "0",
    "continue_on_collection_errors": True,
    "tbstyle": "native",
    "color": "no",
}

CAPTURE_LIMIT = 200_000


def run(request, trace):
    recorder = Recorder(request, trace)
    if request["knowsPytest"]:
        bytecode.remember_rewrites()
    if request["files"] is None:
        plugins = [Lister(recorder)]
    elif request["fork"]:
        plugins = [Forker(recorder), Runner(recorder)]
    else:
        plugins = [Runner(recorder)]
    code = pytest.main(request["args"], plugins=[recorder, *plugins])
    recorder.finish()
    return int(code)


class Recorder(Events):
    def describe(self, error):
        while type(error).__name__ in ("CollectError", "ConftestImportFailure") and (error.__cause__ or error.__context__):
            error = error.__cause__ or error.__context__
        described = super().describe(error)
        if isinstance(error, pytest.FixtureLookupError):
            described["text"] = error.msg or f"fixture {error.argname!r} not found"
        return described

    def scope_of(self, node):
        """The file or the folder that a node collects."""
        path = path_of(node)
        is_package_file = isinstance(node, pytest.Package) and path.name == "__init__.py"
        return self.trace.relative(path.parent if is_package_file else path) or "."

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config):
        self.emit("configured")
        early_config.known_args_namespace.cov_source = []
        outcome = yield
        if outcome.excinfo and outcome.excinfo[0].__name__ == "ConftestImportFailure":
            self.emit("broken", scope=".", error=self.describe(outcome.excinfo[1]))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config):
        options = vars(config.option)
        options.update({name: value for name, value in OVERRIDES.items() if name in options})
        if options.get("randomly_seed") == "default":
            options["randomly_seed"] = 1
        yield

    def pytest_exception_interact(self, node, call):
        if isinstance(node, pytest.Collector):
            self.emit("broken", scope=self.scope_of(node), error=self.describe(call.excinfo.value))

    def pytest_internalerror(self, excinfo):
        self.emit("internal", error=self.describe(excinfo.value))


class Lister:
    """Has pytest find the files that it would collect, and import none of them."""

    def __init__(self, recorder):
        self.recorder = recorder

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
            return None
        self.recorder.emit("file", file=self.recorder.trace.relative(path_of(collector)))
        return CollectReport(collector.nodeid, "passed", None, [])


class Forker:
    """Once pytest is configured, gives each file a process of its own, which ends before the session is wound up."""

    def __init__(self, recorder):
        self.recorder = recorder
        self.file = None
        self.is_child = False

    def pytest_sessionstart(self, session):
        cap_capture(session.config.pluginmanager.getplugin("capturemanager"))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session):
        recorder = self.recorder
        spawned = recorder.trace.spawned
        gc.freeze()
        for file in recorder.request["files"]:
            recorder.emit("begin")
            started = time.perf_counter()
            # No thread survives a fork. Where a conftest has started one, this process runs just the first file.
            child = os.fork() if threading.active_count() == 1 else None
            recorder.trace.spawned = spawned
            if not child:
                self.file, self.is_child, recorder.pid = file, child == 0, os.getpid()
                session.config.args[:] = [file]
                return None
            code = exit_code(os.waitpid(child, 0)[1])
            recorder.emit("exit", code=code, milliseconds=(time.perf_counter() - started) * 1000)
            if recorder.request["bail"] and code == pytest.ExitCode.TESTS_FAILED:
                break
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path):
        """pytest would make a node for each other file in the folder."""
        return True if collection_path.name.startswith("test_") and not is_within(str(collection_path), self.file) else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session, exitstatus):
        if self.is_child:
            try:
                session._setupstate.teardown_exact(None)
            finally:
                self.recorder.finish()
                os._exit(int(exitstatus))
        yield


class Runner:
    def __init__(self, recorder):
        self.recorder = recorder

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session):
        request = self.recorder.request
        if not request["fork"] and not request["whole"]:
            session.config.args[:] = request["files"]
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        report = (yield).get_result()
        if report.skipped and isinstance(collector, pytest.File):
            self.recorder.emit("skipped", scope=self.recorder.scope_of(collector), reason=skip_reason(report))

    def pytest_itemcollected(self, item):
        chain = item.listchain()
        suites = [node.name for node in chain if isinstance(node, pytest.Class)]
        file = path_of(next((node for node in reversed(chain) if isinstance(node, pytest.File)), item))
        self.recorder.emit("collected", id=item.nodeid, name=[*suites, item.name], file=self.recorder.trace.relative(file))

    def pytest_collection_finish(self, session):
        self.recorder.emit("selected", ids=[item.nodeid for item in session.items])
        if self.recorder.request["bail"]:
            session.config.option.maxfail = 1

    def pytest_runtest_logstart(self, nodeid):
        self.recorder.emit("started", id=nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        report = (yield).get_result()
        if report.failed and call.excinfo:
            self.recorder.emit("thrown", id=item.nodeid, error=self.recorder.describe(call.excinfo.value))

    def pytest_runtest_logreport(self, report):
        # A subtest that is skipped leaves its test as it was.
        if report.failed or "Sub" not in type(report).__name__:
            text = report.longreprtext if report.failed else skip_reason(report)
            self.recorder.emit("report", id=report.nodeid, when=report.when, outcome=report.outcome, text=text)


def path_of(node):
    return Path(str(node.fspath)) if IS_PYTEST_6 else node.path


def cap_capture(manager):
    """pytest would read all that a test printed into its report. What `capsys` and `capfd` give a test stays whole."""
    if manager is None:
        return
    read = manager.read_global_capture

    def read_start():
        for name in ("out", "err"):
            file = getattr(getattr(manager._global_capturing, name, None), "tmpfile", None)
            # Only a real file is read back leniently, so only there may the cut fall inside a character.
            if getattr(file, "errors", None) == "replace" and file.seek(0, os.SEEK_END) > CAPTURE_LIMIT:
                file.truncate(CAPTURE_LIMIT)
        return read()

    manager.read_global_capture = read_start


def skip_reason(report):
    is_skip = report.skipped and isinstance(report.longrepr, tuple)
    return str(report.longrepr[2]).replace("Skipped: ", "", 1) if is_skip else ""
