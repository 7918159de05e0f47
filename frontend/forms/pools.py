"""The form that describes or corrects a pool."""

from django import forms
from django.http import QueryDict
from msgspec.structs import asdict

from frontend.forms.editing import EditForm, Texts
from frontend.forms.posting import Form, Text, Words
from sizing.base.values import InvalidInput, Json, fields_as, quoted
from sizing.core.snapshot.described_pools import PoolDescription

# Typed in place of taints, to take away those that the cluster shows.
_NO_TAINTS = "none"


class PoolNameForm(Form):
    name = forms.CharField(required=False)


class PoolForm(EditForm):
    instance_type = Text()
    cpu = Text()
    memory = Text()
    disk = Text()
    gpus = Text()
    max_pods = Text()
    max_nodes = Text()
    hourly_price = Text()
    labels = Words()
    taints = Words()

    def __init__(self, stored: PoolDescription, post: QueryDict | None = None) -> None:
        self._stored = asdict(stored)
        labels = ", ".join(f"{key}={value}" for key, value in stored.labels.items())
        taints = _NO_TAINTS if stored.taints == () else ", ".join(stored.taints or ())
        super().__init__(post, initial=self._stored | {"labels": labels, "taints": taints})

    def description(self, shown: Texts | None) -> PoolDescription:
        edits: Json = self.edits(shown)
        if "labels" in edits:
            edits["labels"] = dict(map(_label, edits["labels"]))
        if "taints" in edits:
            edits["taints"] = [] if edits["taints"] == [_NO_TAINTS] else edits["taints"] or None
        return fields_as(self._stored | edits, PoolDescription)


def _label(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InvalidInput("labels", f"Write {quoted(text)} as name=value.")
    return key.strip(), value.strip()
