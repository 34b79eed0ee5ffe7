"""Python may write no bytecode into the user's environment or the checkout, so it is kept aside, by content."""

import _imp
import contextlib
import hashlib
import marshal
import os
import sys
import warnings
from importlib.machinery import SourceFileLoader

folder = None
files = SourceFileLoader("", "")


def install(settings):
    global folder
    folder = settings["bytecode"]
    SourceFileLoader.source_to_code = source_to_code


def remembered(how, path, source, make):
    """The code that `make` gives for this text, with any plain data after it. One copy serves every path."""
    # A config may turn the compiler's warnings into errors.
    strictness = "-packages" in os.fspath(path) or warnings.filters
    key = repr((sys.version, sys.flags.optimize, how, strictness)).encode() + source
    kept = os.path.join(folder, hashlib.sha256(key).hexdigest())
    with contextlib.suppress(OSError, EOFError, ValueError):
        made = marshal.loads(files.get_data(kept))
        _imp._fix_co_filename(made[0], os.fspath(path))
        return made
    made = make()
    files.set_data(kept, marshal.dumps(made))
    return made


def source_to_code(loader, source, path, *_, _optimize=-1):
    def make():
        return [compile(source, path, "exec", dont_inherit=True, optimize=_optimize)]

    [code] = remembered(_optimize, path, source, make) if isinstance(source, bytes) else make()
    return code


def remember_rewrites():
    """pytest rewrites the assertions of a test file, which often takes longer than to run them."""
    from _pytest.assertion import rewrite

    stock = getattr(rewrite, "_rewrite_test", None)

    def rewrite_test(file, config):
        # The first of the pair is only for pytest's own cache.
        if not sys.dont_write_bytecode:
            return stock(file, config)
        how = (rewrite.PYTEST_TAG, config.getini("enable_assertion_pass_hook"))
        [code] = remembered(how, str(file), file.read_bytes(), lambda: stock(file, config)[1:])
        return None, code

    rewrite._rewrite_test = rewrite_test
