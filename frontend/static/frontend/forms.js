// Forms are posted in the background, so that a refusal leaves everything as it was typed.
import { refusalIn, showOffline } from "./connection.js";
import { redrawRegions } from "./regions.js";

const TYPED = ["text", "number", "textarea"];
const UNSAVED = "What you typed elsewhere on this page is not saved, and will be lost. Go on?";

export function showRefusal(form, refusal) {
  form.querySelector(".refusal")?.remove();
  for (const each of form.querySelectorAll("[aria-invalid]")) each.removeAttribute("aria-invalid");
  if (!refusal) return;
  const path = (refusal.field ?? "").replace(/\[\d+\]/, "");
  const field = [...form.elements].find(
    ({ name, type }) => name && type !== "hidden" && `.${path}`.endsWith(`.${name}`),
  );
  const label = field?.labels?.[0]?.firstChild.textContent.trim();
  const notice = Object.assign(document.createElement("p"), {
    className: "notice notice-error refusal",
    role: "alert",
    textContent: label ? `${label}: ${refusal.message}` : refusal.message,
  });
  form.append(notice);
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
  notice.scrollIntoView({ block: "nearest" });
}

export function follow({ location: address, regions }) {
  if (regions) redrawRegions(regions);
  else if (new URL(address, location).href === location.href.split("#")[0]) location.reload();
  else location.assign(address);
}

function dataOf(form, submitter) {
  const data = new FormData(form, submitter);
  data.delete("file");
  for (const input of form.querySelectorAll("[type=file]")) {
    for (const file of input.files) {
      const path = file.webkitRelativePath || file.name;
      if (!/(^|\/)(\.[^/]+|node_modules)\//.test(path)) data.append("file", file, path);
    }
  }
  return data;
}

// fetch cannot report the progress of an upload.
function post(form, submitter) {
  const progress = form.querySelector("progress");
  const request = new XMLHttpRequest();
  request.open("POST", submitter?.getAttribute("formaction") ?? form.getAttribute("action"));
  request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
  if (form.dataset.csrf) request.setRequestHeader("X-CSRFToken", form.dataset.csrf);
  request.upload.onprogress = ({ loaded, total }) => {
    if (progress) Object.assign(progress, { hidden: false, max: total, value: loaded });
  };
  request.onloadend = () => {
    form.removeAttribute("aria-busy");
    if (progress) progress.hidden = true;
    showOffline(request.status === 0);
    if (request.status === 0) return;
    const isDone = request.status === 200;
    showRefusal(form, isDone ? null : refusalIn(request.responseText, request.status));
    if (isDone) follow(JSON.parse(request.responseText));
  };
  form.setAttribute("aria-busy", "true");
  request.send(dataOf(form, submitter));
}

// Saving one form loads the page again, which would lose what was typed into another.
function hasOtherEdits(form) {
  const fields = document.querySelectorAll("form[method=post] :is(input, textarea)");
  const isTyped = ({ type, value, defaultValue }) => TYPED.includes(type) && value !== defaultValue;
  return [...fields].some((field) => field.form !== form && isTyped(field));
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const method = submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
  if (method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  const question =
    submitter?.dataset.confirm ?? form.dataset.confirm ?? (hasOtherEdits(form) && UNSAVED);
  if (!form.hasAttribute("aria-busy") && (!question || confirm(question))) post(form, submitter);
});
