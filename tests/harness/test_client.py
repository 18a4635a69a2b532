import pytest

from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.routes import route_of
from conformance.client.target import Target
from conformance.errors import TargetDown, Violation
from tests.harness.talking import talking_to
from tests.scripted import Answer, scripted


def test_no_request_goes_to_another_origin():
    with scripted(lambda _: Answer()) as elsewhere:
        with talking_to(lambda _: Answer(307, {}, {"Location": elsewhere.url})) as (http, _):
            for path in ("/moved", elsewhere.url):
                with pytest.raises(Violation, match="a URL on"):
                    http.get(path, follow=True)
    assert elsewhere.asked == []


def test_a_cookie_never_signs_a_later_request():
    with talking_to(lambda _: Answer(200, {}, {"Set-Cookie": "who=alice"})) as (http, server):
        http.get("/x")
        http.get("/x")
    assert "Cookie" not in server.asked[1].headers


def test_a_dropped_request_is_a_violation_only_while_the_target_is_up():
    with talking_to(lambda asked: None if asked.path.endswith("x") else Answer()) as (http, _):
        with pytest.raises(Violation, match="an HTTP reply"):
            http.get("/x")
    with talking_to(lambda _: None) as (http, _), pytest.raises(TargetDown):
        http.get("/x")


def test_a_link_to_the_api_under_another_name_is_followed_on_the_configured_origin():
    with (
        scripted(lambda _: Answer()) as elsewhere,
        talking_to(lambda _: Answer()) as (http, server),
    ):
        assert http.get(f"{elsewhere.url}/api/v3/user?page=2").ok
    assert ([asked.path for asked in server.asked], elsewhere.asked) == (
        ["/api/v3/user?page=2"],
        [],
    )


def test_a_list_is_read_whole_from_a_server_with_smaller_pages_or_none():
    items = [{"id": n} for n in range(120)]

    def capped(asked):
        page = int(asked.path.rpartition("=")[2])
        return Answer(200, items[(page - 1) * 50 : page * 50])

    for answer in (capped, lambda _: Answer(200, items)):
        with talking_to(answer) as (http, _):
            assert http.get_all("/x") == items


@pytest.mark.parametrize(
    "read",
    [
        lambda doc: doc["absent"],
        lambda doc: doc.at("user.login"),
        lambda doc: doc.number("flag"),
        lambda doc: doc.text("user"),
        lambda doc: doc.docs("words"),
        lambda doc: doc.time("naive"),
    ],
)
def test_a_wrong_shape_is_the_backends_violation(read):
    with pytest.raises(Violation):
        read(Doc(user=None, flag=True, words=["a"], naive="2026-01-01T00:00:00"))


@pytest.mark.parametrize(
    ("demand", "arguments", "good", "bad"),
    [
        ("equals", [1], 1, 2),
        ("differs_from", [1], 2, 1),
        ("is_one_of", [1, 2], 2, 3),
        ("contains", [1, 2], [2, 1], [1]),
        ("lacks", [1, 2], [3], [2]),
        ("lacks", ["a"], "b", None),
        ("holds_exactly", [[1, 2]], [2, 1], [1, 2, 2]),
        ("satisfies", ["to be positive", lambda n: n > 0], 1, 0),
    ],
)
def test_each_demand_can_pass_and_fail(demand, arguments, good, bad):
    getattr(expect("it", good), demand)(*arguments)
    with pytest.raises(Violation, match="expected it "):
        getattr(expect("it", bad), demand)(*arguments)


def test_long_texts_are_shown_from_where_they_differ():
    with pytest.raises(Violation, match=r"from character 4,960 .*a\\r\\nb.*a\\nb"):
        expect("the body", "a" * 5000 + "\nb").equals("a" * 5000 + "\r\nb")


@pytest.mark.parametrize(
    ("recorded", "route"),
    [
        ("/graphql", "GraphQL"),
        ("/alice/notes.wiki.git/info/refs", "Git at /{owner}/{repo}.wiki.git"),
        ("http://localhost/alice/notes.git/info/refs", "Git at /{owner}/{repo}.git"),
        ("/repos/alice/notes/unknown/a.git/b", None),
    ],
)
def test_routes_are_known_where_the_api_is_at_the_root(recorded, route):
    root = "http://localhost"
    assert route_of(Target(root, root, root, f"{root}/graphql"), "POST", recorded) == route
