"""When a schedule fires, as minutes into one week. Its Sunday runs into its own Monday."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from sizing.core.values import InvalidInput, quoted

DAY_MINUTES = 24 * 60
WEEK_MINUTES = 7 * DAY_MINUTES
DAY_NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
FOUR_YEARS = timedelta(days=4 * 365 + 1)

_WEEK = timedelta(weeks=1)
_SOME_MONDAY = datetime(2024, 1, 1, tzinfo=UTC)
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


def week_start(now: datetime, time_zone: str) -> datetime:
    local = now.astimezone(zone_named(time_zone))
    return (local - timedelta(days=local.weekday())).replace(
        hour=0, minute=0, second=0, microsecond=0
    )


def check_schedule(schedule: str, time_zone: str | None) -> None:
    starts_in_week(schedule, time_zone, _SOME_MONDAY)


def starts_in_week(schedule: str, time_zone: str | None, monday: datetime) -> tuple[int, ...]:
    """On the wall clock of `monday`'s zone. An hour that it shows twice is there once."""
    return _starts(schedule.strip(), time_zone, monday, str(monday.tzinfo))


@lru_cache(maxsize=1024)
def _starts(schedule: str, time_zone: str | None, monday: datetime, _zone: str) -> tuple[int, ...]:
    if own := _OWN_ZONE.fullmatch(schedule):
        time_zone, schedule = own[1], own[2]
    zone = zone_named(time_zone)
    if step := _interval_minutes(schedule):
        # A start in what is left of the week would come too soon before Monday's.
        return tuple(number * step for number in range(WEEK_MINUTES // step or 1))
    cron, starts = _as_cron(schedule), set()
    try:
        if len(cron.split()) != 5:
            raise CronSimError("it needs five fields")
        for moment in CronSim(cron, monday.astimezone(zone) - timedelta(seconds=1)):
            minute = (moment.astimezone(monday.tzinfo) - monday) // timedelta(minutes=1)
            if minute >= WEEK_MINUTES:
                break
            starts.add(minute)
    except CronSimError as error:
        message = f"{quoted(schedule)} is not a schedule such as 0 2 * * * ({str(error).lower()})."
        raise InvalidInput("schedule", message) from None
    return tuple(sorted(starts))


def mean_starts_a_week(schedule: str) -> float:
    """In the long run, where a monthly job has less than one."""
    own = _OWN_ZONE.fullmatch(schedule.strip())
    schedule = own[2] if own else schedule.strip()
    if step := _interval_minutes(schedule):
        return WEEK_MINUTES / step
    line = _as_cron(schedule)
    cron = CronSim(line, _SOME_MONDAY)
    return len(cron.minutes) * len(cron.hours) * _mean_days_a_week(*line.split()[2:])


@lru_cache(maxsize=1024)
def _mean_days_a_week(day: str, month: str, weekday: str) -> float:
    is_weekly = day == month == "*" and not _NTH_WEEKDAY.search(weekday)
    period = _WEEK if is_weekly else FOUR_YEARS
    days = CronSim(f"0 12 {day} {month} {weekday}", _SOME_MONDAY)
    return sum(1 for _ in takewhile((_SOME_MONDAY + period).__gt__, days)) / (period / _WEEK)


def _interval_minutes(schedule: str) -> int | None:
    if not (every := _EVERY.fullmatch(schedule)):
        return None
    hours, minutes, seconds = (int(part or 0) for part in every.groups())
    return hours * 60 + minutes + -(-seconds // 60)


def shifted_schedule(schedule: str, minutes: int) -> str | None:
    """None where no single cron line says it."""
    if own := _OWN_ZONE.fullmatch(schedule.strip()):
        shifted = shifted_schedule(own[2], minutes)
        return shifted and f"{schedule.split()[0]} {shifted}"
    fields = _as_cron(schedule.strip()).split()
    if len(fields) != 5:
        return None
    cron = CronSim(" ".join(fields), _SOME_MONDAY)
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
