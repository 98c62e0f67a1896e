// This makes a drawn graph interactive. The picture is whole without it, and it builds no markup.

/** Strengths, from the weakest. */
const strengths = ["weak", "medium", "strong", "certain"];
const zoomStep = 1.3;
const closestZoom = 12;
/** A pointer that moves fewer pixels than this is clicking, and not dragging. */
const dragThreshold = 4;

/** Viewport pans and zooms a picture by changing its viewBox. */
class Viewport {
  /** @param {SVGSVGElement} picture */
  constructor(picture) {
    this.picture = picture;
    this.view = picture.viewBox.baseVal;
    this.whole = { x: 0, y: 0, width: this.view.width, height: this.view.height };
    /** This is set from the end of a drag until the next press, so that the drag's click selects nothing. */
    this.dragged = false;
    picture.addEventListener("pointerdown", (event) => this.drag(event));
    picture.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  fit() {
    Object.assign(this.view, this.whole);
  }

  /** Returns how many pixels one unit of the picture takes. */
  scale() {
    return this.picture.getScreenCTM()?.a ?? 1;
  }

  /**
   * Moves the view by some pixels, never so far that its middle leaves the picture.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { view, whole } = this;
    const scale = this.scale();
    view.x = Math.min(Math.max(view.x + right / scale, -view.width / 2), whole.width - view.width / 2);
    view.y = Math.min(Math.max(view.y + down / scale, -view.height / 2), whole.height - view.height / 2);
  }

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} [still] The point of the picture that stays in place. The default is the middle.
   */
  zoom(factor, still = { x: this.view.x + this.view.width / 2, y: this.view.y + this.view.height / 2 }) {
    const { view, whole } = this;
    const width = Math.min(Math.max(view.width / factor, whole.width / closestZoom), whole.width * zoomStep);
    const ratio = width / view.width;
    view.x = still.x - (still.x - view.x) * ratio;
    view.y = still.y - (still.y - view.y) * ratio;
    view.width = width;
    view.height *= ratio;
  }

  /**
   * The wheel alone scrolls the page. A pinch on a touchpad arrives as the wheel with Ctrl.
   * @param {WheelEvent} event
   */
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) {
      return;
    }
    event.preventDefault();
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.picture.getScreenCTM()?.inverse());
    this.zoom(zoomStep ** Math.min(Math.max(-event.deltaY / 50, -1), 1), pointer);
  }

  /** @param {PointerEvent} press */
  drag(press) {
    this.dragged = false;
    let last = press;
    const ended = new AbortController();
    /** @param {PointerEvent} event */
    const move = (event) => {
      this.dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > dragThreshold;
      if (this.dragged) {
        this.pan(last.clientX - event.clientX, last.clientY - event.clientY);
        last = event;
      }
    };
    window.addEventListener("pointermove", move, { signal: ended.signal });
    window.addEventListener("pointerup", () => ended.abort(), { signal: ended.signal });
    window.addEventListener("pointercancel", () => ended.abort(), { signal: ended.signal });
  }

  /**
   * Brings a box into view if it is outside.
   * @param {Element} box
   */
  reveal(box) {
    const inner = box.getBoundingClientRect();
    const outer = this.picture.getBoundingClientRect();
    const right = Math.max(inner.right - outer.right, 0) + Math.min(inner.left - outer.left, 0);
    const down = Math.max(inner.bottom - outer.bottom, 0) + Math.min(inner.top - outer.top, 0);
    this.pan(right, down);
  }
}

/** LinkGraph is the element around a picture. It sends the event "choose" when a box is chosen, with what to expand as its detail. */
class LinkGraph extends HTMLElement {
  /** @type {SVGElement[]} */
  boxes = [];
  /** @type {SVGElement[]} */
  lines = [];
  removed = new AbortController();

  connectedCallback() {
    const picture = /** @type {SVGSVGElement} */ (this.querySelector(".picture"));
    const controls = /** @type {HTMLFormElement} */ (this.querySelector(".controls"));
    const viewport = new Viewport(picture);
    this.boxes = /** @type {SVGElement[]} */ ([...picture.querySelectorAll(".box")]);
    this.lines = /** @type {SVGElement[]} */ ([...picture.querySelectorAll(".line")]);
    for (const box of this.boxes) {
      box.setAttribute("role", "button");
      box.tabIndex = 0;
      box.addEventListener("focus", () => viewport.reveal(box));
    }
    this.select(null);
    controls.hidden = false;
    this.show(".hint", true);

    picture.addEventListener("click", (event) => viewport.dragged || this.choose(event));
    picture.addEventListener("keydown", (event) => this.press(event, viewport));
    controls.addEventListener("input", () => this.filter());
    controls.addEventListener("submit", (event) => event.preventDefault());
    this.field("in").addEventListener("click", () => viewport.zoom(zoomStep));
    this.field("out").addEventListener("click", () => viewport.zoom(1 / zoomStep));
    this.field("fit").addEventListener("click", () => viewport.fit());
    // Paper does not show the controls, so a filtered picture would pass there for the whole one.
    const showAll = () => {
      controls.reset();
      this.filter();
      viewport.fit();
    };
    window.addEventListener("beforeprint", showAll, { signal: this.removed.signal });
  }

  disconnectedCallback() {
    this.removed.abort();
  }

  /** @param {string} name */
  field(name) {
    return /** @type {HTMLInputElement} */ (this.querySelector(`[name="${name}"]`));
  }

  /**
   * @param {string} selector
   * @param {boolean} shown
   */
  show(selector, shown) {
    this.querySelector(selector)?.toggleAttribute("hidden", !shown);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Viewport} viewport
   */
  press(event, viewport) {
    const step = 60;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      Enter: () => this.choose(event),
      " ": () => this.choose(event),
      Escape: () => this.select(null),
      ArrowLeft: () => viewport.pan(-step, 0),
      ArrowRight: () => viewport.pan(step, 0),
      ArrowUp: () => viewport.pan(0, -step),
      ArrowDown: () => viewport.pan(0, step),
      "+": () => viewport.zoom(zoomStep),
      "=": () => viewport.zoom(zoomStep),
      "-": () => viewport.zoom(1 / zoomStep),
      0: () => viewport.fit(),
    };
    const action = actions[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }

  /** @param {Event} event */
  choose(event) {
    const box = this.boxes.find((candidate) => event.composedPath().includes(candidate));
    this.select(box?.dataset.id ?? null);
    if (box) {
      this.dispatchEvent(new CustomEvent("choose", { bubbles: true, detail: { id: box.dataset.id, expand: box.dataset.expand } }));
    }
  }

  /**
   * Shows a box's panel, and dims all that is not joined to it.
   * @param {string | null} id
   */
  select(id) {
    const near = new Set([id]);
    for (const line of this.lines) {
      const { from = "", to = "" } = line.dataset;
      const touches = from === id || to === id;
      line.classList.toggle("faint", id !== null && !touches);
      if (touches) {
        near.add(from).add(to);
      }
    }
    for (const box of this.boxes) {
      box.classList.toggle("faint", id !== null && !near.has(box.dataset.id ?? ""));
      box.setAttribute("aria-pressed", String(box.dataset.id === id));
    }
    for (const panel of this.querySelectorAll("section")) {
      panel.hidden = panel.dataset.for !== id;
    }
  }

  /**
   * Selects a box and moves the keyboard to it, as if it had just been chosen.
   * @param {string} id
   */
  resume(id) {
    const box = this.boxes.find((candidate) => candidate.dataset.id === id);
    this.select(box ? id : null);
    box?.focus({ preventScroll: true });
  }

  /** Draws each line as it stood on the chosen day, and hides those that the controls leave out. */
  filter() {
    const asked = this.field("day").defaultValue;
    const day = this.field("day").value || asked;
    const weakest = strengths.indexOf(this.field("strength").value);
    const joined = new Set();
    for (const line of this.lines) {
      const steps = (line.dataset.timeline ?? "").split(",").map((step) => step.split(" "));
      const [, look, strength] = steps.findLast(([from]) => from <= day) ?? steps[0];
      const ofAnotherTime = look === "later" || look === "ended";
      const hidden = strengths.indexOf(strength) < weakest || (this.field("only").checked && ofAnotherTime);
      line.classList.remove(...steps.map((step) => step[1]));
      line.classList.add(look);
      line.classList.toggle("filtered", hidden);
      if (!hidden) {
        joined.add(line.dataset.from).add(line.dataset.to);
      }
    }
    for (const box of this.boxes) {
      box.classList.toggle("filtered", !box.classList.contains("company") && !joined.has(box.dataset.id));
    }
    const historyFrom = this.dataset.historyFrom;
    this.show(".other-day", day !== asked);
    this.show(".unreached", !historyFrom || day < historyFrom);
  }
}

customElements.define("link-graph", LinkGraph);
