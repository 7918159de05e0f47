// Replacing parts of a page, without losing what the user has opened, ticked or focused there.

let chosenSegment = null;

export function chooseSegment(name) {
  chosenSegment = name === chosenSegment ? null : name;
  markSegment(document);
}

function markSegment(root) {
  for (const element of root.querySelectorAll("[data-segment]")) {
    const isChosen = element.dataset.segment === chosenSegment;
    element.classList.toggle("chosen", isChosen);
    if (element.matches("button")) element.setAttribute("aria-expanded", isChosen);
  }
}

const drawn = new WeakMap();

export function redraw(element, html) {
  if (drawn.get(element) === html) return;
  drawn.set(element, html);
  const opened = [...element.querySelectorAll("details[id][open]")].map((each) => each.id);
  const ticked = new Set([...element.querySelectorAll("input:checked")].map((each) => each.value));
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.innerHTML = html;
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const box of element.querySelectorAll("[type=checkbox]")) box.checked = ticked.has(box.value);
  markSegment(element);
  if (focused) {
    element.tabIndex = -1;
    (document.getElementById(focused.id) ?? element).focus({ preventScroll: true });
  }
}

export function redrawRegions(regions) {
  for (const [name, html] of Object.entries(regions)) {
    redraw(document.querySelector(`[data-region="${name}"]`), html);
  }
}
