"""Requests in words, rounded for the eye."""

from sizing.core.kube.quantity import CPU, GIB, MEMORY, ONE, Amounts, describe_amount


def cores(amount: int) -> str:
    return f"{amount / ONE:.3f}".rstrip("0").rstrip(".")


def gibibytes(amount: int) -> str:
    return f"{amount / GIB:,.2f}".rstrip("0").rstrip(".") + " GiB"


def pod_of(requests: Amounts) -> str:
    return f"{cores(requests.get(CPU, 0))} cpu, {describe_amount(MEMORY, requests.get(MEMORY, 0))}"


def total_of(requests: Amounts) -> str:
    return f"{cores(requests.get(CPU, 0))} cpu, {gibibytes(requests.get(MEMORY, 0))}"
