"""What a file states about one job, and where; and the edit that a writer is asked to make."""

from collections.abc import Callable, Iterator
from typing import Any

from sizing.base.values import InvalidInput, Json, Value
from sizing.core.findings import Location
from sizing.core.job import ROLES, Job
from sizing.core.job.parsing import parse_job
from sizing.core.job.placeholders import PLACEHOLDER, how_to_fill
from sizing.core.spark import keys
from sizing.formats import flat
from sizing.formats.flat import Flat, Key
from sizing.formats.source import ReadOptions, Unreadable


class Place(Value, frozen=True):
    """`handle` is what the format's writer needs to find it again."""

    name: str
    line: int
    handle: Any = None


class Sheet:
    """Statements go in from the weakest to the one that wins."""

    def __init__(self, options: ReadOptions, line: int) -> None:
        self.options = options
        self.line = line
        self.values: Flat = {}
        self.declared: Json = {}
        self.typed_keys: set[str] = set()
        # Lines of what findings may name, other than the keys.
        self.landmarks: dict[str, int] = {}
        self._statements: dict[Key, list[tuple[Place, Any]]] = {}
        self._overruled: list[tuple[Place, Place]] = []

    def state(self, key: Key, value: Any, place: Place | None = None) -> None:
        """Without a place, it is what the operator passes of its own accord."""
        self.values[key] = value
        if place:
            self._statements.setdefault(key, []).append((place, value))

    def overrule(self, key: Key, winner: Place) -> None:
        """Drop a key's value, because something that is no value of that key takes its place."""
        del self.values[key]
        self._overruled += [(place, winner) for place, _ in self._statements.pop(key)]

    def places(self, key: Key) -> list[Place]:
        return [place for place, _ in self._statements.get(key, ())]

    def remark(self, section: str, place: Place, text: str) -> None:
        """Adds to a section of the job's `declared` that is by place, such as `refused`."""
        self.declared.setdefault(section, {})[place.name] = text
        self.landmarks[place.name] = place.line

    def overridden(self) -> Iterator[tuple[str, Place, str]]:
        """Each value that loses to another: its name, its place, and the winner's name."""
        for place, winner in self._overruled:
            yield place.name, place, winner.name
        for statements in self._statements.values():
            winner, winning_value = statements[-1]
            for place, value in statements[:-1]:
                if value == winning_value:
                    continue
                if place.name == winner.name:
                    yield f"An earlier {place.name}", place, "the last one"
                else:
                    yield place.name, place, winner.name

    def line_of(self, setting: str | None) -> int:
        """For a setting that the file lacks, the section in which it belongs."""
        if setting is None:
            return self.line
        if setting in self.landmarks:
            return self.landmarks[setting]
        field = tuple(setting.split("."))
        for key in (setting, field, keys.TWINS.get(field)):
            if key in self._statements:
                return self._statements[key][-1][0].line
        role = next((role for role in ROLES if role in field), "")
        return self.landmarks.get(role, self.line)

    def _refuse_open_mode(self) -> None:
        if placeholder := PLACEHOLDER.search(self.values.get(keys.DEPLOY_MODE, "")):
            message = f"The deploy mode is the placeholder {placeholder[0]}; the pods depend on it."
            raise Unreadable(message, how_to_fill(placeholder), self.line_of(keys.DEPLOY_MODE))

    def job(self, operator: str | None = None, deploy_mode: str = "cluster") -> Job:
        options = self.options
        fallbacks: Flat = {
            keys.DEPLOY_MODE: deploy_mode,
            keys.NAMESPACE: options.namespace,
            flat.SPARK_VERSION: options.spark_version,
            flat.LANGUAGE: options.language,
        }
        inherited: Flat = {k: v for k, v in options.defaults.items() if k not in self.values}
        self._refuse_open_mode()
        data = flat.unflatten({**fallbacks, **inherited, **self.values}, self.typed_keys)
        declared = data.setdefault("declared", {})
        declared |= self.declared | {"inherited_keys": list(inherited), "overridden": {}}
        for name, place, winner in self.overridden():
            declared["overridden"][name], self.landmarks[name] = winner, place.line
        try:
            return parse_job(data | {"operator": operator})
        except InvalidInput as error:
            setting = ".".join((error.field or "").split(".")[:2])
            raise Unreadable(str(error), "Correct that field.", self.line_of(setting)) from None


class Edit(Value, frozen=True):
    """`settings` differ from what the file says, with None for those to remove."""

    settings: Flat
    # Overridden values to delete.
    stale: list[Place]
    job: Job
    # Whether the file is one that we began ourselves, whose layout need not be kept.
    is_fresh: bool
    # An edit is repeated on its own outcome until nothing more changes.
    is_first_round: bool


class Reading(Value, frozen=True):
    """One job of a file. `rewrite` gives the whole file's text after an edit to it."""

    format: str
    job: Job
    sheet: Sheet
    rewrite: Callable[[Edit], str]
    # Helm's name for the template that the document came from, and the line before its first.
    chart_origin: tuple[str, int] | None = None

    def locate(self, path: str, setting: str | None = None) -> Location:
        line = self.sheet.line_of(setting)
        if self.chart_origin:
            return Location(self.chart_origin[0], max(line - self.chart_origin[1], 1))
        return Location(path, line)
