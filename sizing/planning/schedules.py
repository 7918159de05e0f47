"""Reading a schedule, and writing one that starts later."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from sizing.core.values import InvalidInput, Value, quoted

DAY_MINUTES = 24 * 60
WEEK_MINUTES = 7 * DAY_MINUTES
DAY_NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# For where any Monday will do. It is the first day of four years, one of them a leap year.
SOME_MONDAY = datetime(2024, 1, 1, tzinfo=UTC)

_EVERY_DAY = ("*", "*", "*")
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_EVERY = re.compile(r"@every +(?:([0-9]{1,5})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,7})s)?")
_NTH_WEEKDAY = re.compile("[#Ll]")
_OWN_ZONE = re.compile(r"(?:CRON_)?TZ=(\S+)\s+(.*)", re.DOTALL)


def zone_named(name: str | None) -> ZoneInfo:
    try:
        # Kubeflow's "Local" is its operator's zone, which in a container is UTC.
        return ZoneInfo("UTC" if name in (None, "", "Local") else str(name))
    except (KeyError, ValueError, OSError):
        message = f"{quoted(str(name))} is not a time zone such as Europe/Paris."
        raise InvalidInput("time_zone", message) from None


class Rhythm(Value, frozen=True):
    """A schedule once read: every so many minutes, or at `times` into each of cron's `days`."""

    zone: ZoneInfo
    interval_minutes: int | None = None
    times: tuple[int, ...] = ()
    days: tuple[str, ...] = _EVERY_DAY

    @property
    def is_weekly(self) -> bool:
        return self.days[:2] == ("*", "*") and not _NTH_WEEKDAY.search(self.days[2])

    @property
    def is_daily(self) -> bool:
        return self.days == _EVERY_DAY and DAY_MINUTES % (self.interval_minutes or 1) == 0

    def starts(self, monday: date, first: int, end: int) -> list[int]:
        """From one minute to before another, each counted from Monday 00:00 on its own clock."""
        if step := self.interval_minutes:
            return list(range(-(-first // step) * step, end, step))
        days: Iterable[int] = range(first // DAY_MINUTES, end // DAY_MINUTES + 1)
        if self.days != _EVERY_DAY:
            days = [at for at in days if self._fires_on(monday + timedelta(at))]
        midnights = (at * DAY_MINUTES for at in days)
        return [start for at in midnights for t in self.times if first <= (start := at + t) < end]

    def _fires_on(self, day: date) -> bool:
        return day in _dates(self.days, day.year)


@lru_cache(maxsize=1024)
def _dates(days: tuple[str, ...], year: int) -> frozenset[date]:
    noons = CronSim(" ".join(("0", "12", *days)), datetime(year, 1, 1, tzinfo=UTC))
    return frozenset(each.date() for each in takewhile(lambda each: each.year == year, noons))


@lru_cache(maxsize=1024)
def rhythm_of(schedule: str, time_zone: str | None) -> Rhythm:
    """Raises InvalidInput for what is no schedule, or no time zone."""
    schedule = schedule.strip()
    if own := _OWN_ZONE.fullmatch(schedule):
        time_zone, schedule = own[1], own[2]
    zone = zone_named(time_zone)
    if every := _EVERY.fullmatch(schedule):
        hours, minutes, seconds = (int(part or 0) for part in every.groups())
        if step := hours * 60 + minutes + -(-seconds // 60):
            return Rhythm(zone, step)
    fields = _as_cron(schedule).split()
    try:
        if len(fields) != 5:
            raise CronSimError("it needs five fields")
        cron = CronSim(" ".join(fields), SOME_MONDAY)
    except CronSimError as error:
        message = f"{quoted(schedule)} is not a schedule such as 0 2 * * * ({str(error).lower()})."
        raise InvalidInput("schedule", message) from None
    times = sorted(hour * 60 + minute for hour in cron.hours for minute in cron.minutes)
    return Rhythm(zone, times=tuple(times), days=tuple(fields[2:]))


def shifted_schedule(schedule: str, minutes: int) -> str | None:
    """None where no single cron line says it."""
    if own := _OWN_ZONE.fullmatch(schedule.strip()):
        shifted = shifted_schedule(own[2], minutes)
        return shifted and f"{schedule.split()[0]} {shifted}"
    fields = _as_cron(schedule.strip()).split()
    if len(fields) != 5:
        return None
    cron = CronSim(" ".join(fields), SOME_MONDAY)
    starts = [h * 60 + m + minutes for h in cron.hours for m in cron.minutes]
    days = {each // DAY_MINUTES for each in starts}
    hours, past = {each // 60 % 24 for each in starts}, {each % 60 for each in starts}
    if len(hours) * len(past) != len(starts):
        return None
    if days != {0} and fields[2:] != ["*"] * 3:
        weekdays = {(each + min(days)) % 7 for each in cron.weekdays if isinstance(each, int)}
        if len(days) > 1 or fields[2:4] != ["*"] * 2 or _NTH_WEEKDAY.search(fields[4]):
            return None
        fields[4] = _field(weekdays, 7)
    return " ".join([_field(past, 60), _field(hours, 24), *fields[2:]])


def _as_cron(schedule: str) -> str:
    return _SHORTHANDS.get(schedule, schedule).replace("?", "*")


def _field(values: set[int], possible: int) -> str:
    return "*" if len(values) == possible else ",".join(map(str, sorted(values)))


def clock(minute: int) -> str:
    return f"{minute % DAY_MINUTES // 60:02}:{minute % 60:02}"
