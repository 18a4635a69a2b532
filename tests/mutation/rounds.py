"""Takes a sample through its rounds, and logs each verdict so that a later run can resume."""

import tomllib
from functools import cache, partial
from pathlib import Path

import click
import msgspec

from tests.mutation.judging import KILLS, Verdict, judge
from tests.mutation.planning import Plan
from tests.mutation.screening import cleared, groups
from tests.mutation.suite import forked

_LONGEST_TRIAL = 400  # Seconds. A mutant that outlasts them keeps the fate that it had.
_LONGEST_SCREENING = 900


@cache
def unobservable():
    text = Path(__file__).with_name("survivors.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)["unobservable"]


def is_open(verdict):
    is_labelled = verdict.allowance and verdict.mutant in unobservable()
    return verdict.fate not in KILLS and verdict.untried and not is_labelled


class Rounds:
    def __init__(self, mutants, log, jobs):
        self._mutants, self._log, self._jobs = mutants, log, jobs
        log.touch()
        logged = msgspec.json.Decoder(Verdict).decode_lines(log.read_bytes())
        self.verdicts = {it.name: Verdict(it.name, untried=1) for it in mutants}
        self.verdicts |= {it.mutant: it for it in logged}

    def judge_each(self, suite, coverage, allowance):
        trials = {
            mutant.name: partial(judge, suite, mutant, coverage, verdict, more, seed=1)
            for mutant, verdict in self._open()
            if (more := allowance - verdict.allowance) > 0
        }
        for name, verdict in forked(trials, self._jobs, _LONGEST_TRIAL):
            self._keep(verdict or self.verdicts[name])
            click.echo(f"{self.verdicts[name].fate:9} {name}")

    def screen(self, suite, coverage):
        """One that disturbs checks would clear few for others, so it goes with its like."""
        due = [(it, verdict.fate) for it, verdict in self._open() if verdict.cleared is None]
        trials = {
            tuple(group): partial(cleared, suite, group, coverage, self.verdicts, seed=1)
            for alike in ("survived", "warned")
            for group in groups(it for it, fate in due if fate == alike)
        }
        for group, works in forked(trials, self._jobs, _LONGEST_SCREENING):
            click.echo(f"{len(works or ())} works find nothing in {len(group)} mutants together")
            for mutant in group:
                verdict = self.verdicts[mutant.name]
                verdict.cleared = works or []
                verdict.count_untried(Plan(mutant, coverage, verdict), coverage)
                self._keep(verdict)

    def _open(self):
        pairs = ((it, self.verdicts[it.name]) for it in self._mutants)
        return [(mutant, verdict) for mutant, verdict in pairs if is_open(verdict)]

    def _keep(self, verdict):
        self.verdicts[verdict.mutant] = verdict
        with self._log.open("ab") as file:
            file.write(msgspec.json.encode(verdict) + b"\n")
