"""Moving one page, or all the pages below a prefix."""

from dataclasses import replace

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.doc import Doc, as_doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.client.reply import Reply
from conformance.client.wiki import Page, Wiki
from conformance.errors import holding_to, setting_up


def _move(wiki: Wiki, page: Page, to: str) -> Reply:
    return wiki.http.post(wiki.url(page.slug, "/move"), json={"new_slug": to, "if_match": page.sha})


def _move_prefix(wiki: Wiki, source: str, to: str, *pages: Page) -> Reply:
    shas = {page.slug: page.sha for page in pages}
    return wiki.http.post(f"{wiki.base}/move", json={"from": source, "to": to, "if_match": shas})


def _write_ops(wiki: Wiki) -> list[Page]:
    return [
        wiki.write(f"ops/{name}", f"About {name}") for name in ("alerts", "db/backup", "deploy")
    ]


@pytest.mark.requirement("WIKI-043", "WIKI-901")
def test_a_move_rewrites_links(wiki: Wiki) -> None:
    links = "[[{0}]] [a]({0}) [b](./{0}.md#steps) [c](/{0}?plain=1)\r\n\r\n[d]: {0}\r\n"
    page = wiki.write("deploy", "Not on Fridays")
    wiki.write("home", links.format("deploy"))
    wiki.write("rota", "No link")

    moved = _move(wiki, page, "ops/release").doc()

    body = wiki.read("home").body
    with holding_to("WIKI-901"):  # Each link may be left or rewritten, and nothing else.
        expect("the linking page", body.replace("ops/release", "deploy")).equals(
            links.format("deploy")
        )
    expect("the linking page", body).equals(links.format("ops/release"))
    expect_offered("WIKI-901", moved.doc("moved"), {"slug": "ops/release"})
    edited = pluck(moved.docs("rewrites"), "slug")
    with holding_to("WIKI-901"):
        expect("the pages edited", edited).lacks("rota")
    expect("the pages edited", edited).equals(["home"])
    expect("the backlinks", wiki.backlinks("ops/release")).equals(["home"])


def _expect_kept_by_a_move(wiki: Wiki, text: str) -> None:
    page = wiki.write("deploy", "Not on Fridays")
    wiki.write("home", f"[[deploy]]\n\n{text}")  # The true link makes the server edit this page.

    wiki.move(page, "release")

    expect("the text after the link", wiki.read("home").body.partition("\n\n")[2]).equals(text)


@pytest.mark.requirement("WIKI-044")
def test_a_move_leaves_other_text_alone(wiki: Wiki) -> None:
    _expect_kept_by_a_move(
        wiki,
        "We deploy 🐞 (deploy) daily.  \r\n"
        "[[deploy-old]] [[ops/deploy]] [deploy](redeploy) [site](https://example.com/deploy)\n\n",
    )


@pytest.mark.requirement("WIKI-045")
def test_a_move_leaves_code_and_images_alone(wiki: Wiki) -> None:
    _expect_kept_by_a_move(
        wiki, "![chart](deploy) `[[deploy]]`\n\n```\n[a](deploy)\n```\n\n<pre>[[deploy]]</pre>\n"
    )


@pytest.mark.requirement("WIKI-047")
def test_history_follows_a_move(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Not on Fridays", sha=wiki.write("deploy", "Any day").sha)
    before = wiki.revisions("deploy")

    wiki.move(page, "release")

    expect("the revisions before the move's own", wiki.revisions("release")[1:]).equals(before)


@pytest.mark.requirement("WIKI-049")
def test_a_prefix_move_is_all_or_nothing(wiki: Wiki) -> None:
    *others, old = _write_ops(wiki)
    current = wiki.write(old.slug, "Written meanwhile", sha=old.sha)
    taken = wiki.write("sre/deploy", "In the way")

    _move_prefix(wiki, "ops", "free", *others, old).expect_refusal()
    _move_prefix(wiki, "ops", "sre", *others, current).expect_refusal()

    expect("the wiki", wiki.bodies()).equals({it.slug: it.body for it in (*others, current, taken)})
    with setting_up("WIKI-048"):
        _move_prefix(wiki, "ops", "free", *others, current).expect_ok()


@pytest.mark.requirement("WIKI-050", "WIKI-904")
def test_a_prefix_move_rewrites_links(wiki: Wiki) -> None:
    pages = [wiki.write("ops/alerts", "See [[ops/deploy]]"), wiki.write("ops/deploy", "Text")]
    wiki.write("home", "[Alerts](ops/alerts) and [[ops-old/alerts]]")

    moved = _move_prefix(wiki, "ops", "sre", *pages).doc().docs("moved")

    told = [(move["from"], move["to"]) for move in moved]
    with holding_to("WIKI-904"):
        expect("the moves", told).holds_exactly(
            [("ops/alerts", "sre/alerts"), ("ops/deploy", "sre/deploy")]
        )
    expect("a moved page", wiki.read("sre/alerts").body).equals("See [[sre/deploy]]")
    expect("another", wiki.read("home").body).equals("[Alerts](sre/alerts) and [[ops-old/alerts]]")


@pytest.mark.requirement("WIKI-051", "WIKI-904")
def test_a_refused_move_names_its_cause(wiki: Wiki) -> None:
    alerts, backup, deploy = _write_ops(wiki)

    def refusal(reply: Reply, status: int, code: str) -> Doc:
        answer = as_doc(reply.expect(status).json())
        expect("the code", answer["code"]).equals(code)
        return answer

    refusal(_move(wiki, replace(deploy, sha=alerts.sha), "release"), 409, "SOURCE_STALE")
    refusal(_move(wiki, deploy, alerts.slug), 409, "DESTINATION_EXISTS")
    refusal(_move(wiki, deploy, "ops/db"), 409, "PREFIX_COLLISION")
    refusal(
        _move_prefix(wiki, "dev", "sre", replace(deploy, slug="dev/a")), 404, "SOURCE_NOT_FOUND"
    )
    partly = refusal(_move_prefix(wiki, "ops", "sre", alerts, backup), 422, "IF_MATCH_INCOMPLETE")
    expect_offered("WIKI-904", partly, {"missing_slugs": [deploy.slug]})
    _move_prefix(wiki, "ops", "ops", alerts, backup, deploy).expect(422)
    _move(wiki, replace(deploy, slug="missing"), "release").expect(404)
    wiki.http.post(wiki.url(deploy.slug, "/move"), json={"new_slug": "release"}).expect(422)
