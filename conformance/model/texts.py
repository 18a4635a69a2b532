"""Text that servers are tempted to tidy, escape or cut, and that must come back unchanged."""

from itertools import count

# Any backend should take these in any field, however short.
MILD = "部署 café \u212b <b>&amp;</b> 100% C:\\new 'it''s' \"q\""
_UNICODE = (
    "Bug \U0001f41e fixed by \U0001f469\U0001f3fd\u200d\U0001f4bb \u2764\ufe0f :tada:"
    " 部署在周五冻结，𠮷野家の設定は変更しない。"
    " caf\u00e9 cafe\u0301 \u212b \ufb01le \uff21\uff22 \u1112\u1161\u11ab"
    " a\u00a0b\u200bc\ufeffd\u2028e \u202bשלום\u202c \u0085 \x1b[1m end"
)
_SYNTAX = (
    '<script>f("x")</script> <b>&amp; & &lt;</b> <!-- kept --> **bold** `code` [a](b)'
    r""" C:\new\table \u0041 \\ %20 %s 100% + {0} ${HOME} {{x}} 'it''s'; -- "q" _"""
    " Two  spaces,   three and\ta tab"
)
_YAML = (
    "---\ndetail: a: b: [c\n- 'd\n---\n*e\ndetail: |-\n  def f():\n      return 1\n\n  \tdone"
    "\n\n<!-- clawmem\nschema_version: clawmem/v2\n-->"
    "\nCRLF\r\nLF\nCR\rspaces  \r\n\r\n\r\n\r\nend\r\n"
)
_LOOKALIKES = {"like-json": "null", "like-a-number": "007"}

TITLES = {
    "unicode": _UNICODE,
    "syntax": _SYNTAX,
    "newlines": "Memory: first line\n  second line\r\n\nlast line",
    **_LOOKALIKES,
}
BODIES = {
    "unicode-and-syntax": f"\ufeff{_UNICODE} {_SYNTAX}",
    "lines": _YAML,
    "padded": " \n\t  starts and ends with space  \t\n\n ",
    **_LOOKALIKES,
}
# Each differs from another in no more than a server may be tempted to fold.
LABEL_NAMES = (
    "topic:部署", "topic:测试", "topic:\U0001f41e", "topic:\U0001f680", "topic:résumé",
    "topic:resume", "topic:c++", "topic:c#", "topic:c", "Needs <review> & 'more'",
    "session:3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c", "session:3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5d",
)  # fmt: skip


def long_text(length: int) -> str:
    """About three bytes a character, in numbered lines so that a lost or moved part shows."""
    lines, total = [], 0
    numbers = count()
    while total < length:
        lines.append(f"{next(numbers)} {'记忆必须完整保存🧠' * 6}\n")
        total += len(lines[-1])
    return "".join(lines)[: length - 1] + "."


# For a door that gets one try, each is hard in every way at once.
CAPTION = f"Two Words: {MILD} {MILD}"[:99] + "."  # It fits a label's description.
LONG_LINE = f"{CAPTION} {CAPTION} {MILD}"  # It fits the 255 characters of a common column.
ESSAY = f"{CAPTION}\n\n{long_text(12_000)}"  # Git would tidy a message's ends and its lines.
PROSE = f"{BODIES['padded']}{_UNICODE} {ESSAY}\n{_YAML} \t"
TOME = f"{PROSE}{long_text(48_000)}"  # GitHub takes 65,536 characters.
