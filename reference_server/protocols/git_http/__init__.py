"""Git's Smart HTTP protocol, at `/OWNER/REPO[.wiki|.issues][.git]`."""

import gzip
import io
import zlib
from collections.abc import Iterable
from typing import IO, cast

from flask import Blueprint, Response, request

from reference_server.domain.errors import Malformed, NotFound, Refusal, TooLarge, Unauthenticated
from reference_server.domain.git.objects import MAX_NEGOTIATION_BYTES, MAX_PUSH_BYTES, GitKind
from reference_server.domain.repos import RepoName
from reference_server.protocols.caller import context
from reference_server.protocols.rest.errors import status_of
from reference_server.services.git import git_transport

_SUFFIXES = {".wiki": GitKind.WIKI, ".issues": GitKind.ISSUES}

blueprint = Blueprint("git_http", __name__)


@blueprint.get("/<owner>/<name>/info/refs")
def advertise(owner: str, name: str) -> Response:
    service = request.args.get("service")
    if service == "git-upload-pack":
        refs = git_transport.advertise_fetch(context(), *_target(owner, name), _version())
    elif service == "git-receive-pack":
        refs = git_transport.advertise_push(context(), *_target(owner, name))
    else:
        raise Malformed("Only Smart HTTP is served: ask for git-upload-pack or git-receive-pack")
    return _reply([refs], f"{service}-advertisement")


@blueprint.post("/<owner>/<name>/git-upload-pack")
def upload_pack(owner: str, name: str) -> Response:
    chunks = git_transport.fetch(context(), *_target(owner, name), _version(), _body())
    return _reply(chunks, "git-upload-pack-result")


@blueprint.post("/<owner>/<name>/git-receive-pack")
def receive_pack(owner: str, name: str) -> Response:
    report = git_transport.push(context(), *_target(owner, name), _body())
    return _reply([report], "git-receive-pack-result")


@blueprint.errorhandler(Refusal)
def _refused(refusal: Refusal) -> Response:
    """Git shows a plain-text body to its user."""
    # Git sends credentials only when challenged, and private must look the same as absent.
    if isinstance(refusal, NotFound) and context().actor is None:
        refusal = Unauthenticated()
    response = Response(f"{refusal.message}\n", status_of(refusal), mimetype="text/plain")
    if isinstance(refusal, Unauthenticated):
        response.headers["WWW-Authenticate"] = 'Basic realm="ClawMem"'
    return response


@blueprint.errorhandler(gzip.BadGzipFile)
@blueprint.errorhandler(zlib.error)
@blueprint.errorhandler(EOFError)
def _not_gzip(error: Exception) -> Response:
    if not _is_gzipped():
        raise error
    return _refused(Malformed(f"The body is not valid gzip: {error}"))


def _target(owner: str, name: str) -> tuple[RepoName, GitKind]:
    name = name.removesuffix(".git")
    for suffix, kind in _SUFFIXES.items():
        if name.endswith(suffix):
            return RepoName(owner, name.removesuffix(suffix)), kind
    return RepoName(owner, name), GitKind.CODE


def _version() -> int:
    return 2 if "version=2" in request.headers.get("Git-Protocol", "").split(":") else 0


def _is_gzipped() -> bool:
    return request.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")


def _body() -> IO[bytes]:
    """The request as a stream. Whoever reads it enforces the limits, on the inflated bytes."""
    if (request.content_length or 0) > MAX_PUSH_BYTES + MAX_NEGOTIATION_BYTES:
        raise TooLarge(f"A push may send at most {MAX_PUSH_BYTES >> 20} MiB")
    stream = request.stream
    if isinstance(stream, io.RawIOBase):
        stream = io.BufferedReader(stream)  # A raw read may return less than was asked for.
    return cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb")) if _is_gzipped() else stream


def _reply(chunks: Iterable[bytes], kind: str) -> Response:
    headers = {"Cache-Control": "no-cache, max-age=0, must-revalidate"}
    return Response(chunks, headers=headers, content_type=f"application/x-{kind}")
