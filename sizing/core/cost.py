"""What reserved resources cost, at prices that the user sets."""

from typing import Annotated

import msgspec

from sizing.base.values import Value
from sizing.core.kube.quantity import CPU, GIB, MEMORY, ONE, Amounts, gpus_in

Price = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class Prices(Value, frozen=True):
    """For one hour of one requested core, GiB and GPU."""

    cpu_hour: Price = 0
    gib_hour: Price = 0
    gpu_hour: Price = 0
    currency: Annotated[str, msgspec.Meta(max_length=8)] = "$"

    def per_hour(self, requests: Amounts) -> float:
        return (
            requests.get(CPU, 0) / ONE * self.cpu_hour
            + requests.get(MEMORY, 0) / GIB * self.gib_hour
            + gpus_in(requests) / ONE * self.gpu_hour
        )

    def describe(self, cost: float) -> str:
        figure = f"{abs(cost):,.{3 if 0 < abs(cost) < 0.1 else 2}f}"
        sign = "-" if cost < 0 else ""
        if self.currency.isalpha():
            return f"{sign}{figure} {self.currency}"
        return f"{sign}{self.currency}{figure}"
