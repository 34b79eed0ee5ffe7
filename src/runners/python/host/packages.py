"""Tells which installed packages a run has used."""

import os
import re
import sys

RECORD_FOLDER = re.compile(r"(.+?)-\d.*\.dist-info$")

# For each top-level module, the packages that install a part of it.
owners = {}


def read_records():
    """Call this once, before any run. It opens each package's list of files."""
    for folder in filter(os.path.isdir, sys.path):
        for match in filter(None, map(RECORD_FOLDER.match, os.listdir(folder))):
            for module in modules_in(os.path.join(folder, match[0], "RECORD")):
                owners.setdefault(module, set()).add(re.sub(r"[-_.]+", "-", match[1]).lower())


def modules_in(record):
    if not os.path.isfile(record):
        return set()
    with open(record, encoding="utf-8", errors="replace") as lines:
        return {top_name(line) for line in lines}


def top_name(path):
    """`six` for `six.py`, and `six-1` for the folder of its metadata."""
    return re.match(r"[^/.,]*", path)[0]


def used_by(files):
    """The packages that hold these files, or None where one has no record."""
    names = {top_name(file.rpartition("-packages" + os.sep)[2]) for file in files if "-packages" + os.sep in file}
    # A virtual environment's own start-up module belongs to no package.
    names -= {"_virtualenv", "__pycache__"}
    return sorted(set().union(*(owners[name] for name in names))) if names <= owners.keys() else None
