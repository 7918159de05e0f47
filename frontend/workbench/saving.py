"""Saving a what-if as a profile's next revision, or as a profile of its own."""

from frontend.views.common import fields_as
from frontend.workbench.what_if import Bench
from sizing.base.values import Json
from sizing.core.edits.changes import apply, changes_between
from sizing.models import Profile, Revision
from sizing.services.profiles import profile_store


def save(bench: Bench) -> Profile:
    """With a key of its own, a profile's what-if is saved as another profile."""
    state, profile, key = bench.state, bench.profile, bench.state.key.strip()
    if profile and bench.revision and key in ("", profile.key, state.opened_key):
        return _update(bench, profile, bench.revision)
    bench.require_secrets()
    stated = {"key": key or None, "team": state.team or None, "cluster": state.cluster or None}
    fields = fields_as(stated | {"note": state.note}, profile_store.ProfileFields)
    return profile_store.create(bench.actor, fields, profile_store.Content(bench.job, bench.source))


def _update(bench: Bench, profile: Profile, opened: Revision) -> Profile:
    """What this page did not change stays as it is stored, whoever has changed it since."""
    state, content = bench.state, profile_store.Content(bench.job, bench.source)
    stated: Json = {
        "note": state.note,
        "revision": state.adds_to or state.replaces or opened.number,
    }
    if state.cluster != state.opened_cluster:
        stated["cluster"] = state.cluster or None
    if state.adds_to:
        newest = profile.head
        has_own_source = bench.readings or bench.start.variables
        content = profile_store.Content(
            apply(newest.job, changes_between(opened.job, bench.job)),
            bench.source if has_own_source else newest.source,
        )
    fields = fields_as(stated, profile_store.ProfileFields)
    return profile_store.update(bench.actor, profile.pk, fields, content)
