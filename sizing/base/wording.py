"""Amounts, as findings and advice say them."""

import math


def mib(size_mib: float) -> str:
    return (
        f"{size_mib / 1024:,.1f} GiB" if abs(size_mib) >= 10240 else f"{math.ceil(size_mib):,} MiB"
    )


def size(size_bytes: float) -> str:
    return mib(size_bytes / 2**20) if size_bytes >= 2**20 else f"{size_bytes / 1024:,.0f} KiB"


def seconds(time_ms: float) -> str:
    return f"{time_ms / 60_000:,.0f} min" if time_ms >= 600_000 else f"{time_ms / 1000:,.1f} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(time_seconds: float, like_seconds: float | None = None) -> str:
    """A run's length, about as finely as it can be predicted, in the unit of `like_seconds`."""
    scale_minutes, minutes = (like_seconds or time_seconds) / 60, time_seconds / 60
    if scale_minutes < 2:
        return f"{time_seconds:,.0f} s"
    if scale_minutes < 120:
        return f"{round(minutes, 1 if scale_minutes < 10 else 0):,g} min"
    return f"{round(minutes / 60, 1):,g} h"
