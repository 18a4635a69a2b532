"""Which operations of the OpenAPI document a run has seen succeed."""

from conformance.client.transcript import Transcript
from conformance.spec.operations import operation_at, operations
from conformance.world.ledger import Ledger
from conformance.world.run import Run

_KEY = "reached"


def note_reach(run: Run, transcript: Transcript) -> None:
    target = run.target
    succeeded = {
        (it.method, it.target.partition("?")[0])
        for it in transcript.exchanges
        if 200 <= (it.status or 0) < 300
    }
    found = (
        operation_at(method, url.removeprefix(target.ext_url).removeprefix(target.root_url))
        for method, url in succeeded
    )
    Ledger(run.folder).add(_KEY, list({operation.id for operation in found if operation}))


def reach(run: Run) -> dict[str, bool]:
    reached = {id for ids in Ledger(run.folder).entries(_KEY, list[str]) for id in ids}
    return {str(operation): id in reached for id, operation in operations().items()}
