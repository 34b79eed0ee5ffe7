"""Records what a run loads, reads, lists and looks for in the checkout, and whether it starts a process."""

import functools
import os
import pathlib
import sys
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader

SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
OPENS = {"open", "sqlite3.connect", "ctypes.dlopen", "shutil.copyfile", "os.link", "os.symlink", "os.rename"}
LISTS = {"os.listdir", "os.scandir"}
# These search folders for modules and tests. What they find is recorded as it is loaded.
SEARCHERS = ("_pytest", "importlib._bootstrap", "_frozen_importlib", "importlib.metadata", "importlib_metadata", __package__)
STDLIB = os.path.dirname(os.__file__)

# Tests patch these, and the hook runs in the middle of tests.
getcwd, normpath = os.getcwd, os.path.normpath


def is_within(folder, path):
    return path == folder or path.startswith(folder + os.sep)


def start(root):
    trace = Trace(root)
    sys.addaudithook(trace.hear)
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
    def __init__(self, root):
        self.root = root
        self.loads, self.reads, self.lists, self.sought = set(), set(), set(), set()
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
        elif event in LISTS:
            folder = self.relative(args[0] or ".")
            if folder and not is_searching():
                self.lists.add(folder)
        elif event in SPAWNS:
            self.spawned = True

    def watching(self, look):
        @functools.wraps(look)
        def watched(path, *args, **options):
            file = self.relative(path)
            if file and not is_searching(sys._getframe(1)):
                self.reads.add(file)
            return look(path, *args, **options)

        return watched

    def summary(self):
        modules = dict(sys.modules)
        spawned = self.spawned or any(name.startswith("multiprocessing.popen_") for name in modules)
        files = [vars(module).get("__file__") or "" for module in modules.values() if type(module) is type(sys)]
        # Native code opens files unseen.
        native = [file for file in files if file.endswith(tuple(EXTENSION_SUFFIXES)) and not is_stdlib(file)]
        reads = self.reads | self.sought | set(map(self.relative, native))
        return {
            "loads": sorted(self.loads),
            "reads": sorted(file for file in reads if file and "__pycache__" not in file),
            "lists": sorted(self.lists),
            "beyond": "subprocess" if spawned else "data" if native else "nothing",
        }


def is_stdlib(file):
    return file.startswith("<frozen") or (file.startswith(STDLIB) and "-packages" not in file)


def is_searching(frame=None):
    """Whether the nearest caller, past the standard library's helpers, is pytest or the import system."""
    frame = frame or sys._getframe(2)
    while frame:
        if frame.f_globals.get("__name__", "").startswith(SEARCHERS):
            return True
        if not is_stdlib(frame.f_code.co_filename):
            return False
        frame = frame.f_back
    return False
