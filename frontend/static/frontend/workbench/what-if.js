// The what-if and its undo: a job's text, and a list of steps that the server replays on it.
// Nothing here touches the page or the network.

export class WhatIf {
  /** Why a step was left out. It is shown until the next. */
  refusal = "";
  /** The server's sum of the steps, or null while they have changed since it answered. */
  sum = null;
  #undoStack = [];
  // Whether the last thing done was to edit the text, which Undo takes back as a whole.
  #isEditingText = false;

  /** `state` is what the server is sent, as in frontend/workbench/state.py. */
  constructor(state) {
    this.state = state;
  }

  get canUndo() {
    return this.#undoStack.length > 0;
  }

  get hasSteps() {
    return Boolean(this.state.steps.length || this.state.earlier);
  }

  add(step) {
    this.#remember();
    this.#sumSteps();
    this.state.steps = [...this.state.steps, step];
    this.state.proposes = false;
  }

  replaceLast(step) {
    this.state.steps = [...this.state.steps.slice(0, -1), step];
  }

  /** A step that is refused is left out, or every later one would be refused with it. */
  leaveOut(step, reason) {
    this.state.steps = this.state.steps.filter((each) => each !== step);
    this.refusal = `That change is left out. ${reason}`;
  }

  reset() {
    if (this.hasSteps) this.#remember();
    Object.assign(this.state, { steps: [], earlier: null });
  }

  undo() {
    Object.assign(this.state, this.#undoStack.pop());
    this.#isEditingText = false;
    this.refusal = "";
  }

  /** The server carries the steps over to the new text, unless that is of another job. */
  setSource(text, name, isReplaced) {
    const { state } = this;
    if (!this.#isEditingText || isReplaced) this.#remember();
    this.#isEditingText = true;
    if (state.steps.length) {
      this.#sumSteps();
      const { source, job_index, steps } = state;
      const earlier = state.earlier ?? { source, job_index, steps: [] };
      state.earlier = { ...earlier, steps: [...earlier.steps, ...steps] };
    }
    if (isReplaced) {
      Object.assign(state, { job_index: null, format: "" });
      state.earlier &&= { ...state.earlier, is_replaced: true };
    }
    Object.assign(state, { source: text, source_name: name, steps: [] });
  }

  // Steps mean nothing without the job that they were made on, so Undo brings that back too.
  #remember() {
    const { steps, earlier, source, source_name, job_index } = this.state;
    this.#undoStack.push({ steps, earlier, source, source_name, job_index });
    this.#isEditingText = false;
    this.refusal = "";
  }

  #sumSteps() {
    if (!this.sum) return;
    const steps = Object.keys(this.sum).length ? [{ changes: this.sum }] : [];
    Object.assign(this.state, { steps, earlier: null });
  }
}
