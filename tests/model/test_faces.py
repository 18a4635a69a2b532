from urllib.parse import unquote, urlsplit

import pytest

from conformance.laws.faces.declared import shown_in


@pytest.mark.parametrize("name", ["c++ 50%25 why?#1 部署", "100%", "a b", "type:fact"])
def test_a_name_stays_text_in_the_link_that_is_expected(name):
    (label,) = shown_in({"name": name, "url": "elsewhere"}, "label", {"repo": "a/b"})

    ((_, _, form),) = label.links()

    assert unquote(urlsplit(form).path) == f"/repos/a/b/labels/{name}"
