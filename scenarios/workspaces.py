"""Two agents share a gitmem workspace, which is plain files, through the backend's Git."""

import asyncio
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import pytest

from conformance.client.expect import expect
from conformance.client.git import Clone, Git
from conformance.client.sharing import share
from conformance.errors import Unsupported
from conformance.model.levels import Level
from conformance.world.world import World

from .story import Story

RESOLUTIONS = ("low", "medium", "high")


class NoModel:
    """Stands where gitmem would call a hosted model: a merge keeps the branch's own words."""

    async def synthesize_for_merge(
        self, source_commits: str, target_commits: str, roadmap: str
    ) -> dict[str, str]:
        return {
            "summary": source_commits,
            "progress": target_commits,
            "current_state": "merged",
            "roadmap_update": f"{roadmap}\n{source_commits}\n",
        }


def workspace_in(clone: Clone) -> Any:
    if find_spec("gitmem") is None:
        raise Unsupported("the package gitmem is not installed")
    workspace = import_module("gitmem").GitMem(root=clone.folder)
    workspace.llm = NoModel()
    return workspace


def checkpoint(workspace: Any, clone: Clone, trace: str, summary: str) -> None:
    workspace.log(trace)
    asyncio.run(workspace.commit(history=trace, message=summary))
    clone.commit({}, summary)
    clone.try_push().expect_ok()


def context(workspace: Any) -> list[str]:
    return [workspace.context(resolution=resolution).content for resolution in RESOLUTIONS]


@pytest.mark.requirement("SCENARIOS-040")
def test_two_agents_share_a_gitmem_workspace(world: World) -> None:
    story = Story(world)
    planner, explorer = story.owner("planner"), story.guest("explorer")
    repo, (trace, plan, finding) = planner.create_repo(), (story.sentence() for _ in range(3))
    share(repo, by=planner, to=explorer, level=Level.WRITE)

    with story.step("The planner starts a workspace and records its plan"):
        home = Git(world, planner).seed(repo, {"README.md": story.sentence()})
        planning = workspace_in(home)
        planning.init()
        checkpoint(planning, home, trace, plan)

    with story.step("The explorer picks it up, and tries an idea on a branch of its own"):
        away = Git(world, explorer).try_clone(repo).expect_ok()
        exploring = workspace_in(away)
        expect("the explorer's context", context(exploring)).equals(context(planning))
        exploring.branch("idea", story.sentence())
        checkpoint(exploring, away, story.sentence(), finding)

    with story.step("The planner merges the idea"):
        home.try_pull().expect_ok()
        planning.checkout("main")
        asyncio.run(planning.merge(source="idea"))
        home.commit({}, "Merge the idea")
        home.try_push().expect_ok()

    with story.step("A fresh clone has the same context at every resolution"):
        fresh = workspace_in(Git(world, explorer).try_clone(repo).expect_ok())
        roadmap, commits, traces = context(fresh)
        expect("the fresh context", [roadmap, commits, traces]).equals(context(planning))
        expect("the roadmap", roadmap).contains(finding)
        expect("the commits", commits).contains(plan, finding)
        expect("the traces", traces).contains(trace)
        expect("the idea", fresh.workspace.read_metadata("idea").status).equals("merged")
