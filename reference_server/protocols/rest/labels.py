"""Labels, in a repository and on an issue."""

from functools import partial

from flask import Response
from msgspec import Struct

from reference_server.domain.inputs import parse
from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import issues as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, json_body, window
from reference_server.protocols.rest.routes import api
from reference_server.services.issues import issues, labels


class _Labels(Struct):
    labels: issues.LabelNames


@api.post("/repos/<repo:ref>/labels")
def create_label(ref: RepoRef) -> Response:
    repo, label = labels.create(context(), ref, body(labels.NewLabel, "Label"))
    return created(render.label(site(), repo, label))


@api.get("/repos/<repo:ref>/labels")
def list_labels(ref: RepoRef) -> Response:
    repo, page = labels.in_repo(context(), ref, window())
    return listing(page, partial(render.label, site(), repo))


@api.get("/repos/<repo:ref>/labels/<path:name>")
def get_label(ref: RepoRef, name: str) -> Response:
    return reply(render.label(site(), *labels.get(context(), ref, name)))


@api.patch("/repos/<repo:ref>/labels/<path:name>")
def edit_label(ref: RepoRef, name: str) -> Response:
    repo, label = labels.edit(context(), ref, name, body(labels.LabelChanges, "Label"))
    return reply(render.label(site(), repo, label))


@api.delete("/repos/<repo:ref>/labels/<path:name>")
def delete_label(ref: RepoRef, name: str) -> Response:
    labels.delete(context(), ref, name)
    return no_content()


@api.get("/repos/<repo:ref>/issues/<int:number>/labels")
def list_issue_labels(ref: RepoRef, number: int) -> Response:
    issue = issues.get(context(), ref, number)
    return listing(window().of(issue.labels), partial(render.label, site(), issue.repo))


@api.post("/repos/<repo:ref>/issues/<int:number>/labels")
def add_issue_labels(ref: RepoRef, number: int) -> Response:
    return _labels_of(issues.add_labels(context(), ref, number, sent_names()))


@api.put("/repos/<repo:ref>/issues/<int:number>/labels")
def replace_issue_labels(ref: RepoRef, number: int) -> Response:
    changes = issues.IssueChanges(labels=sent_names())
    return _labels_of(issues.edit(context(), ref, number, changes))


@api.delete("/repos/<repo:ref>/issues/<int:number>/labels")
def clear_issue_labels(ref: RepoRef, number: int) -> Response:
    issues.edit(context(), ref, number, issues.IssueChanges(labels=[]))
    return no_content()


@api.delete("/repos/<repo:ref>/issues/<int:number>/labels/<path:name>")
def remove_issue_label(ref: RepoRef, number: int, name: str) -> Response:
    return _labels_of(issues.remove_label(context(), ref, number, name))


def sent_names() -> issues.LabelNames:
    """`{"labels": [...]}`, or the bare array that PyGithub sends."""
    data = json_body()
    return parse({"labels": data} if isinstance(data, list) else data, _Labels, "Label").labels


def _labels_of(issue: Issue) -> Response:
    return reply([render.label(site(), issue.repo, label) for label in issue.labels])
