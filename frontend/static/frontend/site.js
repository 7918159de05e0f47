// The small behaviours that every page has.
import { request } from "./connection.js";
import "./forms.js";
import { chooseSegment, redraw } from "./regions.js";
import "./ticks.js";

const POLL_MS = 1000;

export async function copy(button, text) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("Copy this:", text); // A page served over plain HTTP has no clipboard.
    return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1200);
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const current = dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark");
  dataset.theme = current === "dark" ? "light" : "dark";
  // biome-ignore lint/suspicious/noDocumentCookie: plain HTTP has no Cookie Store
  document.cookie = `sparkgauge_theme=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

const ON_CLICK = {
  "[data-segment]": (element) => chooseSegment(element.dataset.segment),
  "[data-toggle-theme]": toggleTheme,
  "[data-copy]": (button) => copy(button, button.dataset.copy),
  "[data-open]": (button) => document.getElementById(button.dataset.open).showModal(),
  "[data-close]": (button) => button.closest("dialog").close(),
};

document.addEventListener("click", ({ target }) => {
  for (const [selector, act] of Object.entries(ON_CLICK)) {
    if (target.closest(selector)) act(target.closest(selector));
  }
  if (!target.closest(".top-menu")) document.querySelector(".top-menu")?.removeAttribute("open");
});

// Parts marked data-poll wait for a worker, and are fetched again until it has finished.
async function poll() {
  const waiting = document.querySelectorAll("[data-poll]");
  if (!waiting.length) return;
  try {
    const html = await (await request(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const element of waiting) {
      const now = fresh.getElementById(element.id);
      element.toggleAttribute("data-poll", now?.hasAttribute("data-poll") ?? false);
      if (now) redraw(element, now.innerHTML);
    }
  } catch {
    // The notice of a lost connection is up, and the next round tries again.
  }
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS / 3);
