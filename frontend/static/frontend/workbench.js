// The what-if is a list of steps. The server replays it, and sends back the parts to redraw.
import { Refused, request } from "./connection.js";
import { isEditOf, keepDraft, keptDraft } from "./drafts.js";
import { follow, showRefusal } from "./forms.js";
import { redrawRegions, update } from "./regions.js";
import { copy } from "./site.js";
import { mirror, moveOf, placeSliders } from "./sliders.js";

const RETRY_MS = 2000;

const byId = (id) => document.getElementById(id);
const root = byId("workbench");
const start = JSON.parse(root.dataset.start);
const draft = keptDraft(root.dataset.owner);
const state = { ...start.state, ...draft };
let view = draft ? {} : start.view;
const undoStack = [];
// The input whose moves replace the last step, rather than add one.
let gesture = null;
let isAsking = false;
let isOutdated = false;
// Whether the last thing done was to edit the text, which Undo takes back as a whole.
let isEditingText = false;
// Why a step was left out. It is shown until the next.
let refusedStep = "";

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
  update(byId("reset"), { disabled: !hasWhatIf() });
  if (isAsking) return;
  isAsking = true;
  root.setAttribute("aria-busy", "true");
  while (isOutdated) {
    isOutdated = false;
    const sentSteps = state.steps;
    keep();
    try {
      show(await (await post(root.dataset.view)).json());
    } catch (error) {
      view = { ...view, changes: null };
      if (error instanceof Refused) showRefused(error, sentSteps);
      else isOutdated = await new Promise((retry) => setTimeout(retry, RETRY_MS, true));
    }
  }
  isAsking = false;
  root.removeAttribute("aria-busy");
}

// A step that is refused is left out, or every later one would be refused with it.
function showRefused({ field, message }, sentSteps) {
  const step = sentSteps[/^steps\[(\d+)\]/.exec(field)?.[1]];
  if (!step) return showTrouble(message);
  state.steps = state.steps.filter((each) => each !== step);
  gesture = null;
  refusedStep = `That change is left out. ${message}`;
  isOutdated = true;
}

function keep(address) {
  if (!state.is_dragging) keepDraft(root.dataset.owner, state, address);
}

function hasWhatIf() {
  return Boolean(state.steps.length || state.earlier);
}

function show(answer) {
  const anchorTop = gesture?.getBoundingClientRect().top;
  showTrouble(refusedStep);
  redrawRegions(answer.regions ?? {});
  const inert = root.classList.toggle("unreadable", Boolean(answer.is_unreadable));
  for (const part of root.querySelectorAll(".follows")) update(part, { inert });
  view = answer;
  if (!isOutdated) keep(answer.address);
  if (answer.is_unreadable) return;
  update(byId("title"), { textContent: answer.title });
  if (!isOutdated) showInputs(answer);
  // A table above may have grown, and the slider must stay under the pointer.
  if (gesture) scrollBy(0, gesture.getBoundingClientRect().top - anchorTop);
}

function showInputs({ sliders, fields, format, cluster, job_index }) {
  placeSliders(sliders, gesture);
  for (const input of root.querySelectorAll("[data-field]")) {
    const isBeingTyped = input === document.activeElement && input.dataset.shown !== input.value;
    if (isBeingTyped) continue;
    update(input, { value: fields[input.dataset.field] });
    update(input.dataset, { shown: input.value });
  }
  if (format) root.querySelector("[data-state=format]").value = format;
  // The server chooses where the state names no job, or a cluster that is gone.
  state.job_index ??= job_index;
  state.cluster = cluster;
  for (const select of root.querySelectorAll("[data-state=cluster]")) select.value = cluster;
}

// The browser would put back what was in the fields, whether or not the state still says so.
function showState() {
  for (const input of root.querySelectorAll("input, select, textarea")) input.autocomplete = "off";
  byId("source").value = state.source;
  for (const name of ["variables", "error", "basis"]) {
    for (const input of root.querySelectorAll(`[data-state=${name}]`)) input.value = state[name];
  }
  for (const name of ["budget_cpu", "budget_memory"]) byId("propose")[name].value = state[name];
}

// Steps mean nothing without the job that they were made on, so Undo brings that back too.
function remember() {
  const { steps, earlier, source, source_name, job_index } = state;
  undoStack.push({ steps, earlier, source, source_name, job_index });
  isEditingText = false;
  refusedStep = "";
}

function dropSteps() {
  if (hasWhatIf()) remember();
  Object.assign(state, { steps: [], earlier: null });
}

// Once the server has answered, its sum of the steps stands for them all.
function sumSteps() {
  if (isAsking || !view.changes) return;
  const steps = Object.keys(view.changes).length ? [{ changes: view.changes }] : [];
  Object.assign(state, { steps, earlier: null });
}

function addStep(step) {
  remember();
  sumSteps();
  state.steps = [...state.steps, step];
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

// On the way to a number that is too large, its first digits were sent, and are taken back.
function refuseNumber(input) {
  const problem = input.validity.rangeOverflow ? "is too large" : "is no whole number from 0 up";
  const message = `${input.ariaLabel}: ${input.value || "that"} ${problem}, so it is left out.`;
  if (gesture === input) Object.assign(state, undoStack.pop());
  refusedStep = message;
}

// The server carries the what-if over to the new text, unless that is of another job.
function setSource(text, name, isReplaced) {
  if (!isEditingText || isReplaced) remember();
  isEditingText = true;
  if (state.steps.length) {
    sumSteps();
    const { source, job_index, steps } = state;
    const earlier = state.earlier ?? { source, job_index, steps: [] };
    state.earlier = { ...earlier, steps: [...earlier.steps, ...steps] };
  }
  if (isReplaced) {
    Object.assign(state, { job_index: null, format: "" });
    state.earlier &&= { ...state.earlier, is_replaced: true };
  }
  Object.assign(state, { source: text, source_name: name, steps: [] });
  refresh();
}

// A text area holds every line ending as \n.
function editSource({ value }) {
  const text = state.source.includes("\r\n") ? value.replaceAll("\n", "\r\n") : value;
  if (isEditOf(state.source, text)) setSource(text, state.source_name, false);
  else setSource(value, "", true);
}

// The server decodes it, as it does any other file.
async function openFile(file) {
  try {
    const headers = { "X-CSRFToken": root.dataset.csrf, "Content-Type": "application/octet-stream" };
    const response = await request(root.dataset.text, { method: "POST", headers, body: file });
    const { text } = await response.json();
    byId("source").value = text;
    setSource(text, file.name, true);
  } catch (error) {
    showTrouble(`${file.name} was not opened. ${error instanceof Refused ? error.message : ""}`);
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
  try {
    const { query, is_unreadable } = await (await post(root.dataset.view)).json();
    if (query) copy(button, `${location.origin}${location.pathname}?${query}`);
    else if (is_unreadable) showTrouble("The text cannot be read, so there is no job to link to.");
    else showTrouble("This job does not fit into a link. Save it as a profile first.");
  } catch (error) {
    if (error instanceof Refused) showTrouble(error.message);
  }
}

function undo() {
  Object.assign(state, undoStack.pop());
  isEditingText = false;
  refusedStep = "";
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
    "#source": editSource,
    "[data-state]": setState,
  },
  change: {
    "[data-slider] input": (input) => {
      const move = moveOf(input, null);
      if (input.type === "number" && !input.checkValidity()) refuseNumber(input);
      else if (input.value === "" && move.control === "max_executors") addStep({ move });
      endGesture();
    },
    "[name=hold]": () => placeSliders(null),
    "#source-file": async (input) => {
      if (input.files[0]) await openFile(input.files[0]);
      input.value = ""; // Or the same file could not be opened again.
    },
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
  const { target: form, submitter } = event;
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const fields = Object.fromEntries(new FormData(form));
  if (submitter?.name) fields[submitter.name] = Number(submitter.value);
  try {
    const answer = await (await post(root.dataset.save, fields)).json();
    keepDraft(root.dataset.owner, state.profile ? null : state);
    follow(answer);
  } catch (error) {
    const lost = { message: "The server cannot be reached, so nothing was saved." };
    showRefusal(form, error instanceof Refused ? error : lost);
    if (error.field === "revision") refresh(); // That brings what to do about the newer one.
  }
  form.removeAttribute("aria-busy");
});

// A link to a part of the page makes a history entry of its own.
addEventListener("hashchange", () => view.address && view !== start.view && keep(view.address));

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

showState();
if (draft) refresh();
else {
  byId("reset").disabled = !hasWhatIf();
  byId("no-draft")?.removeAttribute("hidden");
  showInputs(view);
}
