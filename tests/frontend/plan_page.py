"""A plan's page as a browser holds it: its forms post what they were drawn with."""

from html.parser import HTMLParser

from tests.planning.plans import sized


class Page(HTMLParser):
    def __init__(self, api, path):
        super().__init__()
        response = api.send("GET", path)
        assert response.status_code == 200
        self.api, self.text, self.forms = api, response.text, []
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action", ""), {}))
        elif tag == "input" and "name" in given:
            is_box = given.get("type") == "checkbox"
            if not is_box or "checked" in given:
                self._add(given["name"], given.get("value", "on" if is_box else ""))
        elif tag == "select":
            self._select = given.get("name")
        elif tag == "option" and "selected" in given:
            self._option = given

    def handle_data(self, text):
        if option := vars(self).pop("_option", None):
            self._add(self._select, option.get("value", text))

    def _add(self, name, value):
        self.forms[-1][1].setdefault(name, []).append(value)

    def post(self, action, typed=None):
        """Send the last form whose action ends so. A typed None unticks a box."""
        path, fields = [each for each in self.forms if each[0].endswith(f"/{action}/")][-1]
        data = {name: v for name, v in (fields | (typed or {})).items() if v is not None}
        return self.api.client.post(path, data, headers={"X-Requested-With": "tests"})

    def save(self, action, typed=None):
        response = self.post(action, typed)
        assert response.status_code == 200, response.content
        return response.json()["location"]

    def refusal(self, action, typed=None):
        response = self.post(action, typed)
        [error] = response.json()["errors"]
        return response.status_code, error["field"], error["message"]


class StoredPlan:
    """Jobs a, b and c, each of 3 cores and 10Gi, nightly at 02:00 for an hour."""

    def __init__(self, api, target=None, job=None):
        nightly = {"job": job or sized(), "schedule": "0 2 * * *", "duration_minutes": 60}
        self.api = api
        self.ids = [api.ok("POST", "profiles/", nightly | {"key": key})["id"] for key in "abc"]
        body = {
            "name": "Nights",
            "items": [{"profile": each} for each in self.ids],
            "target": target or {"quota": {"requests.memory": "25Gi"}},
        }
        self.path = f"plans/{api.ok('POST', 'plans/', body)['id']}/"

    def open(self):
        return Page(self.api, f"/{self.path}")

    def get(self):
        return self.api.ok("GET", self.path)

    def patch(self, **fields):
        return self.api.ok("PATCH", self.path, fields)

    def column(self, name):
        return [each[name] for each in self.get()["items"]]

    def timing_of(self, profile):
        stored = self.api.ok("GET", f"profiles/{profile}/")
        return stored["schedule"], stored["duration_minutes"]
