"""Records what a run loads, reads, lists and looks for in the checkout, and whether it starts a process."""

import functools
import importlib
import os
import pathlib
import sys
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader

from . import packages

SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
OPENS = {"open", "sqlite3.connect", "ctypes.dlopen", "shutil.copyfile", "os.link", "os.symlink", "os.rename"}
LISTS = {"os.listdir", "os.scandir"}
HEARD = {*SPAWNS, *OPENS, *LISTS, "sys._getframe"}
# These start a program only to describe the machine, or the commit for a report.
SURVEYORS = {"platform", "ctypes.util", "uuid", "cpuinfo.cpuinfo", "pytest_benchmark.utils"}
# The native code of these takes text or a stream. Any file is opened through Python, which is heard.
PURE = ("coverage.", "tomli.", "yaml.", "markupsafe.", "pydantic_core.", "charset_normalizer.", "greenlet.")
# These search folders for modules and tests. What they find is recorded as it is loaded.
SEARCHERS = (
    "_pytest",
    "unittest.loader",
    "importlib._bootstrap",
    "_frozen_importlib",
    "importlib.metadata",
    "importlib_metadata",
    __package__,
)
EXTENSIONS = tuple(EXTENSION_SUFFIXES)
STDLIB = os.path.dirname(os.__file__)

# Tests patch these, and the hook runs in the middle of tests.
getcwd, normpath = os.getcwd, os.path.normpath


def is_within(folder, path):
    return path == folder or path.startswith(folder + os.sep)


def watch_imports():
    """This comes before any library can take its own copy of the function."""
    stock = importlib.import_module

    @functools.wraps(stock)
    def import_module(name, package=None):
        module = stock(name, package)
        if Trace.current:
            Trace.current.handed_out(module)
        return module

    importlib.import_module = import_module


def start(root):
    trace = Trace.current = Trace(root)
    # Python calls this for each `id()` and the like, so it does as little as it can.
    sys.addaudithook(lambda event, args: event in HEARD and trace.hear(event, args))
    # No audit event tells of a look at a file that is not opened.
    for name in ("stat", "lstat", "access"):
        stock = getattr(os, name)
        setattr(os, name, trace.watching(stock))
        for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if stock in supported:
                supported.add(getattr(os, name))
    if hasattr(pathlib, "_NormalAccessor"):
        pathlib._NormalAccessor.stat = staticmethod(os.stat)
    return trace


class Trace:
    current = None

    def __init__(self, root):
        self.root = root
        self.loads, self.reads, self.lists, self.sought = set(), set(), set(), set()
        self.opened = set()
        self.spawned = False
        self.loading = None

    def relative(self, path):
        """The path from the root of the checkout, if it lies there."""
        try:
            text = os.fsdecode(path)
            absolute = normpath(text if text.startswith(os.sep) else getcwd() + os.sep + text)
        except (TypeError, OSError):
            return None
        return (absolute[len(self.root) + 1 :] or ".") if is_within(self.root, absolute) else None

    def load(self, file):
        """The text of a module. It is not recorded as read: only the functions that run will count."""
        self.loads.add(file)
        return self.peek(file)

    def peek(self, file):
        """The bytes of a file, with no record of it."""
        self.loading = file
        try:
            return SourceFileLoader.get_data(None, self.root + os.sep + file)
        finally:
            self.loading = None

    def looked_for(self, paths):
        self.sought.update(map(self.relative, paths))

    def hear(self, event, args):
        if event in OPENS:
            file = self.relative(args[0])
            if file != self.loading:
                self.reads.add(file)
            # A package's data or metadata may be read without an import. To look for plugins, pytest opens them all.
            if not file and isinstance(args[0], (str, os.PathLike)) and not str(args[0]).endswith("entry_points.txt"):
                self.opened.add(str(args[0]))
        elif event in LISTS:
            folder = self.relative(args[0] or ".")
            if folder and not is_searching():
                self.lists.add(folder)
        elif event in SPAWNS:
            self.spawned |= not self.is_surveying()
        elif event == "sys._getframe" and is_asked_by_library():
            # It may go through its callers' modules, as a parser generator does.
            self.lists.update(self.relative(frame.f_globals.get("__file__")) for frame in callers())

    def is_surveying(self):
        """Whether the code that starts this process is one of `SURVEYORS`, and no namesake in the project."""
        frame = next((one for one in callers() if name_of(one) not in ("subprocess", "os")), None)
        return bool(frame) and name_of(frame) in SURVEYORS and not is_within(self.root, frame.f_code.co_filename)

    def may_read_unseen(self, name, file):
        """Whether a module is native code that may open files itself. mypyc's code opens them through Python."""
        is_pure = is_stdlib(file) or name.startswith(PURE) or name.endswith("__mypyc")
        return file.endswith(EXTENSIONS) and (not is_pure or is_within(self.root, file))

    def handed_out(self, module):
        """What imports a module by a computed name may go through it, as a framework does with its plugins."""
        if not is_searching(also="unittest.mock"):
            self.lists.add(self.relative(getattr(module, "__dict__", {}).get("__file__")))

    def watching(self, look):
        @functools.wraps(look)
        def watched(path, *args, **options):
            file = self.relative(path)
            if file and not is_searching():
                self.reads.add(file)
            return look(path, *args, **options)

        return watched

    def summary(self):
        modules = dict(sys.modules)
        spawned = self.spawned or any(name.startswith("multiprocessing.popen_") for name in modules)
        files = {name: vars(one).get("__file__") or "" for name, one in modules.items() if type(one) is type(sys)}
        sources = [file for file in files.values() if file.startswith(self.root) and file.endswith(".py")]
        native = [file for name, file in files.items() if self.may_read_unseen(name, file)]
        reads = self.reads | self.sought | set(map(self.relative, native))
        used = packages.used_by([*files.values(), *self.opened])
        return {
            **({} if used is None else {"packages": used}),
            # pytest compiles test files and conftests itself.
            "loads": sorted(self.loads | {file for file in map(self.relative, sources + native) if file}),
            "reads": sorted(file for file in reads if file and "__pycache__" not in file),
            "lists": sorted(filter(None, self.lists)),
            "beyond": "subprocess" if spawned else "data" if native else "nothing",
        }


def is_stdlib(file):
    return file.startswith("<frozen") or (file.startswith(STDLIB) and "-packages" not in file)


def is_searching(also=__package__):
    """Whether the nearest caller, past the standard library's helpers, is a test runner or the import system."""
    for frame in callers():
        if name_of(frame).startswith((*SEARCHERS, also)):
            return True
        if not is_stdlib(frame.f_code.co_filename):
            return False
    return False


def is_asked_by_library():
    frame = next((one for one in callers() if name_of(one) != "inspect"), None)
    return frame and "-packages" in frame.f_code.co_filename and not name_of(frame).startswith(SEARCHERS)


def callers():
    """The stack outside this module, the nearest frame first. To call `sys._getframe` would be heard again."""
    try:
        raise LookupError
    except LookupError as error:
        frame = error.__traceback__.tb_frame
    while frame:
        if frame.f_globals is not globals():
            yield frame
        frame = frame.f_back


def name_of(frame):
    return frame.f_globals.get("__name__") or ""
