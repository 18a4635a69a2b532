"""Writing pages."""

from flask import Response, request
from jinja2 import Environment, PackageLoader, StrictUndefined

from reference_server.domain.git.objects import printable
from reference_server.protocols.web import addresses, drawing, formats, paging, prose
from reference_server.protocols.web.session import viewer

# No script at all, and nothing from another origin.
_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self';"
    " base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _encodable(value: object) -> object:
    """Git allows names that are not UTF-8."""
    return printable(value) if type(value) is str else value


_templates = Environment(
    loader=PackageLoader("reference_server.protocols.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=_encodable,
)
_templates.globals.update(
    to=addresses,
    drawing=drawing,
    formats=formats,
    paging=paging,
    prose=prose,
    request=request,
    viewer=viewer,
)


def page(template: str, status: int = 200, /, **values: object) -> Response:
    """A template that extends `base.html`. Every page needs a `title`."""
    return Response(_templates.get_template(template).render(values), status, _HEADERS)


def plain(content: str | bytes) -> Response:
    return Response(content, headers=_HEADERS, content_type="text/plain; charset=utf-8")
