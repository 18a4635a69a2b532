"""Baselines, `diff`, `--wait`, and the files that CI publishes."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from conformance.errors import CannotJudge
from conformance.report.baseline import load_baseline
from conformance.report.model import Known
from tests.commands import clawmem
from tests.scripted import Answer, relay

HOSTILE = "``` ```` <script>alert(1)</script> <img src=x> [link](http://x)"
SELECTION = [
    word for id in ("REPOS-001", "ISSUES-001", "COMMENTS-001") for word in ("--requirement", id)
]


def without_issues(asked):
    return asked.path.endswith("/issues") and Answer(500, HOSTILE.encode())


def test_a_baseline_is_written_then_excuses_then_goes_stale(tmp_path, clawmem_server):
    file = tmp_path / "known.toml"
    file.write_text('# Ours.\n[known_failures]\nLABELS-001 = "Later"\nrepos-001 = "Fixed since"\n')

    def run(url, *options):
        return clawmem(tmp_path, "run", "--target", url, *SELECTION, *options)

    with relay(clawmem_server.url, without_issues) as broken:
        assert run(broken.url, "--write-baseline", file).status == 1
        assert "# Ours." in file.read_text()
        written = load_baseline(file)
        assert list(written) == ["LABELS-001", "ISSUES-001", "COMMENTS-001"]
        assert written["LABELS-001"] == Known("Later")
        assert written["COMMENTS-001"] == Known(blocked_by=("ISSUES-001",))

        excused = run(broken.url, "--baseline", file, "--fail-fast")
        assert excused.status == 0
        assert list(excused.outcomes.values()) == ["passed", "known-failure", "known-failure"]
        assert "(partial): 1 of 3 MUSTs" in (tmp_path / "clawmem-report/badge.svg").read_text()

    stale = run(clawmem_server.url, "--baseline", file)
    assert stale.status == 1
    assert "remove from the baseline what passes now: ISSUES-001, COMMENTS-001" in stale.out
    assert ElementTree.parse(tmp_path / "clawmem-report/junit.xml").getroot().get("failures") == "2"


def test_writing_a_baseline_never_overwrites_another_file(tmp_path):
    (tmp_path / "settings.toml").write_text("target = 'http://x'")
    run = clawmem(tmp_path, "run", *SELECTION, "--write-baseline", "settings.toml")
    assert (run.status, (tmp_path / "settings.toml").read_text()) == (2, "target = 'http://x'")


def test_a_baseline_as_people_save_it_reads_the_same(tmp_path):
    (tmp_path / "b.toml").write_bytes(b'\xef\xbb\xbf[known_failures]\r\nissues-001 = " Later "\r\n')
    assert load_baseline(tmp_path / "b.toml") == {"ISSUES-001": Known("Later")}


def test_a_blocked_entry_of_the_first_release_is_still_one(tmp_path):
    (tmp_path / "b.toml").write_text(
        'format = 1\n[known_failures]\nCOMMENTS-001 = "fix ISSUES-001 first"'
    )
    assert load_baseline(tmp_path / "b.toml") == {"COMMENTS-001": Known(None, ("ISSUES-001",))}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[known_failures]\nISUES-001 = "x"', "'ISUES-001'; did you mean ISSUES-001?"),
        ('[known-failures]\nISSUES-001 = "x"', "did you mean known_failures?"),
        ('[known_failures]\nISSUES-001 = " "', "ISSUES-001 needs a reason"),
        ("[known_failures]\nISSUES-001 = true", "ISSUES-001 needs a reason"),
        ('[blocked]\nISSUES-001 = "x"', "needs a list of causes"),
        ('[blocked]\nISSUES-001 = ["REPO-001"]', "did you mean REPOS-001?"),
        ("format = 2", "format 2"),
    ],
)
def test_a_mistake_in_a_baseline_is_named(tmp_path, text, message):
    (tmp_path / "b.toml").write_text(text)
    with pytest.raises(CannotJudge) as raised:
        load_baseline(tmp_path / "b.toml")
    assert message in str(raised.value)


def test_the_backends_text_stays_text_in_the_summary_and_the_page(tmp_path, clawmem_server):
    with relay(clawmem_server.url, without_issues) as broken:
        clawmem(tmp_path, "run", "--target", broken.url, *SELECTION)
    folder = tmp_path / "clawmem-report"

    summary = MarkdownIt("commonmark").enable("table").render((folder / "summary.md").read_text())
    for page in (summary, (folder / "report.html").read_text()):
        assert "&lt;script&gt;alert(1)" in page
        assert not [tag for tag in ("<script>alert", "<img", 'href="http://x') if tag in page]
    assert "<td>issues</td>" in summary
    assert "failing" in ElementTree.parse(folder / "badge.svg").getroot().get("aria-label")


def test_wait_outlasts_a_server_that_is_starting(tmp_path, clawmem_server, closed_port):
    starting = [Answer(503)] * 4
    with relay(clawmem_server.url, lambda _: starting and starting.pop()) as target:
        options = ["run", "--target", target.url, "--requirement", "REPOS-001"]
        assert "it answers 503" in clawmem(tmp_path, *options).err
        assert clawmem(tmp_path, *options, "--wait", 60).status == 0
    gave_up = clawmem(tmp_path, "run", "--target", closed_port, "--wait", 1)
    assert (gave_up.status, "within 1 s" in gave_up.err) == (2, True)


def report(folder, name, level="MUST", **outcomes):
    entries = [{"id": id, "level": level, "outcome": outcome} for id, outcome in outcomes.items()]
    (folder / name).write_text(json.dumps({"format": 1, "verdict": name, "requirements": entries}))
    return name


def test_diff_sorts_changes_by_what_they_mean(tmp_path):
    old = report(
        tmp_path, "old", A="passed", B="failed", C="passed", D="blocked", E="passed", G="passed"
    )
    new = report(
        tmp_path, "new", A="failed", B="passed", C="passed", D="passed", F="passed", G="unsupported"
    )
    run = clawmem(tmp_path, "diff", old, new)
    assert run.status == 1
    assert [line.strip() for line in run.out.splitlines() if line] == [
        "Regressions (2)",
        "A (MUST) passed -> failed:",
        "G (MUST) passed -> unsupported:",
        "Fixes (1)",
        "B (MUST) failed -> passed:",
        "Other changes (1)",
        "D (MUST) blocked -> passed:",
        "Added (1)",
        "F (MUST) passed:",
        "Removed (1)",
        "E (MUST) passed:",
        "Verdict: old -> new",
    ]


def test_diff_passes_without_a_regressed_must_and_refuses_what_is_no_report(tmp_path):
    old = report(tmp_path, "old", "SHOULD", A="passed")
    assert clawmem(tmp_path, "diff", old, report(tmp_path, "new", "SHOULD", A="failed")).status == 0
    for content, cause in [
        ("<x>", "not a report"),
        ('{"format": 9}', "format 9"),
        ('{"format": 1}', "verdict"),
    ]:
        (tmp_path / "bad").write_text(content)
        run = clawmem(tmp_path, "diff", old, "bad")
        assert (run.status, cause in run.err) == (2, True), run.err
