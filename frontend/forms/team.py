"""The forms for teams, their members and grants, accounts and tokens."""

from frontend.forms.posting import Form, Text, Tick
from sizing.base.values import Json


class TeamForm(Form):
    name = Text()


class TeamChoiceForm(Form):
    """The team that is to own what a form makes. It is left out where there is only one."""

    team = Text()

    def chosen(self) -> str | None:
        name: str | None = self.checked()["team"]
        return name


class MemberForm(Form):
    username = Text()
    role = Text()


class GrantForm(Form):
    cluster = Text()
    namespace = Text()
    remove = Tick()

    def clean(self) -> Json:
        is_granted = not self.cleaned_data.pop("remove")
        return self.cleaned_data | {"granted": is_granted}


class UserForm(Form):
    """A password makes it a new account, unless the form says that it resets one."""

    username = Text()
    password = Text(strip=False)
    is_active = Text()
    is_administrator = Text()
    resets = Tick()

    def clean(self) -> Json:
        resets, stated = self.cleaned_data.pop("resets"), self.without_empty()
        return {"username": None, "is_new": "password" in stated and not resets} | stated


class TokenForm(Form):
    name = Text()
    scope = Text()
    team = Text()
    days = Text()
