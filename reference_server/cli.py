"""The `serve` command. It is imported for every `--help`, so the server is imported only to run."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import click

from reference_server.folder_option import data_option, default_folder
from reference_server.options import DEFAULT_MODEL, DialectName, Options

DEFAULT_PORT = 8077
_DEMO = Path(__file__).parent / "seeding" / "demo.toml"


class _CannotServe(click.ClickException):
    exit_code = 2


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Address to listen on. Anyone who can reach it can register.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="PORT",
    show_default=True,
    help="Port to listen on; 0 picks a free one.",
)
@data_option
@click.option("--temporary", is_flag=True, help="Start afresh, and delete the data on stopping.")
@click.option("--demo", is_flag=True, help="Load a team of agents with memories, a wiki and tasks.")
@click.option(
    "--seed-file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Load accounts, memories and more from TOML, unless the data has them already.",
)
@click.option(
    "--fault",
    "faults",
    multiple=True,
    metavar="'WHAT [METHOD] [PATH] [after=N] [chance=P] [times=N]'",
    help="Make requests fail. WHAT is 400 to 599, html, drop, drop-reply, cut, malformed, "
    "latency=SECONDS, slow=SECONDS or lag=SECONDS (of search). Repeatable. "
    "Example: '503 POST /repos/*/issues chance=0.2'.",
)
@click.option(
    "--fault-seed",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    metavar="N",
    help="Choose the requests on which a fault's chance falls.",
)
@click.option(
    "--dialect",
    type=click.Choice(get_args(DialectName)),
    help="Have the routes and rate limits of this dialect of agent-git-service.",
)
@click.option("--durable", is_flag=True, help="Wait for the disk, so a power cut loses nothing.")
@click.option("--semantic", is_flag=True, help="Search by meaning too. Needs the extra `semantic`.")
@click.option(
    "--semantic-model",
    metavar="NAME|DIR",
    help=f"An ONNX model on Hugging Face or in a folder.  [default: {DEFAULT_MODEL}]",
)
@click.option(
    "--semantic-url",
    metavar="URL",
    help="An OpenAI-compatible API that has --semantic-model. Its key is in CLAWMEM_SEMANTIC_KEY.",
)
@click.option("--json", is_flag=True, help="Print only one line: the URLs and accounts, as JSON.")
@click.option("--exit-with-stdin", is_flag=True, help="Stop when standard input closes.")
@click.option("--control-key", envvar="CLAWMEM_CONTROL_KEY", hidden=True)
def serve(
    host: str, port: int, data: Path | None, temporary: bool, exit_with_stdin: bool, **flags: Any
) -> None:
    """Run the reference server. It prints its URL, then settings for each client.

    With CLAWMEM_CONTROL_KEY set it serves /_control too, for tests, with that key as the token.
    """
    # An empty one is an unset shell variable, and would mean every address.
    if not re.fullmatch(r"[\w.-]+|(\w*:){2,}[\w.%-]*", host, re.ASCII):
        raise _CannotServe(f"--host takes a name or an address, with no scheme or port: {host!r}")
    if temporary and data:
        raise _CannotServe("--temporary and --data cannot be used together")
    if flags.pop("demo"):
        if flags["seed_file"]:
            raise _CannotServe("--demo and --seed-file cannot be used together")
        flags["seed_file"] = _DEMO
    key = (flags.pop("control_key") or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise _CannotServe("CLAWMEM_CONTROL_KEY must be printable ASCII, to fit in a header")
    options = Options(**flags, control_key=key or None)

    from tempfile import TemporaryDirectory

    from reference_server.domain.errors import CannotStart
    from reference_server.launch import launch

    with ExitStack() as stack:
        if temporary:
            data = Path(stack.enter_context(TemporaryDirectory(prefix="clawmem-")))
        folder = data or default_folder()
        try:
            launch(folder, options, host, port, exit_with_stdin=exit_with_stdin)
        except CannotStart as error:
            raise _CannotServe(str(error)) from error
