"""The prices that a plan is costed at."""

from msgspec.structs import asdict, replace

from sizing.core.cost import LIST_PRICES, Prices
from sizing.planning.settings import PlanPrices


def prices_of(own: PlanPrices | None, cluster: Prices | None) -> tuple[Prices, list[str]]:
    """Lay the plan's prices over the cluster's. Return them, and what there is to say of them."""
    cluster = cluster or LIST_PRICES
    typed = {name: n for name, n in asdict(own or PlanPrices()).items() if n is not None}
    if not typed.keys() - {"currency"}:
        return cluster, []
    if not cluster.is_own or typed.get("currency", cluster.currency) == cluster.currency:
        return replace(cluster, **typed), []
    prices = Prices(**typed)
    rates = ("cpu_hour", "gib_hour", "gpu_hour")
    if any(getattr(cluster, name) and name not in typed for name in rates):
        currencies = f"The cluster's prices are in {cluster.currency}, not {prices.currency}"
        return prices, [f"{currencies}, so a price that the plan leaves empty counts as 0."]
    return prices, []
