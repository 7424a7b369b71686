// Playback controls (play, pause, speed, seek) and their key bindings, for positions from 0 to `lastStep`.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

class Playback {
  /** `rate` is in steps per second. `render` draws a position, which may be a fractional step. */
  constructor(container, { lastStep, rate, render, markers = [], keys = {} }) {
    Object.assign(this, { lastStep, rate, render, position: 0, frameRequestId: null });
    const createButton = (text, title, onclick) => createElement("button", { title, ariaLabel: title, onclick }, text);
    this.button = createElement("button", { className: "play", onclick: () => this.toggle() }, "Play");
    this.slider = createElement("input", {
      type: "range",
      max: lastStep,
      step: "any",
      value: 0,
      ariaLabel: "Position",
    });
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.speed = createElement(
      "select",
      { ariaLabel: "Speed" },
      ...SPEEDS.map((speed) => new Option(`${speed}×`, speed)),
    );
    this.speed.value = 1;
    const markerElements = markers.map(({ step, className }) =>
      createElement("i", { className, style: `left: calc(4px + (100% - 16px) * ${step / lastStep})` }),
    );
    container.append(
      this.button,
      createButton("‹", "Previous step", () => this.stepBy(-1)),
      createButton("›", "Next step", () => this.stepBy(1)),
      createElement("div", { className: "timeline" }, this.slider, ...markerElements),
      this.speed,
    );
    this.keys = {
      " ": () => this.toggle(),
      ArrowLeft: (event) => this.stepBy(event.shiftKey ? -50 : -1),
      ArrowRight: (event) => this.stepBy(event.shiftKey ? 50 : 1),
      Home: () => this.seek(0),
      End: () => this.seek(lastStep),
      "+": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
      ...keys,
    };
    document.addEventListener("keydown", (event) => this.handleKey(event));
    // Blur a clicked button, or the next Space key would activate it again.
    document.addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
  }

  handleKey(event) {
    const action = this.keys[event.key];
    const isButtonActivation = event.key === " " && event.target.matches?.("button:focus-visible");
    if (!action || isButtonActivation || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  }

  seek(position) {
    this.slider.value = this.position = Math.min(Math.max(position, 0), this.lastStep);
    this.render(this.position);
  }

  stepBy(steps) {
    this.pause();
    this.seek((steps > 0 ? Math.floor : Math.ceil)(this.position) + steps);
  }

  changeSpeed(indexDelta) {
    this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + indexDelta, 0), SPEEDS.length - 1);
  }

  toggle() {
    if (this.frameRequestId === null) this.play();
    else this.pause();
  }

  play() {
    this.pause();
    if (this.position >= this.lastStep) this.seek(0);
    let previousTime = null;
    const advance = (now) => {
      const seconds = Math.min((now - (previousTime ?? now)) / 1000, 0.25); // no jump after the tab was hidden
      previousTime = now;
      this.frameRequestId = requestAnimationFrame(advance);
      this.seek(this.position + seconds * this.rate * this.speed.value);
      if (this.position >= this.lastStep) this.pause();
    };
    this.frameRequestId = requestAnimationFrame(advance);
    this.button.textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.frameRequestId);
    this.frameRequestId = null;
    this.button.textContent = "Play";
  }
}
