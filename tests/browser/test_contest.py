"""Plays a whole contest in Chromium: `pytest tests/browser`, with `judge` on PATH.

With JUDGE_SCREENSHOTS set to a folder, it also saves the pictures that the manual shows.
"""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
PHONE = {"width": 375, "height": 700}
DESK = {"width": 1200, "height": 720}
HOSTILE_NAME = "<img src=x onerror=alert(1)> & Co"

SUM = "a, b = map(int, input().split())\nprint(a + b)\n"
DIFFERENCE = SUM.replace("+", "-")
SUM_OF_POSITIVES = SUM.replace("a + b", "abs(a) + abs(b)")
LARGEST = "print(max(map(int, input().split())))\n"


def problem_files(title, task, cases):
    files = {
        "problem.toml": f'title = "{title}"\ntime_limit = 2\nmemory_limit = 256\n',
        "statement.md": f"{task}\n\n## Input\n\nOne line with two integers $a$ and $b$, "
        "where $-10^9 \\le a, b \\le 10^9$.\n\n## Output\n\nOne integer.\n",
        "editorial.md": "Read both numbers, and mind their signs.\n",
    }
    for name, (given, answer) in cases.items():
        files[f"tests/{name}.in"] = given + "\n"
        files[f"tests/{name}.out"] = answer + "\n"
    return files


SUM_CASES = {"sample/1": ("2 3", "5"), "secret/1": ("700 77", "777")}
PROBLEMS = {
    "sum": problem_files("Two Piles", "Print $a + b$.", SUM_CASES),
    "tower": problem_files(
        "The Taller Tower", "Print $\\max(a, b)$.", {"sample/1": ("2 3", "3"), "secret/1": ("9 -9", "9")}
    ),
}


@pytest.fixture
def server(tmp_path):
    for problem, files in PROBLEMS.items():
        for name, text in files.items():
            path = tmp_path / "spring" / problem / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    (tmp_path / "spring/contest.toml").write_text('title = "Spring Cup"\nproblems = ["sum", "tower"]\n')
    command = ["judge", "serve", "spring", "--listen", "127.0.0.1:0"]
    environment = {**os.environ, "JUDGE_HOME": str(tmp_path / "home")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                line = process.stdout.readline()
                assert line, printed
                printed += line
            yield dict(re.findall(r"^  (address|join code|organiser) +(\S+)", printed, re.MULTILINE))
        finally:
            process.terminate()


@pytest.fixture
def open_page(server):
    """Opens a browser of its own for one person, and fails the test on any script or fetch that is not ours."""
    complaints = []

    def opened(viewport=DESK, **options):
        page = browser.new_context(viewport=viewport, base_url=server["address"], **options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("console", lambda entry: "Content Security" in entry.text and complaints.append(entry.text))
        page.on("dialog", lambda box: box.accept() if box.type == "confirm" else complaints.append(box.message))
        page.on("request", lambda sent: sent.url.startswith(server["address"]) or complaints.append(sent.url))
        return page

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield opened
    assert not complaints


def picture(page, name):
    # No page may be wider than its screen, even a phone's.
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("JUDGE_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def join(page, code, username, name):
    """By keyboard alone."""
    page.goto("/join")
    page.get_by_label("The contest's code").focus()
    for text, key in [(code.upper(), "Tab"), (username, "Tab"), (name, "Tab"), ("long enough", "Enter")]:
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Spring Cup")).to_be_visible()
    return page


def submit(page, problem, source, verdict):
    page.goto(f"/c/spring/problems/{problem}")
    page.get_by_label("Paste your solution").fill(source)
    page.get_by_label("Language").select_option("python")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#verdict")).to_contain_text(verdict)


def expect_ranking(page, *names):
    expect(page.locator("tbody .team")).to_have_text(list(names))


def test_a_whole_contest(server, open_page, tmp_path):
    organiser = open_page()
    organiser.goto(server["organiser"])
    expect(organiser.locator("#code")).to_have_text(server["join code"])
    ada = join(open_page(), server["join code"], "ada", "Analytical Engines")
    bo = join(open_page(PHONE, color_scheme="dark"), server["join code"], "bo", "Off By One")

    # A printed account, in a browser that runs no script.
    organiser.get_by_role("link", name="Print accounts").click()
    organiser.get_by_label("One on each line").fill("cy, Null Pointers")
    organiser.get_by_role("button", name="Make them").click()
    password = organiser.locator(".password").inner_text()
    picture(organiser, "slips")
    cy = open_page(java_script_enabled=False)
    cy.goto("/c/spring/submissions")
    cy.get_by_label("Username").fill("cy")
    cy.get_by_label("Password").fill(password)
    cy.get_by_role("button", name="Sign in").click()
    expect(cy.get_by_role("heading", name="Your submissions")).to_be_visible()

    # The problems appear at the start, with no reload.
    assert "Two Piles" not in ada.content()
    organiser.goto("/c/spring/manage")
    organiser.get_by_role("button", name="Start now").click()
    ada.get_by_role("link", name="Two Piles").click()
    expect(ada.locator("#clock")).to_contain_text(re.compile(r"1:59:\d\d left"))
    with ada.expect_download() as download:
        ada.get_by_role("link", name="Download the samples").click()
    assert zipfile.ZipFile(download.value.path()).read("tests/sample-1.in") == b"2 3\n"

    # A sample's failure has its diff; a secret case's has only its verdict.
    submit(ada, "sum", DIFFERENCE, "wrong answer")
    expect(ada.locator("#report")).to_contain_text('expected "5", got "-1"')
    picture(ada, "submission")
    submit(bo, "sum", "print(5)\n", "wrong answer")
    expect(bo.locator("#report")).to_contain_text("WA secret 1")
    assert "777" not in bo.locator("#report").inner_text()
    picture(bo, "phone-submission")
    watcher = open_page()
    watcher.goto("/c/spring/scoreboard")
    submit(bo, "sum", SUM_OF_POSITIVES, "accepted")
    expect_ranking(watcher, "Off By One", "Analytical Engines", "Null Pointers")
    (tmp_path / "mine.py").write_text(SUM)
    ada.goto("/c/spring/problems/sum")
    ada.get_by_label("Or choose a file").set_input_files(tmp_path / "mine.py")
    ada.get_by_role("button", name="Submit").click()
    expect(ada.locator("#verdict")).to_contain_text("accepted")

    # A question, whose answer finds its team on whatever page it is.
    ada.goto("/c/spring/clarifications")
    ada.get_by_label("About").select_option("sum")
    ada.get_by_label("Question").fill("Can the numbers be <b>negative</b>?")
    ada.get_by_role("button", name="Ask").click()
    ada.goto("/c/spring/problems/sum")
    ada.get_by_label("Paste your solution").fill(SUM)
    organiser.get_by_role("link", name="Clarifications (1 open)").click()
    expect(organiser.locator("#messages")).to_contain_text("be <b>negative</b>?")
    organiser.get_by_label("Answer").fill("Yes, both can be negative.")
    picture(organiser, "clarifications")
    organiser.get_by_role("button", name="Answer everyone").click()
    expect(ada.locator("#notices")).to_contain_text("Yes, both can be negative.")
    expect(ada.get_by_label("Paste your solution")).to_have_value(SUM)
    picture(ada, "problem")

    # The cases were too weak. The new version changes nothing until it is applied.
    with zipfile.ZipFile(tmp_path / "sum.zip", "w") as package:
        cases = {**SUM_CASES, "secret/2": ("-4 1", "-3")}
        for name, text in problem_files("Two Piles", "Print $a + b$.", cases).items():
            package.writestr(f"sum/{name}", text)
    organiser.goto("/c/spring/manage")
    picture(organiser, "manage")
    organiser.get_by_label("A new version of A").set_input_files(tmp_path / "sum.zip")
    organiser.get_by_role("button", name="Replace").first.click()
    expect(organiser.locator("#rejudge")).to_contain_text("4 of 4 submissions judged. 1 result differs.")
    picture(organiser, "rejudge")
    bo.reload()
    expect(bo.locator("#verdict")).to_contain_text("accepted")
    organiser.get_by_role("button", name="Apply").click()
    expect(bo.locator("#verdict")).to_contain_text("wrong answer")
    expect_ranking(watcher, "Analytical Engines", "Null Pointers", "Off By One")

    # After the freeze, a team knows its own verdicts and nobody else does.
    organiser.goto("/c/spring/manage")
    organiser.get_by_role("button", name="Freeze now").click()
    submit(bo, "sum", SUM, "accepted")
    submit(bo, "tower", LARGEST, "accepted")
    cy.goto("/c/spring/problems/tower")
    cy.get_by_label("Paste your solution").fill("print(3)\n")
    cy.get_by_label("Language").select_option("python")
    cy.get_by_role("button", name="Submit").click()
    expect(watcher.locator("td.pending")).to_have_count(3)
    expect_ranking(watcher, "Analytical Engines", "Null Pointers", "Off By One")
    for path in ["", "/problems/sum", "/submissions", "/clarifications", "/scoreboard"]:
        bo.goto(f"/c/spring{path}")
        picture(bo, "phone" + path.replace("/", "-"))

    # The reveal goes from the bottom up, a key press at a time.
    organiser.get_by_role("button", name="End now").click()
    organiser.get_by_role("link", name="Reveal one by one").click()
    organiser.emulate_media(color_scheme="dark")
    for still_frozen in [2, 1, 0]:
        if still_frozen == 1:
            organiser.wait_for_function("() => document.getAnimations().length === 0")
            picture(organiser, "projector")
        organiser.keyboard.press("Space")
        expect(organiser.locator("td.pending")).to_have_count(still_frozen)
    organiser.get_by_role("button", name="Finish").click()
    expect_ranking(watcher, "Off By One", "Analytical Engines", "Null Pointers")
    expect(watcher.get_by_text("Frozen")).to_have_count(0)

    # Upsolving moves no rank.
    submit(ada, "tower", LARGEST, "accepted")
    expect(watcher.locator("td.upsolved")).to_have_count(1)
    expect_ranking(watcher, "Off By One", "Analytical Engines", "Null Pointers")
    ada.goto("/c/spring/problems/sum")
    ada.get_by_role("link", name="Editorial").click()
    expect(ada.locator("article")).to_contain_text("mind their signs")


def test_users_text_stays_text_and_a_refusal_loses_nothing(server, open_page):
    organiser = open_page(PHONE)
    organiser.goto(server["organiser"])
    organiser.get_by_role("button", name="Start now").click()
    team = join(open_page(PHONE), server["join code"], "eve", HOSTILE_NAME)
    source = 'print("</pre></textarea><script>alert(1)</script>")\n'
    submit(team, "sum", source, "wrong answer")
    for path in ["/c/spring/submissions/1", "/c/spring/submissions", "/c/spring/scoreboard"]:
        organiser.goto(path)
        expect(organiser.locator("main")).to_contain_text(HOSTILE_NAME)
        assert organiser.locator("main img, main script").count() == 0
    for path in ["/", "/accounts", "/queue", "/c/spring/manage"]:
        organiser.goto(path)
        picture(organiser, "phone-staff" + path.replace("/", "-"))

    organiser.get_by_role("button", name="Pause").click()
    team.goto("/c/spring/problems/sum")
    team.get_by_label("Paste your solution").fill(source)
    team.get_by_label("Language").select_option("python")
    team.get_by_role("button", name="Submit").click()
    expect(team.get_by_role("alert")).to_contain_text("paused")
    expect(team.get_by_label("What you wrote")).to_have_value(source)
