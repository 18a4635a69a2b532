import pytest

from reference_server.domain.wiki.links import linked_pages, with_links_moved


@pytest.mark.parametrize(
    "template",
    [
        "[[{}]]",
        "[[ {} |a label]]",
        "| [[{}\\|in a table]] |",
        "[x](./{}.md#top)",
        '[x](/{}?a=1 "Title")',
        "[`code`](<{}>)",
        "[![alt](logo.png)]({})",
        "Text\r\n\r\n[x]: {}\r\n",
        "- item\n\n    [[{}]]",
        "```\r\ncode\r\n```\r\n[[{}]]",
    ],
)
def test_a_link_is_found_and_only_its_target_is_rewritten(template):
    body = template.format("go-style")
    assert list(linked_pages(body)) == ["go-style"]
    assert with_links_moved(body, {"go-style": "a/b"}) == template.format("a/b")


@pytest.mark.parametrize(
    "body",
    [
        "![x](old)",
        "[x](https://example.com/old)",
        "[x](//old)",
        "[x](../old)",
        "[x](#old)",
        "\\[[old]]",
        "`[[old]]`",
        "```\n[[old]]\n```",
        "Text\n\n    [[old]]",
        "<pre>[[old]]</pre>",
        "<!-- [[old]] -->",
        "[^1]: old",
    ],
)
def test_what_is_no_link_is_left_alone(body):
    assert linked_pages(body) == {}
    assert with_links_moved(body, {"old": "new"}) == body


def test_a_page_can_be_linked_by_its_title():
    assert list(linked_pages("[[Go Style]] [[a/_sidebar]]")) == ["go-style", "a/_sidebar"]
