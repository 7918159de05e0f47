"""Which stored jobs a selection puts into a plan. A plan holds the jobs of one team."""

from django.db.models import Count, QuerySet

from sizing.base.values import InvalidInput
from sizing.models import Actor, Profile, Team
from sizing.planning.settings import MAX_ITEMS
from sizing.services.profiles import catalogue
from sizing.services.profiles.catalogue import Selection


def _selected(actor: Actor, selection: Selection) -> QuerySet[Profile]:
    """A ticked job is wanted, whether or not it still passes the list's filters."""
    ticks = Selection(id=selection.id, sort=selection.sort)
    return catalogue.select(actor, ticks if selection.id else selection)


def counts_by_team(actor: Actor, selection: Selection) -> dict[str, int]:
    rows = _selected(actor, selection).order_by("team__name")
    return dict(rows.values_list("team__name").annotate(Count("pk")))


def profile_ids(actor: Actor, team: Team, selection: Selection) -> list[int]:
    rows = _selected(actor, selection).filter(team=team)
    ids = list(rows.values_list("pk", flat=True)[: MAX_ITEMS + 1])
    check_room(len(ids))
    return ids


def check_room(jobs: int) -> None:
    if jobs > MAX_ITEMS:
        raise InvalidInput("q", f"That makes more than {MAX_ITEMS} jobs, and a plan holds no more.")
