"""Every operation is declared in the model and put to use, or is excused here."""

from collections import defaultdict
from importlib.resources import files
from itertools import chain

from graphql import build_schema

from conformance.model.access.trials import TRIALS
from conformance.model.command import Command, Pause
from conformance.model.queries import sharing, wiki
from conformance.model.queries.read_state import GET_MARK
from conformance.model.sweep import CHAPTERS
from conformance.spec.catalogue import catalogue
from conformance.spec.operations import operations

EXCUSED = {
    "About accounts and tokens, which outlive a scene. Example checks judge them": [
        *("agents/register", "orgs/create", "users/update-authenticated"),
        *(f"bindings/{it}" for it in ("confirm", "invite", "list", "remove", "reset-token")),
        *(f"oauth/{it}" for it in ("approve", "begin", "poll", "reject")),
        *(f"tokens/{it}" for it in ("create", "list", "revoke")),
    ],
    "No function of the state": [
        *("meta/get", "meta/openapi", "meta/root", "rate-limit/get", "plugins/report-event"),
        "orgs/list-for-user",  # Servers differ on which memberships are public.
    ],
    "What they set expires by itself": [id for id in operations() if id.startswith("presence/")],
}
# Parameters that the model does not vary, of reads that have several.
NOT_VARIED = {
    "repos/list-collaborators": {"affiliation", "permission"},  # REPOS-044 has each, and both.
    "search/issues-and-pull-requests": {"debug"},  # It adds fields, and a door asks for them.
    "search/repos": {"q", "sort", "order"},  # Qualifiers have SEARCH-038. No sort is sure to hold.
    "wiki/get-catalog": {"include"},  # It selects parts of the reply, and no things.
    "wiki/search": {"q", "limit", "offset"},  # They cut a ranking. WIKI-062 judges that.
}
STEPS = [step for it in CHAPTERS for step in it.steps if not isinstance(step, Pause)]
FURNISHING = [command for it in CHAPTERS for command in chain(it.furnishing, *it.meanwhile)]
# These are asked by every look at their kind.
QUERIES = [
    *(query for it in CHAPTERS for query in (*it.doors, *it.varied)),
    *(GET_MARK, wiki.HISTORY, sharing.LIST_GRANTS, sharing.LIST_INVITATIONS),
    *(sharing.GET_MEMBER, sharing.GET_SEAT, sharing.LIST_ORG_INVITATIONS),
]
TRIED = [act for trial in TRIALS for family in trial.families for act in family.acts]


def test_every_operation_is_declared_or_excused():
    declared = {it.route for it in (*FURNISHING, *STEPS, *QUERIES)} - {"git", "graphql"}
    excused = [id for ids in EXCUSED.values() for id in ids]
    assert sorted([*declared, *excused]) == sorted(operations())


def test_every_parameter_of_a_read_is_varied_or_excused():
    varied = defaultdict(set)
    for query in (query for it in CHAPTERS for query in it.varied):
        choices = (choice for parameter in query.parameters for choice in parameter)
        varied[query.operation].update(name for choice in choices for name in choice.params)

    reads = (operations()[it.route] for it in QUERIES if it.route != "graphql")
    unvaried = {
        it.id: left
        for it in reads
        if len(names := {each["name"] for each in it.query} - {"page", "per_page"}) > 1
        if (left := names - varied[it.id])
    }
    assert unvaried == NOT_VARIED


def test_every_mutation_is_declared_or_excused():
    text = "".join(
        it.read_text() for it in files("reference_server.protocols.graphql").rglob("*.graphql")
    )
    declared = {step.mutation for step in STEPS if step.over_graphql}
    # Its input has nothing in common with REST's body. GRAPHQL-030 judges it.
    assert build_schema(text).mutation_type.fields.keys() - declared == {"createRepository"}


def test_every_write_that_needs_a_level_is_in_a_trial():
    tried = {act.route for act in TRIED if isinstance(act, Command)}
    left = {step.route for step in STEPS} - tried
    assert left == {"repos/create-for-authenticated-user", "pulls/submit-review"}


def test_the_model_names_only_requirements_of_the_catalogue():
    named = set().union(*(it.requirements for it in (*CHAPTERS, *TRIALS)))
    assert sorted(named - catalogue().keys()) == []
