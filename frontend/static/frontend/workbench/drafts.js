// What the workbench holds, kept with the tab's history entry: it outlasts a reload and Back, and
// unlike the address it is never sent anywhere, so it may hold secrets.

// Another person may have logged in since.
const { owner } = document.body.dataset;

export function keptDraft() {
  return history.state?.owner === owner ? history.state.draft : null;
}

export function keepDraft(draft, query) {
  try {
    history.replaceState({ owner, draft }, "", query && `?${query}${location.hash}`);
  } catch {
    // Browsers limit how often this may be done. The next change keeps it.
  }
}

/** Whether `after` is `before` with a part changed, rather than another text. */
export function isEditOf(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return before.trim() !== "" && 2 * (head + tail) >= before.length;
}
