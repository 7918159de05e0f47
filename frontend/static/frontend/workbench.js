// The what-if is a list of steps. The server replays it, and sends back the parts to redraw.
import { Refused, request } from "./connection.js";
import { follow, showRefusal } from "./forms.js";
import { redrawRegions, update } from "./regions.js";
import { copy } from "./site.js";
import { mirror, moveOf, placeSliders } from "./sliders.js";

const RETRY_MS = 2000;

const byId = (id) => document.getElementById(id);
const root = byId("workbench");
const start = JSON.parse(root.dataset.start);
const state = start.state;
let view = start.view;
const undoStack = [];
// The input whose moves replace the last step, rather than add one.
let gesture = null;
let isAsking = false;
let isOutdated = false;

function post(url, extra = {}) {
  const headers = { "X-CSRFToken": root.dataset.csrf, "Content-Type": "application/json" };
  return request(url, { method: "POST", headers, body: JSON.stringify({ ...state, ...extra }) });
}

function showTrouble(message) {
  update(byId("trouble"), { textContent: message, hidden: !message });
  if (message) byId("trouble").scrollIntoView({ block: "nearest" });
}

// One request at a time, so a slow answer can never arrive after a newer one.
async function refresh() {
  isOutdated = true;
  update(byId("undo"), { disabled: !undoStack.length });
  update(byId("reset"), { disabled: !state.steps.length });
  if (isAsking) return;
  isAsking = true;
  root.setAttribute("aria-busy", "true");
  while (isOutdated) {
    isOutdated = false;
    try {
      show(await (await post(root.dataset.view)).json());
    } catch (error) {
      view = { ...view, changes: null };
      if (error instanceof Refused) showTrouble(`${error.message} Undo takes the last step back.`);
      else isOutdated = await new Promise((retry) => setTimeout(retry, RETRY_MS, true));
    }
  }
  isAsking = false;
  root.removeAttribute("aria-busy");
}

function show(answer) {
  const anchorTop = gesture?.getBoundingClientRect().top;
  showTrouble("");
  redrawRegions(answer.regions ?? {});
  const inert = root.classList.toggle("unreadable", Boolean(answer.is_unreadable));
  for (const part of root.querySelectorAll(".follows")) update(part, { inert });
  view = answer;
  if (answer.is_unreadable) return;
  update(byId("title"), { textContent: answer.title });
  if (!isOutdated) showInputs(answer);
  // A table above may have grown, and the slider must stay under the pointer.
  if (gesture) scrollBy(0, gesture.getBoundingClientRect().top - anchorTop);
}

function showInputs({ sliders, fields, format, query }) {
  placeSliders(sliders, gesture);
  for (const input of root.querySelectorAll("[data-field]")) {
    const isBeingTyped = input === document.activeElement && input.dataset.shown !== input.value;
    if (isBeingTyped) continue;
    update(input, { value: fields[input.dataset.field] });
    update(input.dataset, { shown: input.value });
  }
  if (format) root.querySelector("[data-state=format]").value = format;
  const isPasted = query?.startsWith("job=");
  if (query && !isPasted && (undoStack.length || location.search)) {
    history.replaceState(null, "", `?${query}`);
  }
}

// Steps mean nothing without the job that they were made on, so Undo brings that back too.
function remember() {
  const { steps, source, source_name, packed, job_index } = state;
  undoStack.push({ steps, source, source_name, packed, job_index });
}

function dropSteps() {
  if (state.steps.length) remember();
  state.steps = [];
}

function addStep(step) {
  remember();
  // Once the server has answered, its sum of the steps stands for them all.
  const earlier = !isAsking && view.changes ? [{ changes: view.changes }] : state.steps;
  state.steps = [...earlier, step];
  state.proposes = false;
  refresh();
}

function move(input) {
  const value = mirror(input);
  if (value === null) return;
  const step = { move: moveOf(input, value) };
  state.is_dragging = input.type === "range";
  state.shows_inside = root.querySelector(`#${step.move.role}-inside`)?.open ?? true;
  state.shows_peaks = byId("runs") !== null;
  if (gesture !== input) {
    gesture = input;
    return addStep(step);
  }
  state.steps = [...state.steps.slice(0, -1), step];
  refresh();
}

function endGesture() {
  gesture = null;
  state.is_dragging = false;
  refresh();
}

function setSource(text, name) {
  dropSteps();
  Object.assign(state, { source: text, source_name: name, packed: "", format: "" });
  if (!state.profile) history.replaceState(null, "", location.pathname);
  refresh();
}

// A text area would change the file's line endings, so its text goes to the server as it is.
async function openFile(file) {
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    const text = decoder.decode(await file.arrayBuffer());
    byId("source").value = text;
    setSource(text, file.name);
  } catch {
    showTrouble(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

async function download() {
  try {
    const response = await post(root.dataset.download);
    const disposition = response.headers.get("Content-Disposition");
    const [, plain, encoded] = /filename="(.*)"|filename\*=utf-8''(.*)/.exec(disposition);
    const href = URL.createObjectURL(await response.blob());
    const name = plain ?? decodeURIComponent(encoded);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 10_000, href);
  } catch (error) {
    if (error instanceof Refused) showTrouble(error.message);
  }
}

async function copyLink(button) {
  const { query } = await (await post(root.dataset.view)).json();
  if (query) copy(button, `${location.origin}${location.pathname}?${query}`);
  else showTrouble("This job does not fit into a link. Save it as a profile first.");
}

function undo() {
  Object.assign(state, undoStack.pop());
  byId("source").value = state.source;
  endGesture();
}

function applyChanges({ dataset }, click) {
  if (click.detail > 1) return; // By a double click's second half, another fix may be in its place.
  if ("answersError" in dataset) byId("error").value = state.error = state.error_pod = "";
  addStep({ changes: JSON.parse(dataset.changes) });
}

function setState(input) {
  const name = input.dataset.state;
  if (name === "job_index") dropSteps();
  state[name] = name === "job_index" ? Number(input.value) : input.value;
  if (name === "error") state.error_pod = "";
  refresh();
}

const HANDLERS = {
  input: {
    "[data-slider] input": move,
    "#source": (area) => setSource(area.value, state.source_name),
    "[data-state]": setState,
  },
  change: {
    "[data-slider] input": (input) => {
      const move = moveOf(input, null);
      if (input.value === "" && move.control === "max_executors") addStep({ move });
      endGesture();
    },
    "[name=hold]": () => placeSliders(null),
    "#source-file": (input) => input.files[0] && openFile(input.files[0]),
    "[data-field]": (input) => {
      input.dataset.shown = input.value;
      addStep({ field: [input.dataset.field, input.value] });
    },
  },
  // A slider that is let go where it was picked up sends no change event.
  pointerup: { "[type=range]": () => setTimeout(() => gesture && endGesture()) },
  click: {
    "[data-changes]": applyChanges,
    "[data-automatic]": (button) => addStep({ move: moveOf(button, null) }),
    "[data-error-pod]": ({ dataset }) => {
      state.error_pod = dataset.errorPod;
      refresh();
    },
    "button[data-download]": download,
    "#copy-link": copyLink,
    "#undo": undo,
    "#reset": () => {
      dropSteps();
      refresh();
    },
  },
};

for (const [type, handlers] of Object.entries(HANDLERS)) {
  root.addEventListener(type, (event) => {
    const selector = Object.keys(handlers).find((each) => event.target.closest(each));
    if (selector) handlers[selector](event.target.closest(selector), event);
  });
}

byId("propose").addEventListener("submit", (event) => {
  event.preventDefault();
  Object.assign(state, Object.fromEntries(new FormData(event.target)), { proposes: true });
  refresh();
});

byId("save").addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  try {
    follow(await (await post(root.dataset.save, fields)).json());
  } catch (error) {
    const lost = { message: "The server cannot be reached, so nothing was saved." };
    showRefusal(event.target, error instanceof Refused ? error : lost);
  }
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, input:not([type=range], [type=radio])");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) undo();
});

for (const input of root.querySelectorAll("[data-state=basis]")) input.value = state.basis;
byId("reset").disabled = !state.steps.length;
showInputs(view);
