"""The page of runs that have no job, and what can be decided for them."""

from django.db.models import Q
from django.http import HttpRequest, QueryDict

from frontend.forms.runs import AttachForm
from frontend.forms.team import TeamChoiceForm
from frontend.routes import Context, Done, action, shows
from frontend.views.common import back, page_of
from sizing.base.values import check_storable
from sizing.models import Actor, RunGroup
from sizing.services.runs import choices, waiting

_GROUPS_A_PAGE = 25
_MOST_CHOICES = 200


@shows("unmatched-runs/", "unmatched_runs", "runs/unmatched.html")
def listing(request: HttpRequest, actor: Actor) -> Context:
    words = request.GET.get("q", "").strip()
    check_storable(words, "q")
    wanted = Q(name__icontains=words) | Q(namespace__icontains=words)
    groups = waiting.with_figures(waiting.groups(actor).filter(wanted))
    page = page_of(request, groups, _GROUPS_A_PAGE)
    return {
        "q": words,
        "page": page,
        "rows": [(group, choices.offer_for(actor, group)) for group in page],
        "chosen": choices.remembered(actor).filter(wanted)[:_MOST_CHOICES],
        "is_matching": RunGroup.visible_to(actor).exclude(due_at=None).exists(),
    }


@action("unmatched-runs/<int:id>/attach/", "unmatched-runs-attach")
def attach(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    choices.find_to_decide(actor, id)
    group = choices.attach(actor, id, AttachForm(post).read(choices.Attachment).profile)
    message = f"The runs of {group} go to {group.profile}, later ones too."
    return Done(back(request, "unmatched_runs"), message)


@action("unmatched-runs/<int:id>/job/", "unmatched-runs-profile")
def make_profile(request: HttpRequest, actor: Actor, post: QueryDict, id: int) -> Done:
    fields = TeamChoiceForm(post).read(choices.NewProfile)
    group = choices.make_profile(actor, id, fields)
    message = f"Made the job {group.profile}, with the settings of its newest run."
    return Done(back(request, "unmatched_runs"), message)


@action("run-choices/<int:id>/undo/", "run-choice-undo")
def undo(request: HttpRequest, actor: Actor, id: int) -> Done:
    group = choices.undo(actor, id)
    message = f"The runs of {group} go by their evidence again."
    return Done(back(request, "unmatched_runs"), message)
