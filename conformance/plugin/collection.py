"""Collects the selected checks by import, so that neither the folder nor its settings matter."""

from collections.abc import Generator, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import walk_packages
from types import ModuleType

import pytest

from conformance.plugin.fixtures import FIXTURES
from conformance.spec.selection import Selection

# The plugin imports `scenarios` under this name, since users' projects have such packages too.
_SCENARIOS = "_clawmem_scenarios"
_LAWS = "clawmem/laws/"


class CheckModule(pytest.Module):
    import_name: str

    def _getobj(self) -> ModuleType:
        module = import_module(self.import_name)
        vars(module).update(FIXTURES)
        return module

    def funcnamefilter(self, name: str) -> bool:
        return name.startswith("test_")

    def istestclass(self, obj: object, name: str) -> bool:
        return False


def requirements_of(item: pytest.Item) -> list[str]:
    """Empty for a test that is not ours."""
    if item.getparent(CheckModule) is None:
        return []
    return [id for mark in item.iter_markers("requirement") for id in mark.args]


class Collector:
    def __init__(self, selection: Selection, *, fail_fast: bool = False) -> None:
        self._fails_fast = fail_fast
        self._requirements = selection.requirements()
        self._wanted = {requirement.id for requirement in self._requirements}
        self._is_deep = selection.depth == "deep"
        # At the smoke depth, `thorough` checks run only for what is named by id, or has no other.
        named = {id.strip().upper() for id in selection.ids}
        self._thorough = named if selection.depth == "smoke" else self._wanted

    def pytest_configure(self, config: pytest.Config) -> None:
        for mark in ("first", "last", "thorough", "deep", "has_example", "cases"):
            config.addinivalue_line("markers", f"clawmem_{mark}: when one of ClawMem's checks runs")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        if session.config.args_source is not pytest.Config.ArgsSource.ARGS:
            session.config.args = []  # The project's own tests run only if they are named.

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            for area in dict.fromkeys(["laws", *(it.area for it in self._requirements)]):
                report.result.extend(_modules(collector, area))
        return report

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """The laws have a thousand cases, so only those of selected requirements are built."""
        for mark in metafunc.definition.iter_markers("clawmem_cases"):
            name, cases = mark.args
            due = [(it, id) for it, id in cases if id in self._wanted]
            due = due or cases[:1]  # None would skip.
            params = [
                pytest.param(it, id, marks=pytest.mark.requirement(id), id=f"{it.name}: {id}")
                for it, id in due
            ]
            metafunc.parametrize((name, "requirement"), params)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        wanted = self._wanted
        quick = (it for it in items if not it.get_closest_marker("clawmem_thorough"))
        with_example = {id for item in quick for id in requirements_of(item)}
        thorough = wanted & self._thorough | wanted - with_example

        def is_due(item: pytest.Item) -> bool:
            if item.get_closest_marker("clawmem_deep") and not self._is_deep:
                return False
            due = thorough if item.get_closest_marker("clawmem_thorough") else wanted
            return not (ids := requirements_of(item)) or not due.isdisjoint(ids)

        def turn(item: pytest.Item) -> int:
            last, first = (item.get_closest_marker(f"clawmem_{it}") for it in ("last", "first"))
            if last or first:
                return 2 if last else -1
            # The long plays come first to keep all jobs busy, unless the run is to fail fast.
            return self._fails_fast and item.nodeid.startswith(_LAWS)

        items[:] = sorted(filter(is_due, items), key=turn)
        for item in items:
            for id in requirements_of(item):
                item.extra_keyword_matches.add(id)
                if id in with_example and item.get_closest_marker("clawmem_thorough"):
                    item.add_marker("clawmem_has_example")


def _modules(session: pytest.Session, area: str) -> Iterator[CheckModule]:
    package = _SCENARIOS if area == "scenarios" else f"conformance.checks.{area}"
    if find_spec(package) is None:
        return
    for found in walk_packages(import_module(package).__path__, f"{package}."):
        spec = find_spec(found.name)
        if spec and spec.origin and not found.ispkg:
            below = found.name.removeprefix(f"{package}.").replace(".", "/")
            module = CheckModule.from_parent(
                session, path=Path(spec.origin), nodeid=f"clawmem/{area}/{below}.py"
            )
            module.import_name = found.name
            module.add_marker(pytest.mark.filterwarnings("ignore"))  # A project may say "error".
            yield module
