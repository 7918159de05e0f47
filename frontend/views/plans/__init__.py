"""The pages of plans, and what their forms do."""

from frontend.views.plans.edits import (
    add_items,
    delete,
    stagger,
    update,
    update_items,
    update_nodes,
)
from frontend.views.plans.pages import create, details, listing, quota

__all__ = [
    "add_items",
    "create",
    "delete",
    "details",
    "listing",
    "quota",
    "stagger",
    "update",
    "update_items",
    "update_nodes",
]
