"""What the fleet costs a month, by whom, and its jobs by what they can save."""

from typing import Any, Literal

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.urls import reverse
from msgspec.structs import asdict, replace

from frontend.charts import spending
from frontend.figures import in_currency
from frontend.routes import Context, shows
from frontend.tiles import Tile
from frontend.views.common import choices, page_of
from sizing.base.values import Value
from sizing.base.wording import counted
from sizing.models import Actor, Role
from sizing.services import demo
from sizing.services.runs import waiting
from sizing.services.savings import overview, rollouts
from sizing.services.savings.estimating import Standing
from sizing.services.savings.overview import Overview, Owner, Scope

ListName = Standing | Literal["without-runs"]

_JOBS_A_PAGE = 50
_OWNERS_SHOWN = 10
_HARMED_SHOWN = 20
_STEPS_SHOWN = 10

# Each list's title, and what it says of its jobs.
_LISTS: dict[ListName, tuple[str, str]] = {
    "ready": ("Ready", "Several whole runs bear each change out, and each passes the verdict."),
    "thin": ("Thin evidence", "Too few runs show what these use, so any cut is a small one."),
    "failing": ("Failing", "These failed, ran out of memory, or were slowed by a cut."),
    "settled": ("Nothing to change", "Their runs give no ground for a change."),
    "without-runs": ("Without runs", "No figure on this page includes these."),
}


class _View(Value):
    by: Owner = "namespace"
    standing: ListName | None = None


@shows("savings/", "savings", "savings/page.html")
def page(request: HttpRequest, actor: Actor, view: _View, asked: Scope) -> Context:
    found = overview.overview(actor, asked, view.by)
    scope = replace(asked, currency=found.currency)
    counts = found.standings | {"without-runs": found.without_runs}
    shown = view.standing or next((each for each in _LISTS if counts.get(each)), "ready")
    jobs: Any = (
        overview.without_runs(actor, scope)
        if shown == "without-runs"
        else overview.ranked(actor, scope, shown)
    )
    harmed = Paginator(overview.harmed(actor, scope), _HARMED_SHOWN).page(1)
    return {
        "overview": found,
        "currency": found.currency,
        "filters": _stated(asked),
        "scope_fields": _stated(scope).items(),
        "by": view.by,
        "tiles": _tiles(found, asked),
        "key": spending.KEY,
        "fleet_bar": spending.spending_parts(found.total, found.total.cost),
        "owners": _owners(found, scope, view.by),
        "standing": shown,
        "about_standing": _LISTS[shown][1],
        "tabs": [(each, title, counts.get(each, 0)) for each, (title, _) in _LISTS.items()],
        "page": page_of(request, jobs, _JOBS_A_PAGE),
        "harmed": [(each, actor.has(Role.EDITOR, each.profile.team_id)) for each in harmed],
        "more_harmed": harmed.paginator.count - len(harmed),
        "unmatched": waiting.tally(actor)[0],
        "steps": rollouts.visible_to(actor)[:_STEPS_SHOWN],
        "has_demo": demo.is_present(actor),
    } | choices(actor)


def _stated(scope: Scope) -> dict[str, str]:
    return {name: value for name, value in asdict(scope).items() if value}


def _tiles(found: Overview, scope: Scope) -> list[Tile]:
    total, ready = found.total, counted(found.standings.get("ready", 0), "job")
    cost, unused, saving, saved = (
        in_currency(each, found.currency)
        for each in (total.cost, total.unused, total.saving, total.saved)
    )
    to_ready = reverse("savings", query=_stated(scope) | {"standing": "ready"}, fragment="jobs")
    return [
        Tile("A month", cost, f"{counted(total.jobs, 'job')}, at {' and '.join(found.prices)}"),
        Tile("Unused", unused, f"{total.unused_percent}%, in idle cores and untouched memory"),
        Tile("Can be saved now", saving, ", a month", note_link=(f"in {ready}", to_ready)),
        Tile("Really saved", saved, "a month, going by the runs since each cut"),
    ]


def _owners(found: Overview, scope: Scope, by: Owner) -> list[dict[str, Any]]:
    """Those with the most unused, and then the rest as one."""
    shown, rest = found.owners[:_OWNERS_SHOWN], found.owners[_OWNERS_SHOWN:]
    links = [e.name and reverse("savings", query=_stated(scope) | {by: e.name}) for e in shown]
    if rest:
        shown.append(overview.added_up(counted(len(rest), f"more {by}"), rest))
        links.append("")
    scale = max((each.cost for each in shown), default=0)
    return [
        {"figures": each, "link": link, "parts": spending.spending_parts(each, scale)}
        for each, link in zip(shown, links, strict=True)
    ]
