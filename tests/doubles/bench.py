"""Puts the suite to a double, many times over, without paying to start either again."""

import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import httpx

from conformance.client.target import Patience
from conformance.runner import execute
from conformance.settings import Settings
from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from conformance.world.session import Session
from tests.doubles.server import CONTROL

ROOT = Path(__file__).parents[2]
# The reference server never lags, so waiting for it to catch up with a fault is time lost.
IMPATIENT = Patience(lag=0.2)


@dataclass
class Bench:
    url: str
    suite: ProcessPoolExecutor
    control: httpx.Client

    def become(self, module, table, key):
        """Apply the list of rules `table[key]` of `module`."""
        self.control.post(self.url + CONTROL, json=[module, table, key]).raise_for_status()

    def crashes(self):
        return self.control.get(self.url + CONTROL).json()["crashes"]

    def felt(self):
        return set(self.control.get(self.url + CONTROL).json()["felt"])

    def human_token(self):
        return self.control.get(self.url + CONTROL).json()["human"]

    def judge(self, selection, *, seed=1, fail_fast=False, jobs=1, baseline=None, **settings):
        given = Settings(**{"target": self.url, "patience": IMPATIENT, **settings})
        session = Session(given, selection, seed=seed, keep=True, fail_fast=fail_fast)
        session.baseline = baseline or {}
        return self.suite.submit(_judge, session, jobs).result()

    def judge_only(self, *ids, **options):
        return self.judge(Selection(ids=ids), **options)

    def result(self, requirement):
        # Only where it is needed: a fault in GET /user would stop a run that was given a token.
        binds = catalogue()[requirement].capability == "agent-binding"
        given = {"human_token": self.human_token()} if binds else {}
        return self.judge(Selection(ids=(requirement,)), fail_fast=True, **given).requirements[0]


def _judge(session, jobs):
    return execute(session, jobs, on_result=lambda _: None)


@contextmanager
def bench():
    command = [sys.executable, "-m", "tests.doubles.server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(command, cwd=ROOT, **pipes) as server,  # It stops when stdin closes.
        ProcessPoolExecutor(1, mp_context=get_context("spawn")) as suite,
        httpx.Client(trust_env=False, headers={"Connection": "close"}, timeout=60) as control,
    ):
        yield Bench(re.search(r"http://\S+", server.stdout.readline())[0], suite, control)


def outcomes(report):
    return {result.id: result.outcome for result in report.requirements}


def complaints(report):
    """What went wrong first in each requirement that neither passed nor is unsupported."""
    return {
        result.id: (result.outcome, [finding.summary for finding in result.findings[:1]])
        for result in report.requirements
        if result.outcome not in ("passed", "unsupported")
    }
