"""Text that servers are tempted to tidy, escape or cut, and that must come back unchanged."""

from itertools import count

import pytest

_ONE_LINE = {
    "emoji": "Bug \U0001f41e fixed by \U0001f469\U0001f3fd\u200d\U0001f4bb \u2764\ufe0f :tada:",
    "chinese": "部署在周五冻结，𠮷野家の設定は変更しない。",
    "unnormalised": "caf\u00e9 cafe\u0301 \u212b \ufb01le \uff21\uff22 \u1112\u1161\u11ab",
    "invisible": "a\u00a0b\u200bc\ufeffd\u2028e \u202bשלום\u202c \u0085 \x1b[1m end",
    "markup": '<script>f("x")</script> <b>&amp; & &lt;</b> <!-- kept --> **bold** `code` [a](b)',
    "escapes": r"""C:\new\table \u0041 \\ %20 %s 100% + {0} ${HOME} {{x}} 'it''s'; -- "q" _""",
    "inner-spaces": "Two  spaces,   three and\ta tab",
    "like-json": "null",
    "like-a-number": "007",
}

TITLES = _ONE_LINE | {"newlines": "Memory: first line\n  second line\r\n\nlast line"}

BODIES = _ONE_LINE | {
    "indented": "type: memory\ndetail: |-\n  def f():\n      return 1\n\n  \tdone",
    "invalid-yaml": "---\ndetail: a: b: [c\n- 'd\n---\n*e",
    "padded": " \n\t  starts and ends with space  \t\n\n ",
    "line-ends": "CRLF\r\nLF\nCR\rspaces  \r\n\r\n\r\n\r\nend\r\n",
    "byte-order-mark": "\ufeffstarts with a mark",
    "hidden-marker": "## Memory\n\nText\n\n<!-- clawmem\nschema_version: clawmem/v2\n-->\n",
}

each_title = pytest.mark.parametrize("text", TITLES.values(), ids=list(TITLES))
each_body = pytest.mark.parametrize("text", BODIES.values(), ids=list(BODIES))


def long_text(length: int) -> str:
    """About three bytes a character, in numbered lines so that a lost or moved part shows."""
    lines, total = [], 0
    numbers = count()
    while total < length:
        lines.append(f"{next(numbers)} {'记忆必须完整保存🧠' * 6}\n")
        total += len(lines[-1])
    return "".join(lines)[: length - 1] + "."
