"""Each check's name says what check50 makes of it. The judge must agree."""

import io
import os
import re

import check50
import check50.c
import check50.py
from check50 import run
from pexpect import EOF

os.environ["SET_ON_IMPORT"] = "yes"
shared = check50.import_checks("../shared")
passes_when_imported = shared.passes_when_imported


@check50.check()
def passes_exists():
    """ask.c exists"""
    check50.exists("ask.c")
    check50.include("fixtures", "fixtures/word.txt")
    return {"handed": ("on", 1)}


@check50.check(passes_exists)
def passes_compiles(state):
    assert state == {"handed": ("on", 1)}
    assert os.path.exists("fixtures/word.txt")
    assert check50.hash("word.txt").startswith("98c1eb4e")
    check50.c.compile("ask.c", exe_name="ask", std="c99", Wall=True)


@check50.check(passes_compiles)
def passes_dialogue():
    run("./ask").stdin("-1").reject().stdin("4").stdout(16).stdout("\n").stdout(EOF).exit(0)


@check50.check(passes_compiles)
def passes_whole_output_without_the_prompt():
    assert run("./ask").stdin("3").stdout() == "9\n"
    assert run("./ask").stdin("3", prompt=False).stdout() == "N: 9\n"


@check50.check(passes_compiles)
def fails_reject_of_a_good_input():
    run("./ask").stdin("4").reject()


@check50.check(passes_compiles)
def fails_part_of_a_number():
    run("./ask").stdin("4").stdout(6)


@check50.check(passes_compiles)
def fails_exit_while_reading():
    run("./ask").exit(timeout=0.3)


@check50.check(passes_compiles)
def passes_end_of_input():
    assert run("./ask").stdin(EOF).exit() == 3


@check50.check(passes_compiles)
def passes_two_programs_at_once():
    first, second = run("./ask"), run("./ask")
    second.stdin("2").stdout("4")
    first.stdin("5").stdout("25")
    run("./ask").kill()


@check50.check()
def passes_patterns_as_python_reads_them():
    run(r"printf 'a\nb12'").stdout("a\nb").stdout(r"^(?<!\d)12$")
    run(r"printf 'a\nb'").stdout("a..b")
    run("echo a.b").stdout(io.StringIO("a.b")).exit(0)
    run("echo -1.5").stdout(check50.regex.decimal(-1.5))


@check50.check()
def fails_literal_text():
    run("echo axb").stdout("a.b", regex=False)


@check50.check()
def fails_output_before_the_end():
    run("echo more").stdout(EOF)


@check50.check()
def fails_no_prompt():
    run("read line").stdin("a", timeout=0.3)


@check50.check()
def fails_segmentation_fault():
    run("kill -SEGV $$").exit()


@check50.check()
def fails_bytes_that_are_no_text():
    run(r"printf '\377'").stdout()


@check50.check()
def passes_endless_output_as_a_rejection():
    run("yes").reject(timeout=0.2)


@check50.check()
def passes_environment_and_folder():
    os.mkdir("inner")
    os.chdir("inner")
    run("echo $SET_ON_IMPORT $OWN > made", env={"OWN": "too"}).exit(0)
    with open("made") as made:
        assert made.read() == "yes too\n"


@check50.check()
def passes_in_a_folder_of_its_own():
    assert not os.path.exists("inner") and not os.path.exists("word.txt")


@check50.check()
def passes_students_python():
    check50.include("fixtures/word.txt")
    check50.py.compile("double.py")
    check50.py.append_code("double.py", "triple.py")
    assert check50.py.import_("double.py").times(2) == 6


@check50.check()
def fails_syntax_error():
    check50.py.compile("broken.py")


@check50.check()
def fails_import():
    check50.py.import_("broken.py")


@check50.check()
def fails_missing():
    raise check50.Missing("a", "b", help="a hint")


@check50.check()
def passes_after_catching_a_failure():
    try:
        run("echo 1").stdout("2")
    except check50.Mismatch as mismatch:
        assert mismatch.payload["actual"] == "1\n"
    check50.data(found=re.sub("a", "b", "a"))


@check50.check()
@check50.hidden("a public reason")
def fails_hidden():
    run("echo secret").stdout("other")


@check50.check(timeout=1)
def fails_timeout():
    while True:
        pass


@check50.check(fails_missing)
def skipped_after_a_failure():
    """never runs"""


@check50.check()
def skipped_for_its_own_exception():
    raise KeyError("a mistake in the check")
