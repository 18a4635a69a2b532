"""`deleteIssue` is the way out for a pasted secret."""

from tests.server.agents import Agent, unique
from tests.server.git.program import Git
from tests.server.graphql.asking import mutate


def tables_holding(store, word):
    """The search indexes are read through their lists of terms, and not as their raw blocks."""
    with store.reading() as tx:
        tables = tx.db.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '*_text_[di]*'"
        ).fetchall()
        return {
            name for (name,) in tables if word in str([*tx.db.execute(f"SELECT * FROM {name}")])
        }


def test_no_table_keeps_a_word_of_it(alice, store):
    secret = unique("key").replace("-", "7") + "7"  # The index would stem a final "e".
    alice.remember("Kept", labels=["topic"])
    leak = alice.remember(secret, f"{secret} belongs to #1", labels=["topic"])
    alice.post(f"{alice.path}/issues/2/comments", body=secret)
    alice.patch(f"{alice.path}/issues/2", title=f"Still {secret}")
    assert tables_holding(store, secret) >= {"issues", "events", "revisions", "comment_text_terms"}

    mutate(alice, "deleteIssue", issueId=leak["node_id"])

    assert tables_holding(store, secret) == set()
    assert alice.status("GET", f"{alice.path}/issues/2") == 404
    assert alice.get("/search/issues", q=f"{secret} repo:{alice.repo}")["total_count"] == 0
    assert [it["event"] for it in alice.get(f"{alice.path}/issues/1/timeline")] == ["labeled"]
    assert alice.get(alice.path)["open_issues_count"] == 1
    assert alice.remember()["number"] == 3


def test_the_history_is_rewritten_without_it(server, tmp_path):
    alice, git = Agent(server.client), Git(tmp_path)
    url = f"{server.url}/{alice.repo}.issues.git".replace("://", f"://x:{alice.token}@")
    leak = alice.remember("Oops", "hunter2")
    alice.remember("Kept", "harmless")
    before = git.clone(url, "before")
    assert "hunter2" in before("log", "--patch")

    mutate(alice, "deleteIssue", issueId=leak["node_id"])

    after = git.clone(url, "after")
    history = after("log", "--all", "--patch")
    assert "harmless" in history
    assert "hunter2" not in history
    after.refused("fetch", "origin", before("rev-parse", "HEAD"))
