"""Throttling of failed logins, and the accounts of those who come through OpenID Connect."""

import hashlib
import re
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from sizing.models import Actor, Identity, LoginFailure
from sizing.services.access.actors import record

WINDOW = timedelta(minutes=15)
MAX_FAILURES_A_NAME = 5
MAX_FAILURES_AN_ADDRESS = 50


def _digest(name: str) -> str:
    return hashlib.sha256(name.casefold().encode()).hexdigest()


def admit_attempt(name: str, address: str) -> bool:
    """An attempt counts as failed from its start, so that many at once cannot slip through."""
    attempt = LoginFailure.objects.create(name_digest=_digest(name), address=address)
    recent = LoginFailure.objects.filter(at__gt=timezone.now() - WINDOW)
    is_admitted = (
        recent.filter(name_digest=attempt.name_digest).count() <= MAX_FAILURES_A_NAME
        and recent.filter(address=address).count() <= MAX_FAILURES_AN_ADDRESS
    )
    if not is_admitted:
        attempt.delete()
    return is_admitted


def note_success(name: str) -> None:
    LoginFailure.objects.filter(name_digest=_digest(name)).delete()


class LiftLockout:
    """A password validator that refuses none: Django tells these of every password that is set."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def password_changed(self, password: str, user: User) -> None:
        note_success(user.get_username())

    def get_help_text(self) -> str:
        return ""


def forget_old_failures() -> None:
    LoginFailure.objects.filter(at__lt=timezone.now() - WINDOW).delete()


@transaction.atomic
def user_for_claims(claims: dict[str, Any]) -> User:
    """Never matched by name or email address, which a provider's users can choose."""
    lookup = {"issuer": claims["iss"], "subject": claims["sub"]}
    if identity := Identity.objects.filter(**lookup).first():
        return identity.user
    wanted = str(claims.get("preferred_username") or claims.get("email") or claims["sub"])
    name = stem = re.sub(r"[^\w.@+-]", "-", wanted)[:140]
    number = 1
    while User.objects.filter(username__iexact=name).exists():
        number += 1
        name = f"{stem}-{number}"
    user = User.objects.create_user(name)
    Identity.objects.create(user=user, **lookup)
    record(Actor(name), None, "user.create", name, "through OpenID Connect")
    return user
