"""The page of runs that have no job, and what can be decided for them."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.runs import AttachForm
from frontend.forms.team import TeamChoiceForm
from frontend.views.common import back, done, page_of
from sizing.base.values import check_storable
from sizing.models import RunGroup
from sizing.services.runs import choices, waiting
from sparkgauge.web.requester import actor_of

_GROUPS_A_PAGE = 25
_MOST_CHOICES = 200


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    actor, words = actor_of(request), request.GET.get("q", "").strip()
    check_storable(words, "q")
    wanted = Q(name__icontains=words) | Q(namespace__icontains=words)
    groups = waiting.with_figures(waiting.groups(actor).filter(wanted))
    page = page_of(request, groups, _GROUPS_A_PAGE)
    context = {
        "q": words,
        "page": page,
        "rows": [(group, choices.offer_for(actor, group)) for group in page],
        "chosen": choices.remembered(actor).filter(wanted)[:_MOST_CHOICES],
        "is_matching": RunGroup.visible_to(actor).exclude(due_at=None).exists(),
    }
    return render(request, "runs/unmatched.html", context)


@require_POST
def attach(request: HttpRequest, id: int) -> HttpResponse:
    actor = actor_of(request)
    choices.find_to_decide(actor, id)
    group = choices.attach(actor, id, AttachForm(request.POST).read(choices.Attachment).profile)
    message = f"The runs of {group} go to {group.profile}, later ones too."
    return done(request, back(request, "unmatched_runs"), message)


@require_POST
def make_profile(request: HttpRequest, id: int) -> HttpResponse:
    fields = TeamChoiceForm(request.POST).read(choices.NewProfile)
    group = choices.make_profile(actor_of(request), id, fields)
    message = f"Made the job {group.profile}, with the settings of its newest run."
    return done(request, back(request, "unmatched_runs"), message)


@require_POST
def undo(request: HttpRequest, id: int) -> HttpResponse:
    group = choices.undo(actor_of(request), id)
    message = f"The runs of {group} go by their evidence again."
    return done(request, back(request, "unmatched_runs"), message)
