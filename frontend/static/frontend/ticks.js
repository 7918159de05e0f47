// The ticks in the list of jobs. They last through paging, sorting and filtering, in this tab.

// Another person may log in next.
const STORAGE_KEY = `sparkgauge-ticks-${document.body.dataset.owner}`;
const form = document.querySelector("form[data-ticks]");
const boxes = () => [...form.querySelectorAll("[type=checkbox][name=id]")];
let ticked = new Set();

function show() {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...ticked]));
  for (const box of boxes()) box.checked = ticked.has(box.value);
  form.querySelector("[data-tick-all]").checked =
    boxes().every((box) => box.checked) && ticked.size;
  form.querySelector("[data-unticked]").hidden = ticked.size > 0;
  form.querySelector("[data-ticked]").hidden = ticked.size === 0;
  form.querySelector("[data-ticked] b").textContent = ticked.size;
  for (const button of form.querySelectorAll("[data-needs-ticks]")) {
    button.disabled = ticked.size !== Number(button.dataset.needsTicks);
  }
  for (const button of form.querySelectorAll("[data-confirm-unticked]")) {
    if (ticked.size) delete button.dataset.confirm;
    else button.dataset.confirm = button.dataset.confirmUnticked;
  }
}

function load() {
  ticked = new Set(JSON.parse(sessionStorage.getItem(STORAGE_KEY)));
  show();
}

function follow({ target }) {
  if (target.type !== "checkbox") return;
  for (const { value } of "tickAll" in target.dataset ? boxes() : [target]) {
    if (target.checked) ticked.add(value);
    else ticked.delete(value);
  }
  show();
}

// Ticks name their jobs, whatever filter is on now.
function send({ formData }) {
  if (!ticked.size) return;
  for (const filter of form.querySelectorAll("[type=hidden]")) formData.delete(filter.name);
  formData.delete("id");
  formData.delete("all");
  for (const id of ticked) formData.append("id", id);
}

// A job that is deleted can no longer be unticked.
document.querySelector("[data-deletes]")?.addEventListener("formdata", ({ target }) => {
  const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? [];
  sessionStorage.setItem(
    STORAGE_KEY,
    JSON.stringify(kept.filter((id) => id !== target.dataset.deletes)),
  );
});

if (form) {
  form.addEventListener("change", follow);
  form.addEventListener("formdata", send);
  form.querySelector("[data-untick]").addEventListener("click", () => {
    ticked.clear();
    show();
  });
  load();
  // Going back restores the boxes as they were, with no event.
  addEventListener("pageshow", () => setTimeout(load));
}
