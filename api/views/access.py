"""Teams, accounts, tokens, the record of changes, and the demo data."""

from datetime import datetime
from functools import partial

from django.contrib.auth.models import User

from api.http import Listing
from api.representations import view_of
from api.schema import operation
from sizing.base.values import Value
from sizing.models import Actor, AuditEvent, Team, Token
from sizing.services import demo
from sizing.services.access import accounts, teams, tokens
from sizing.services.access.actors import one


class TeamView(Value):
    """Roles by user name, and granted namespaces as CLUSTER/NAMESPACE."""

    name: str
    members: dict[str, str]
    namespaces: list[str]


def _team_view(team: Team) -> TeamView:
    members = dict(
        team.memberships.order_by("user__username").values_list("user__username", "role")
    )
    return TeamView(team.name, members, sorted(map(str, team.grants.select_related("cluster"))))


@operation("GET", "teams/")
def teams_list(actor: Actor) -> Listing[TeamView]:
    """Your teams."""
    return Listing(Team.visible_to(actor), _team_view)


@operation("POST", "teams/", 201)
def teams_create(actor: Actor, body: teams.TeamFields) -> TeamView:
    """Add a team."""
    return _team_view(teams.create(actor, body))


@operation("GET", "teams/<str:name>/")
def teams_get(actor: Actor, name: str) -> TeamView:
    """A team's members and namespaces."""
    return _team_view(one(Team.visible_to(actor), name=name))


@operation("DELETE", "teams/<str:name>/")
def teams_delete(actor: Actor, name: str) -> None:
    """Delete a team that owns nothing."""
    teams.delete(actor, name)


@operation("POST", "teams/<str:name>/members/")
def teams_set_member(actor: Actor, name: str, body: teams.MemberFields) -> TeamView:
    """Give someone a role in the team, or take it away."""
    return _team_view(teams.set_member(actor, name, body))


@operation("POST", "teams/<str:name>/grants/")
def teams_set_grant(actor: Actor, name: str, body: teams.GrantFields) -> TeamView:
    """Let the team see a namespace, or no longer."""
    return _team_view(teams.set_grant(actor, name, body))


class UserView(Value):
    username: str
    is_active: bool
    is_administrator: bool


def _user_view(user: User) -> UserView:
    return UserView(user.username, user.is_active, user.is_superuser)


@operation("GET", "users/")
def users_list(actor: Actor) -> Listing[UserView]:
    """The installation's accounts."""
    return Listing(accounts.users(actor), _user_view)


@operation("POST", "users/")
def users_save(actor: Actor, body: accounts.UserFields) -> UserView:
    """Add an account, or change one."""
    return _user_view(accounts.save_user(actor, body))


class TokenView(Value):
    """`token` is null except in the answer that creates it.

    To the administrators of a team in `cut_off_from`, its `state` is revoked.
    """

    id: int
    name: str
    owner: str
    team: str | None
    scope: str
    prefix: str
    state: str
    expires_at: datetime
    last_used_at: datetime | None
    token: str | None
    cut_off_from: list[str]


def _token_view(actor: Actor, token: Token, secret: str | None = None) -> TokenView:
    standing = tokens.standing(actor, token)
    return view_of(
        TokenView,
        token,
        owner=token.user.username,
        team=token.team and token.team.name,
        state=standing.state,
        token=secret,
        cut_off_from=[team.name for team in standing.cut_off_from],
    )


@operation("GET", "tokens/")
def tokens_list(actor: Actor) -> Listing[TokenView]:
    """Your tokens, and those that reach a team which you administer."""
    return Listing(tokens.visible_to(actor), partial(_token_view, actor))


@operation("POST", "tokens/", 201)
def tokens_create(actor: Actor, body: tokens.TokenFields) -> TokenView:
    """Make a token. This needs a login: a token cannot make another."""
    return _token_view(actor, *tokens.create(actor, body))


@operation("DELETE", "tokens/<int:id>/")
def tokens_revoke(actor: Actor, id: int) -> None:
    """Revoke a token. Another's token for all their teams ends only in those you administer."""
    tokens.revoke(actor, id)


class EventView(Value):
    at: datetime
    actor: str
    team: str | None
    action: str
    subject: str
    detail: str


def _event_view(event: AuditEvent) -> EventView:
    return view_of(EventView, event, team=event.team and event.team.name)


@operation("GET", "audit/")
def audit_list(actor: Actor) -> Listing[EventView]:
    """Who changed what, newest first."""
    return Listing(teams.audit_trail(actor), _event_view)


class DemoQuery(Value):
    team: str | None = None


@operation("POST", "demo/")
def demo_add(actor: Actor, query: DemoQuery) -> None:
    """Add made-up jobs, a cluster and a plan."""
    demo.add(actor, query.team)


@operation("DELETE", "demo/")
def demo_remove(actor: Actor) -> None:
    """Remove the demo data."""
    demo.remove(actor)
