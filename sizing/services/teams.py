"""Teams, their members and their namespaces, and the installation's accounts."""

from typing import Annotated, Literal

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ProtectedError, QuerySet
from msgspec import UNSET, UnsetType

from sizing.core.names import is_namespace
from sizing.core.values import InvalidInput, Value, quoted, text_like
from sizing.models import Actor, AuditEvent, Cluster, Grant, Membership, Role, Team
from sizing.models.clusters import ALL_NAMESPACES
from sizing.services import digests
from sizing.services.access import one, record
from sizing.services.errors import conflict


class TeamFields(Value, frozen=True):
    name: Annotated[
        str,
        text_like(
            r"^[a-z0-9][a-z0-9_-]{0,62}$(?!\n)",
            "up to 63 lower-case letters, digits, - and _, with a letter or digit first",
        ),
    ]


class MemberFields(Value, frozen=True):
    """A null `role` takes the user out of the team."""

    username: str
    role: Literal["viewer", "editor", "administrator"] | None = None


class GrantFields(Value, frozen=True):
    """`namespace` may be * for all of the cluster's."""

    cluster: str
    namespace: str
    granted: bool = True


class UserFields(Value, frozen=True):
    username: Annotated[
        str, text_like(r"^[\w.@+-]{1,150}$(?!\n)", "up to 150 letters, digits and any of . @ + - _")
    ]
    password: str | UnsetType = UNSET
    is_active: bool | UnsetType = UNSET
    is_administrator: bool | UnsetType = UNSET


@transaction.atomic
def create(actor: Actor, fields: TeamFields) -> Team:
    actor.require_installation()
    team, is_new = Team.objects.get_or_create(name=fields.name)
    if not is_new:
        raise conflict("name", f"There is a team {team} already.")
    record(actor, team.pk, "team.create", team)
    return team


@transaction.atomic
def delete(actor: Actor, name: str) -> None:
    team = one(Team.visible_to(actor), name=name)
    actor.require_installation()
    try:
        team.delete()
    except ProtectedError:
        raise conflict("name", "The team still has profiles, plans or clusters.") from None
    record(actor, None, "team.delete", name)


@transaction.atomic
def set_member(actor: Actor, name: str, fields: MemberFields) -> Team:
    team = one(Team.visible_to(actor), name=name)
    actor.require(Role.ADMINISTRATOR, team.pk)
    if (user := User.objects.filter(username=fields.username).first()) is None:
        raise InvalidInput("username", f"There is no account {quoted(fields.username)}.")
    if fields.role:
        Membership.objects.update_or_create(team=team, user=user, defaults={"role": fields.role})
    else:
        Membership.objects.filter(team=team, user=user).delete()
    record(actor, team.pk, "member.set", fields.username, fields.role or "removed")
    return team


@transaction.atomic
def set_grant(actor: Actor, name: str, fields: GrantFields) -> Team:
    """Not for a team's own administrators, who could otherwise grant themselves anything."""
    team = one(Team.visible_to(actor), name=name)
    actor.require_installation()
    if (cluster := Cluster.objects.filter(name=fields.cluster).first()) is None:
        raise InvalidInput("cluster", f"There is no cluster {quoted(fields.cluster)}.")
    if fields.namespace != ALL_NAMESPACES and not is_namespace(fields.namespace):
        raise InvalidInput("namespace", f"{quoted(fields.namespace)} is neither a namespace nor *.")
    grant, _ = Grant.objects.get_or_create(team=team, cluster=cluster, namespace=fields.namespace)
    record(actor, team.pk, "grant.add" if fields.granted else "grant.remove", grant)
    if not fields.granted:
        grant.delete()
    digests.invalidate(team.profiles.filter(cluster=cluster), verdict="")
    return team


def users(actor: Actor) -> QuerySet[User]:
    actor.require_installation()
    return User.objects.order_by("username")


@transaction.atomic
def save_user(actor: Actor, fields: UserFields) -> User:
    user = users(actor).filter(username=fields.username).first() or User(username=fields.username)
    if (
        user.pk
        and user.pk == actor.user_id
        and False in (fields.is_active, fields.is_administrator)
    ):
        raise InvalidInput("username", "You cannot shut yourself out; ask another administrator.")
    if fields.password is not UNSET:
        try:
            validate_password(fields.password, user)
        except ValidationError as error:
            raise InvalidInput("password", " ".join(error.messages)) from None
        user.set_password(fields.password)
    elif user.pk is None:
        raise InvalidInput("password", "A new account needs a password.", "required")
    if fields.is_active is not UNSET:
        user.is_active = fields.is_active
    if fields.is_administrator is not UNSET:
        user.is_superuser = fields.is_administrator
    action = "user.update" if user.pk else "user.create"
    user.save()
    changed = [name for name in fields.__struct_fields__[1:] if getattr(fields, name) is not UNSET]
    record(actor, None, action, user.username, ", ".join(changed))
    return user


def audit_trail(actor: Actor) -> QuerySet[AuditEvent]:
    return AuditEvent.visible_to(actor).select_related("team")
