// Keeps the page in step with the what-if: asks the server, and draws the parts that it sends back.
import { Refused, request } from "../connection.js";
import { redrawRegions, update } from "../regions.js";
import { keepDraft, keptDraft } from "./drafts.js";
import { placeSliders } from "./sliders.js";
import { WhatIf } from "./what-if.js";

const RETRY_MS = 2000;
// The side columns cost as much to draw as the pod and the verdict. In a quick drag they follow at
// this interval, and as soon as the slider has rested for this long.
const SIDES_EVERY_MS = 300;
const REST_MS = 80;

export const byId = (id) => document.getElementById(id);
export const root = byId("workbench");
const start = JSON.parse(root.dataset.start);
const draft = keptDraft();
export const state = { ...start.state, ...draft };
export const whatIf = new WhatIf(state);
/** `input` is the one whose moves replace the last step, rather than add one. */
export const gesture = { input: null };
let address = null;
let isAsking = false;
let isOutdated = false;
let sidesDueAt = 0;
let restTimer = null;

export function post(url, extra = {}) {
  const headers = { "X-CSRFToken": root.dataset.csrf, "Content-Type": "application/json" };
  return request(url, { method: "POST", headers, body: JSON.stringify({ ...state, ...extra }) });
}

export function showTrouble(message) {
  update(byId("trouble"), { textContent: message, hidden: !message });
  if (message) byId("trouble").scrollIntoView({ block: "nearest" });
}

/** One request at a time, so a slow answer can never arrive after a newer one. */
export async function refresh() {
  isOutdated = true;
  whatIf.sum = null;
  clearTimeout(restTimer);
  update(byId("undo"), { disabled: !whatIf.canUndo });
  update(byId("reset"), { disabled: !whatIf.hasSteps });
  if (isAsking) return;
  isAsking = true;
  root.setAttribute("aria-busy", "true");
  while (isOutdated) {
    isOutdated = false;
    const sentSteps = state.steps;
    keep();
    try {
      await ask();
    } catch (error) {
      if (error instanceof Refused) showRefused(error, sentSteps);
      else isOutdated = await new Promise((retry) => setTimeout(retry, RETRY_MS, true));
    }
  }
  isAsking = false;
  root.removeAttribute("aria-busy");
}

async function ask() {
  const skips_sides = state.is_dragging && performance.now() < sidesDueAt;
  show(await (await post(root.dataset.view, { skips_sides })).json());
  if (!skips_sides) sidesDueAt = state.is_dragging ? performance.now() + SIDES_EVERY_MS : 0;
  else if (!isOutdated) restTimer = setTimeout(refreshSides, REST_MS);
}

function refreshSides() {
  sidesDueAt = 0;
  refresh();
}

function showRefused({ field, message }, sentSteps) {
  const step = sentSteps[/^steps\[(\d+)\]/.exec(field)?.[1]];
  if (!step) return showTrouble(message);
  whatIf.leaveOut(step, message);
  gesture.input = null;
  isOutdated = true;
}

function keep(query) {
  if (!state.is_dragging) keepDraft(state, query);
}

function show(answer) {
  const anchorTop = gesture.input?.getBoundingClientRect().top;
  showTrouble(whatIf.refusal);
  redrawRegions(answer.regions ?? {});
  root.classList.toggle("bench-partial", Boolean(answer.is_partial));
  const inert = root.classList.toggle("bench-unreadable", Boolean(answer.is_unreadable));
  for (const part of root.querySelectorAll(".bench-follows")) update(part, { inert });
  address = answer.address;
  if (!isOutdated) keep(address);
  if (answer.is_unreadable) return;
  update(byId("title"), { textContent: answer.title });
  if (!isOutdated) showInputs(answer);
  // A table above may have grown, and the slider must stay under the pointer.
  if (gesture.input) scrollBy(0, gesture.input.getBoundingClientRect().top - anchorTop);
}

function showInputs({ sliders, fields, format, cluster, job_index, changes }) {
  whatIf.sum = changes;
  placeSliders(sliders, gesture.input);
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
  for (const select of root.querySelectorAll("[data-state=cluster]"))
    update(select, { value: cluster });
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

// A link to a part of the page makes a history entry of its own.
addEventListener("hashchange", () => address && keep(address));

showState();
if (draft) refresh();
else {
  byId("reset").disabled = !whatIf.hasSteps;
  byId("no-draft")?.removeAttribute("hidden");
  showInputs(start.view);
}
