"""The pages that explain the findings."""

from frontend.routes import Context, shows
from sizing.core.findings import Code
from sizing.core.guide import page_of
from sizing.services.errors import NotFound


@shows("findings/", "findings", "findings.html")
def listing() -> Context:
    return {"pages": [page_of(code) for code in Code]}


@shows("findings/<str:code>/", "finding", "finding.html")
def details(code: str) -> Context:
    if code not in list(Code):
        raise NotFound("finding")
    return {"page": page_of(Code(code))}
