"""No token is shown, however the backend names it or spells it."""

import json
import secrets
from base64 import b64encode
from urllib.parse import quote

import pytest

from conformance.client.redaction import keep_secret, one_line
from conformance.client.transcript import Transcript
from conformance.errors import Violation
from conformance.plugin.findings import finding_for
from tests.commands import clawmem
from tests.harness.talking import TOKEN, talking_to
from tests.scripted import Answer, scripted


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("/x", '{"token": "VALUE"}'),
        ("/x", '{"Token": "VALUE"}'),
        ("/x", '{"data": {"accessToken":"VALUE"}}'),
        ("/x", "access_token=VALUE&scope=repo"),
        ("/agents", '{"login": "claude-a-long-name-1f2e3d", "key": "VALUE"}'),
        ("/user/tokens?per_page=100", '[{"id": 1, "sha1": "VALUE"}]'),
        ("/agent-bindings/ward/reset-token", "Your key is VALUE"),
    ],
)
def test_a_token_that_is_handed_out_is_hidden_even_where_it_came_before(path, template):
    issued = secrets.token_hex(20)
    with talking_to(lambda _: Answer(201, template.replace("VALUE", issued).encode())) as (http, _):
        http.get(f"/earlier/{issued}")
        http.post(path, headers={"Authorization": "Basic YWxpY2U6c2VjcmV0"})
    recorded = repr(http.transcript.exchanges)
    assert template.replace("VALUE", "<token>") in recorded
    assert not [secret for secret in (TOKEN, issued, "YWxpY2U") if secret in recorded]


@pytest.mark.parametrize(
    "spell",
    [
        str.upper,
        lambda token: quote(token, safe=""),
        lambda token: json.dumps(token).replace("/", "\\/"),
        *(
            lambda token, by=by: b64encode(f"{by}:{token}".encode()).decode()
            for by in ("", "a", "ab")
        ),
    ],
)
def test_a_known_token_is_hidden_in_any_spelling(spell):
    keep_secret(token := f"ab/cd+{secrets.token_hex(16)}")
    shown = one_line(spell(token))
    assert "<token>" in shown
    assert len(shown) < 24


def test_cutting_text_leaves_no_start_of_a_token_and_no_control_character():
    keep_secret(TOKEN)
    assert one_line(f"\x1b[2J\n{TOKEN}", 12) == "\\u001b[2J\\n<token>"


@pytest.mark.parametrize("unseen", "\x1b\x7f\x9b\u200b\u200f\u202e\u2066\ufeff\U000e0041")
def test_what_cannot_be_seen_is_shown_as_an_escape(unseen):
    escape = json.dumps(unseen)[1:-1]
    violation = Violation(f"a{unseen}", f"记忆{unseen}\nb")
    finding = finding_for(violation, "check", [], Transcript())
    assert (finding.expected, finding.got) == (f"a{escape}", f"记忆{escape}\nb")
    assert one_line(f"é{unseen}") == f"é{escape}"


def test_a_registration_in_an_unknown_shape_puts_no_token_into_any_output(tmp_path):
    issued = secrets.token_hex(20)
    with scripted(lambda _: Answer(201, {"login": "a\u202eb", "apiKey": issued})) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--requirement", "REPOS-001")

    files = (tmp_path / "clawmem-report").glob("*.*")
    written = run.out + run.err + "".join(file.read_text("utf-8") for file in files)
    assert (run.status, "apiKey" in written) == (2, True)
    assert (issued in written, "\u202e" in written) == (False, False)
