import pytest

from conformance.errors import CannotJudge
from conformance.settings import Settings, load_settings
from conformance.world.provisioning import load_identities

CLEAN = """\
target = "https://memory.example"
tokens = ["one", "two"]
identities_file = "saved.json"

[capabilities]
presence = false

[patience]
lag = 5
"""


def load(tmp_path, content):
    (tmp_path / "settings.toml").write_bytes(content)
    return load_settings(tmp_path / "settings.toml")


@pytest.mark.parametrize(
    "saved", [CLEAN, CLEAN.replace("\n", "\r\n"), "\ufeff" + CLEAN, f"format = 1\n{CLEAN.strip()}"]
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    settings = load(tmp_path, saved.encode())
    assert settings.tokens == ("one", "two")
    assert settings.capabilities == {"presence": False}
    assert settings.patience.lag == 5
    assert settings.identities_file == str(tmp_path.resolve() / "saved.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'tarjet = "x"', "unknown setting 'tarjet'; did you mean target?"),
        (b"[capabilities]\npresense = true", "did you mean presence?"),
        (b'[orgs]\nreed = "acme"', "did you mean read?"),
        (b"[patience]\nlagg = 1", "lagg"),
        (b"[patience]\nlag = -1", "patience.lag"),
        (b'tokens = "one"', "tokens"),
        (b"target = https://x", "line 1"),
        (b"format = 2", "format 2"),
        (b'ca_file = "absent.pem"', "absent.pem"),
        ('target = "x"'.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, message):
    with pytest.raises(CannotJudge) as raised:
        load(tmp_path, content)
    assert message in str(raised.value)


def test_identities_edited_by_hand_are_read_for_their_own_target_alone(tmp_path):
    file, api = tmp_path / "saved.json", "https://memory.example/api/v3"
    text = f'{{"format": 1, "api_url": "{api}/",\r\n"tokens": ["one"], "orgs": {{}}}}'
    file.write_bytes(text.encode("utf-8-sig"))
    assert load_identities(file, api).tokens == ("one",)
    with pytest.raises(CannotJudge, match="not this target"):
        load_identities(file, "https://memory.example/api")


@pytest.mark.parametrize("tail", ["", "/", "/api/v3", "/api/v3/", " "])
def test_a_target_is_an_origin_or_its_api(tail):
    target = Settings().aimed_at(f"https://memory.example/team{tail}")
    assert target.api_url == "https://memory.example/team/api/v3"
    assert target.root_url == "https://memory.example/team"


@pytest.mark.parametrize(
    "url",
    ["", "localhost:8080", "ftp://x", "http://", "http://u:p@x", "http://x:99999", "http://x?a"],
)
def test_what_is_no_target_is_refused(url):
    with pytest.raises(CannotJudge, match="the target"):
        Settings().aimed_at(url)
