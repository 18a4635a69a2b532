"""Recall from whole questions and from paraphrases: both are optional capabilities."""

import pytest

from conformance.checks.search.results import expect_absent, expect_first
from conformance.client.agent import Agent
from conformance.client.recall import hits, recall_query, scoped, store
from conformance.errors import Violation
from conformance.model.ranking import mean_reciprocal_rank, recall_at
from conformance.model.runtimes import CONVERSATION
from conformance.probes.recall.labelled import Case, labelled_set
from conformance.probes.recall.trial import DEPTH, Trial
from conformance.world.world import World


@pytest.mark.requirement("SEARCH-033")
def test_a_whole_question_recalls(world: World, alice: Agent) -> None:
    _expect_recalled(
        world,
        alice,
        {
            "The invoice exporter writes Parquet files": "Remind me, which format does our "
            "invoice exporter produce these days?",
            "Kubernetes upgrades need two approvals": "Before lunch I'd like to start the "
            'Kubernetes upgrades (the "big" ones).\nWho has to agree?',
            "The office plants are watered by Greta": "who looks after office plants when "
            "everybody is away",
        },
    )


@pytest.mark.requirement("SEARCH-033")
def test_partial_matches_obey_the_qualifiers(world: World, alice: Agent) -> None:
    _expect_filtered(
        world,
        alice,
        "The invoice exporter writes Parquet",
        "Which format has the invoice exporter?",
    )


@pytest.mark.requirement("SEARCH-034")
@pytest.mark.parametrize(
    "questions",
    [
        {
            "生产数据库每天凌晨三点备份": "请问我们的数据库一般什么时候备份呢？",
            "前端项目统一使用两个空格缩进": "我忘了前端代码应该怎么缩进",
            "客户会议改到星期四下午": "下次和客户开会议是哪一天？",
        },
        {
            "データベースは毎晩バックアップする": "バックアップはいつでしたっけ？",
            "請求書は月末までに経理へ送る": "請求書をどこに出せばいいか教えて",
            "顧客との会議は木曜日に変更された": "次の顧客会議は何曜日ですか？",
        },
    ],
    ids=["chinese", "japanese"],
)
def test_an_unspaced_question_recalls(
    world: World, alice: Agent, questions: dict[str, str]
) -> None:
    _expect_recalled(world, alice, questions)


@pytest.mark.requirement("SEARCH-035")
def test_questions_rank_their_answers_high(world: World, alice: Agent) -> None:
    _expect_quality(world, alice, labelled_set().questions, least_recall=0.6, least_mrr=0.4)


@pytest.mark.requirement("SEARCH-036")
def test_a_paraphrase_recalls_within_the_qualifiers(world: World, alice: Agent) -> None:
    _expect_filtered(
        world, alice, "Her automobile broke down near Lyon", "car trouble while visiting France"
    )


@pytest.mark.requirement("SEARCH-037")
def test_paraphrases_rank_their_answers_high(world: World, alice: Agent) -> None:
    _expect_quality(world, alice, labelled_set().paraphrases, least_recall=0.3, least_mrr=0.2)


def _expect_recalled(world: World, agent: Agent, questions: dict[str, str]) -> None:
    """Each memory leads for its own question, which no fixed order can bring about."""
    repo = world.shared("questions", agent.create_repo)
    answers = {question: store(agent, repo, detail) for detail, question in questions.items()}

    def each_leads() -> None:
        for question, memory in answers.items():
            expect_first(hits(agent, recall_query(repo, question), per_page=3), memory)

    world.eventually(each_leads)


def _expect_filtered(world: World, agent: Agent, detail: str, prompt: str) -> None:
    repo, other = agent.create_repo(), agent.create_repo()
    store(agent, repo, "Use tabs in Makefiles")
    foreign, stale = store(agent, other, f"{detail} too"), store(agent, repo, detail)
    conversation = store(agent, repo, detail, label=CONVERSATION)
    memory = store(agent, repo, detail)
    store(agent, repo, "Green tea, no sugar")
    # Unfiltered, the prompt reaches every decoy.
    world.eventually(lambda: expect_first(hits(agent, scoped(other, prompt)), foreign))
    world.eventually(
        lambda: expect_first(hits(agent, scoped(repo, prompt)), stale, conversation, memory)
    )

    agent.forget(stale)

    def filtered() -> None:
        found = hits(agent, recall_query(repo, prompt))
        expect_first(found, memory)
        expect_absent(found, foreign, stale, conversation)

    world.eventually(filtered)


def _expect_quality(
    world: World, agent: Agent, cases: list[Case], *, least_recall: float, least_mrr: float
) -> None:
    """Chance gives a recall@5 of 0.08 and an MRR of 0.05."""
    trial = Trial.prepare(world, agent, labelled_set().memories)

    def measure() -> float:
        ranks = trial.ranks(cases)
        mrr = mean_reciprocal_rank(ranks)
        world.measurements.update(
            {f"recall@{k}": round(recall_at(k, ranks), 3) for k in (1, 5, DEPTH)},
            MRR=round(mrr, 3),
            queries=len(ranks),
        )
        for name, score, floor in (
            ("recall@5", recall_at(5, ranks), least_recall),
            ("MRR", mrr, least_mrr),
        ):
            if score < floor:
                raise Violation(f"{name} to be at least {floor}", f"{score:.2f}")
        return mrr

    # A half-built index may clear the floor already, so a deep run goes on while it rises.
    score = world.eventually(measure)
    while world.run.selection.depth == "deep" and (later := world.eventually(measure)) > score:
        score = later
