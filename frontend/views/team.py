"""Teams, accounts, tokens and the record of changes."""

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string

from frontend.forms.team import GrantForm, MemberForm, TeamForm, TokenForm, UserForm
from frontend.routes import Context, Done, action, shows
from frontend.views.common import choices, page_of
from sizing.models import Actor, Role, Team
from sizing.services.access import accounts, teams, tokens


@shows("activity/", "activity", "team/activity.html")
def activity(request: HttpRequest, actor: Actor) -> Context:
    return {"page": page_of(request, teams.audit_trail(actor))}


@shows("teams/", "teams", "team/teams.html")
def listing(actor: Actor) -> Context:
    visible = Team.visible_to(actor).prefetch_related("memberships__user", "grants__cluster")
    return {
        "rows": [(team, actor.has(Role.ADMINISTRATOR, team.pk)) for team in visible],
        "roles": Role.values,
        "users": accounts.users(actor) if actor.runs_installation else [],
    } | choices(actor)


@action("teams/create/", "team-create")
def create(actor: Actor, post: QueryDict) -> Done:
    team = teams.create(actor, TeamForm(post).read(teams.TeamFields))
    return Done("teams", f"Added {team}.")


@action("teams/<str:name>/delete/", "team-delete")
def delete(actor: Actor, name: str) -> Done:
    teams.delete(actor, name)
    return Done("teams", f"Deleted {name}.")


@action("teams/<str:name>/members/", "team-members")
def set_member(actor: Actor, post: QueryDict, name: str) -> Done:
    teams.set_member(actor, name, MemberForm(post).read(teams.MemberFields))
    return Done("teams", "Saved.")


@action("teams/<str:name>/grants/", "team-grants")
def set_grant(actor: Actor, post: QueryDict, name: str) -> Done:
    teams.set_grant(actor, name, GrantForm(post).read(teams.GrantFields))
    return Done("teams", "Saved.")


@action("users/save/", "user-save")
def save_user(actor: Actor, post: QueryDict) -> Done:
    fields = UserForm(post).read(accounts.UserFields)
    user = accounts.save_user(actor, fields)
    return Done("teams", f"{'Added' if fields.is_new else 'Saved'} {user}.")


def _tokens(actor: Actor) -> Context:
    return {
        "tokens": [(each, tokens.standing(actor, each)) for each in tokens.visible_to(actor)[:200]],
        "own_teams": Team.visible_to(actor),
        "roles": Role.values,
    }


@shows("tokens/", "tokens", "team/tokens.html")
def token_list(actor: Actor) -> Context:
    return _tokens(actor)


@action("tokens/create/", "token-create")
def create_token(request: HttpRequest, actor: Actor, post: QueryDict) -> HttpResponse:
    """The secret is in this answer alone; a redirect would have to keep it somewhere."""
    fields = TokenForm(post).read(tokens.TokenFields)
    _, secret = tokens.create(actor, fields, needs_new_name=True)
    html = render_to_string("team/token_list.html", _tokens(actor) | {"secret": secret}, request)
    return JsonResponse({"regions": {"tokens": html}})


@action("tokens/<int:id>/revoke/", "token-revoke")
def revoke_token(actor: Actor, id: int) -> Done:
    return Done("tokens", tokens.revoke(actor, id))
