"""Keeps Python started, and forks it to run one script on each of the judge's inputs.

Called as `python -c THIS SCRIPT`. The script runs only in the children, so nothing that it does
reaches the next input. Each request and each reply is one line:

    request:  MICROSECONDS INPUT ARGUMENT...
    reply:    ok MICROSECONDS PEAK_KIB OUTPUT, or failed

Inputs, arguments and outputs are in hexadecimal. The judge repeats whatever fails as an ordinary
run, so nothing here has to explain a failure.
"""

import sys

# `-c` puts the working folder first on the path. An ordinary run has the script's folder there.
if sys.path[0] == "":
    del sys.path[0]

import atexit
import gc
import io
import os
import signal
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType, ModuleType

# Importing these does nothing that a script could notice, and often takes longer than the script.
# `random` seeds itself anew after a fork.
PRELOADABLE = {
    "array", "bisect", "cmath", "collections", "copy", "dataclasses", "datetime", "decimal", "enum",
    "fractions", "functools", "graphlib", "heapq", "itertools", "json", "math", "numbers", "operator",
    "pprint", "queue", "random", "re", "statistics", "string", "struct", "threading", "time", "typing",
}  # fmt: skip
MAX_OUTPUT_BYTES = 1 << 20
SCRIPT = sys.argv[1]
FOLDER = os.environ["TMPDIR"]


def preload(code: CodeType, own_folder: str) -> None:
    """Imports the usual modules that the script names, unless a file of the user's hides any module."""
    own_names = {name.split(".")[0] for name in os.listdir(own_folder)}
    standard_names = getattr(sys, "stdlib_module_names", PRELOADABLE)
    hiding = own_names.intersection(standard_names)
    if not any(PathFinder.find_spec(name, [own_folder]) for name in hiding):
        for name in set(code.co_names).intersection(PRELOADABLE):
            __import__(name)


def nameless_file(flags: int, descriptor: int) -> int:
    """Opens a new file as `descriptor`, and returns another that reads and writes it."""
    path = os.path.join(FOLDER, ".stream")
    own = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL)
    opened = os.open(path, flags)
    os.unlink(path)
    os.dup2(opened, descriptor)
    os.close(opened)
    return own


def writable_files() -> "list[list[str]]":
    """What is in the folders that a script can write to."""
    listings = [os.listdir(FOLDER)]
    try:
        listings.append(os.listdir("/dev/shm"))
    except OSError:
        pass  # Then the script cannot use it either.
    return listings


def run_script(code: CodeType, main: ModuleType) -> int:
    """Runs it and ends as the interpreter would, but for freeing memory. Returns 0 if it succeeds."""
    try:
        exec(code, main.__dict__)  # noqa: S102
    except SystemExit as ending:
        if ending.code not in (None, 0):
            return 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    # A file object of the script's own writes its buffer when it is freed.
    main.__dict__.clear()
    gc.collect()
    flush()
    return 0


def flush() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def receive(requests: int) -> "list[bytes]":
    line = b""
    while not line.endswith(b"\n"):
        chunk = os.read(requests, 1 << 16)
        if not chunk:
            os.kill(os.getppid(), signal.SIGKILL)
            os._exit(1)
        line += chunk
    return line[:-1].split(b" ")


def send(replies: int, line: bytes) -> None:
    while line:
        line = line[os.write(replies, line) :]


def serve() -> None:
    own_folder = os.path.dirname(os.path.realpath(SCRIPT))
    with open(SCRIPT, "rb") as source:
        code = compile(source.read(), SCRIPT, "exec", dont_inherit=True)
    preload(code, own_folder)
    sys.path.insert(0, own_folder)

    requests, replies = os.dup(0), os.dup(1)
    input_file = nameless_file(os.O_RDONLY, 0)
    output_file = nameless_file(os.O_WRONLY, 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # The interpreter's own streams were made for pipes.
    for name, descriptor, mode in (("stdin", 0, "rb"), ("stdout", 1, "wb")):
        old = getattr(sys, name)
        raw = open(descriptor, mode, closefd=False)  # noqa: SIM115
        stream = io.TextIOWrapper(raw, old.encoding, old.errors, newline="\n")
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)

    main = ModuleType("__main__")
    main.__dict__.update(__file__=SCRIPT, __cached__=None, __builtins__=sys.modules["builtins"])
    main.__loader__ = SourceFileLoader("__main__", SCRIPT)
    # This program's own module must outlive its place in the table.
    sys.modules["__fork_server__"] = sys.modules["__main__"]
    sys.modules["__main__"] = main
    files = writable_files()
    if hasattr(gc, "freeze"):
        # The collector then leaves alone, and so does not copy, the pages that a child inherits.
        gc.freeze()

    while True:
        # The child waits for the request itself, so that forking is done before it comes.
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.setpgid(0, 0)
                time_allowed, input_text, *arguments = receive(requests)
                os.ftruncate(input_file, 0)
                os.pwrite(input_file, bytes.fromhex(input_text.decode()), 0)
                os.ftruncate(output_file, 0)
                for descriptor in (0, 1):
                    os.lseek(descriptor, 0, os.SEEK_SET)
                for descriptor in (requests, replies, input_file, output_file):
                    os.close(descriptor)
                sys.argv = [SCRIPT] + [bytes.fromhex(word.decode()).decode() for word in arguments]
                signal.setitimer(signal.ITIMER_REAL, int(time_allowed) / 1e6)
                status = run_script(code, main)
            finally:
                os._exit(status)
        _, status, usage = os.wait4(child, 0)
        try:
            os.killpg(child, signal.SIGKILL)
            return  # It left a process behind, which may have done anything.
        except ProcessLookupError:
            pass
        if writable_files() != files:
            return  # The next input would find its files.
        size = os.fstat(output_file).st_size
        if status != 0 or size > MAX_OUTPUT_BYTES:
            send(replies, b"failed\n")
        else:
            microseconds = (usage.ru_utime + usage.ru_stime) * 1e6
            output = os.pread(output_file, size, 0).hex().encode()
            send(replies, b"ok %d %d %s\n" % (microseconds, usage.ru_maxrss, output))


serve()
