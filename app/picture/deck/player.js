// Plays a film that app/picture/deck.c wrote. The film's text only ever goes to a canvas or to
// textContent, so none of it is taken for markup.

/** @typedef {[x: number, y: number, width: number, height: number]} Box */

/**
 * A line or a block as geometry, in a cell of Film.cell.
 * @typedef {object} Shape
 * @property {Box[]} boxes
 * @property {Box[]} holes  cut out of them
 * @property {number} coverage  of the boxes, up to 255
 * @property {[number, number][]} path
 * @property {number} stroke  the path's width; 0 fills it
 */

/**
 * The right half of a wide character has no text.
 * @typedef {{text: string, bold?: boolean, underline?: boolean, shape?: Shape}} Glyph
 */

/**
 * What differs from the frame before.
 * @typedef {object} Frame
 * @property {number} n  how long it lasts, in ticks of Film.rate
 * @property {(number | [tile: number, count: number])[]} c  its cells, row by row: a tile, a run of
 *     one, or minus the number of cells to pass over
 * @property {number} [background]
 * @property {string} [caption]
 * @property {string} [note]
 * @property {{caption?: string, mark?: string}[]} [cues]
 */

/**
 * @typedef {object} Film
 * @property {number} columns
 * @property {number} rows
 * @property {[width: number, height: number]} cell
 * @property {number} rate  ticks a second
 * @property {Frame[]} frames
 * @property {[glyph: number, ink: number, paper: number][]} tiles
 * @property {Glyph[]} glyphs
 * @property {string[]} colours
 */

/**
 * Where a step ends. Each of its names is a link to it.
 * @typedef {{frame: number, names: string[], label: string}} Stop
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** The film's state at one frame. */
class Reel {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.cells = new Int32Array(film.columns * film.rows);
    this.frame = -1;
    this.background = 0;
    this.caption = "";
    this.note = "";
    /** When each frame starts, in ticks. */
    this.starts = [0];
    for (const [i, frame] of film.frames.entries()) this.starts.push(this.starts[i] + frame.n);
  }

  /** @param {number} wanted  a frame */
  windTo(wanted) {
    if (wanted < this.frame) {
      this.frame = -1;
      this.caption = this.note = "";
    }
    while (this.frame < wanted) {
      const frame = this.film.frames[++this.frame];
      let at = 0;
      for (const change of frame.c) {
        const [tile, count] = typeof change === "number" ? [change, Math.max(-change, 1)] : change;
        if (tile >= 0) this.cells.fill(tile, at, at + count);
        at += count;
      }
      this.background = frame.background ?? this.background;
      this.caption = frame.caption ?? this.caption;
      this.note = frame.note ?? this.note;
    }
  }

  /**
   * @param {number} tick
   * @returns {number} the frame that is shown then
   */
  frameAt(tick) {
    let frame = tick < this.starts[this.frame] ? 0 : this.frame;
    while (frame + 1 < this.film.frames.length && this.starts[frame + 1] <= tick) frame++;
    return frame;
  }

  /**
   * @param {number} cell
   * @returns {Glyph}
   */
  glyphAt(cell) {
    return this.film.glyphs[this.film.tiles[this.cells[cell]][0]];
  }

  /** @returns {string} the screen's words, without its lines and blocks */
  text() {
    let text = "";
    this.cells.forEach((_, cell) => {
      const glyph = this.glyphAt(cell);
      text += (glyph.shape ? " " : glyph.text) + ((cell + 1) % this.film.columns ? "" : "\n");
    });
    return text.replace(/ +$/gm, "");
  }
}

/** Draws a reel. Every edge falls between the device's own pixels, so it is crisp at any size. */
class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Reel} reel
   */
  constructor(canvas, reel) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser has no canvas");
    this.canvas = canvas;
    this.context = context;
    this.reel = reel;
    this.painted = new Int32Array(reel.cells.length);
    this.scale = 1;
  }

  /** @param {DOMRect} room */
  fit(room) {
    const { columns, rows, cell } = this.reel.film;
    const [width, height] = [columns * cell[0], rows * cell[1]];
    const fitting = Math.min(room.width / width, room.height / height);
    // A pinch magnifies the page, and then needs more pixels. Phones refuse a very large canvas.
    const zoom = window.visualViewport?.scale ?? 1;
    const density = Math.min(devicePixelRatio * zoom, Math.max(devicePixelRatio, 4096 / (width * fitting)));
    this.scale = fitting * density;
    const { canvas } = this;
    canvas.width = Math.max(Math.round(width * this.scale), 1);
    canvas.height = Math.max(Math.round(height * this.scale), 1);
    canvas.style.width = `${canvas.width / density}px`;
    canvas.style.height = `${canvas.height / density}px`;
    canvas.style.left = `${Math.round((room.width * density - canvas.width) / 2) / density}px`;
    canvas.style.top = `${Math.round((room.height * density - canvas.height) / 2) / density}px`;
    this.painted.fill(-1);
    this.paint();
  }

  paint() {
    const { reel, painted } = this;
    for (let cell = 0; cell < painted.length; cell++) {
      const span = cell + 1 < painted.length && reel.glyphAt(cell + 1).text === "" ? 2 : 1;
      const last = cell + span - 1;
      if (painted[cell] !== reel.cells[cell] || painted[last] !== reel.cells[last]) this.paintCell(cell, span);
      cell = last;
    }
    painted.set(reel.cells);
  }

  /**
   * @param {number} cell
   * @param {number} span  in columns
   */
  paintCell(cell, span) {
    const { context } = this;
    const { film } = this.reel;
    const [width, height] = film.cell.map((length) => length * this.scale);
    const [column, row] = [cell % film.columns, Math.floor(cell / film.columns)];
    const [left, top] = [Math.round(column * width), Math.round(row * height)];
    /** @type {Box} */
    const box = [left, top, Math.round((column + span) * width) - left, Math.round((row + 1) * height) - top];
    const [, ink, paper] = film.tiles[this.reel.cells[cell]];
    const glyph = this.reel.glyphAt(cell);
    context.fillStyle = film.colours[paper];
    context.fillRect(...box);
    if (glyph.text === " " && !glyph.underline) return;

    context.save();
    context.beginPath();
    context.rect(...box);
    context.clip();
    context.fillStyle = context.strokeStyle = film.colours[ink];
    if (glyph.underline) context.fillRect(left, top + Math.round(height * 0.88), box[2], Math.ceil(height / 18));
    if (glyph.shape) {
      this.paintShape(glyph.shape, box, film.colours[paper]);
    } else {
      context.font = `${glyph.bold ? "bold " : ""}${width / 0.602}px "DejaVu Sans Mono", Menlo, Consolas, "Liberation Mono", monospace`;
      context.textAlign = "center";
      context.fillText(glyph.text, left + box[2] / 2, top + Math.round(height * 0.77), span * width * 1.05);
    }
    context.restore();
  }

  /**
   * Puts a stretch of a shape on whole pixels. What touches the cell's edge still does, and a line
   * is equally thick in every cell.
   * @param {number} start
   * @param {number} length
   * @param {number} whole  the cell's length in the shape
   * @param {number} pixels  and on the canvas
   * @returns {[start: number, length: number]}
   */
  snap(start, length, whole, pixels) {
    const from = Math.min(Math.round(start * this.scale), pixels - 1);
    const thickness = Math.max(Math.round(length * this.scale), 1);
    return [from, start + length === whole ? pixels - from : thickness];
  }

  /**
   * @param {Shape} shape
   * @param {Box} cell
   * @param {string} paper
   */
  paintShape(shape, [left, top, width, height], paper) {
    const { context } = this;
    const [across, down] = this.reel.film.cell;
    /** @param {Box} box */
    const fill = (box) => {
      const [x, w] = this.snap(box[0], box[2], across, width);
      const [y, h] = this.snap(box[1], box[3], down, height);
      context.fillRect(left + x, top + y, w, h);
    };
    /** @type {(at: number, whole: number, pixels: number) => number} */
    const place = (at, whole, pixels) => {
      if (shape.stroke === 0 || at === 0 || at === whole) return (at * pixels) / whole;
      // A bend has to meet the straight lines beside it.
      const [start, thickness] = this.snap(at - shape.stroke / 2, shape.stroke, Infinity, pixels);
      return start + thickness / 2;
    };
    context.beginPath();
    for (const [x, y] of shape.path) context.lineTo(left + place(x, across, width), top + place(y, down, height));
    context.lineWidth = Math.max(Math.round(shape.stroke * this.scale), 1);
    if (shape.stroke > 0) context.stroke();
    else context.fill();
    context.globalAlpha = shape.coverage / 255;
    shape.boxes.forEach(fill);
    context.fillStyle = paper;
    shape.holes.forEach(fill);
  }
}

/**
 * The start, each caption and mark, and the end. Captions are numbered as their stills are. A film
 * with no cues stops every five seconds.
 * @param {Reel} reel
 * @returns {Stop[]}
 */
function findStops({ film, starts }) {
  const cued = film.frames.some((frame) => frame.cues);
  /** @type {Stop[]} */
  const stops = [];
  let captions = 0;
  let due = 5;
  film.frames.forEach(({ cues = [] }, frame) => {
    const names = cues.map((cue) => cue.mark ?? String(++captions));
    const labels = cues.map((cue, i) => cue.mark ?? `${names[i]}. ${cue.caption}`);
    const seconds = Math.floor(starts[frame] / film.rate);
    if (!cued && seconds >= due) {
      due = seconds + 5;
      names.push(`${seconds}s`);
    }
    if (frame === film.frames.length - 1) names.push("end");
    if (names.length > 0) stops.push({ frame, names, label: labels.join(" · ") || names[0] });
  });
  // A cue that comes at once is the start.
  if (starts[stops[0].frame] > film.rate / 2) stops.unshift({ frame: 0, names: [], label: "start" });
  stops[0].names.push("start");
  return stops;
}

/** The playhead, and the page around the picture. */
class Player {
  /** @param {Film} film */
  constructor(film) {
    this.reel = new Reel(film);
    this.reel.windTo(0);
    this.painter = new Painter(element("picture", HTMLCanvasElement), this.reel);
    this.stops = findStops(this.reel);
    const captions = film.frames.flatMap(({ cues = [] }, frame) => cues.filter((cue) => cue.caption).map(() => frame));
    /** The frames that the counter counts: the captions, as their links do, or failing those the stops. */
    this.counted = captions.length > 0 ? captions : this.stops.map((stop) => stop.frame);
    this.last = film.frames.length - 1;
    this.scrub = element("scrub", HTMLInputElement);
    this.scrub.max = String(this.reel.starts[this.last]);
    this.links = this.stops.map((stop) => this.addLink(stop));
    /** While it moves: the frame at which it will rest, and when it was at which tick. */
    this.motion = /** @type {{goal: number, stepping: boolean, tick: number, time: number} | null} */ (null);
    element("notes", HTMLElement).hidden = !film.frames.some((frame) => frame.note);
    element("full", HTMLElement).hidden = !document.fullscreenEnabled;
    document.documentElement.style.setProperty("--shape", `${film.columns * film.cell[0]} / ${film.rows * film.cell[1]}`);
  }

  /**
   * @param {Stop} stop
   * @returns {HTMLAnchorElement}
   */
  addLink(stop) {
    const link = document.createElement("a");
    link.href = `#${encodeURIComponent(stop.names[0])}`;
    link.textContent = stop.label;
    link.onclick = (event) => {
      event.preventDefault();
      this.restAt(stop.frame);
    };
    element("links", HTMLElement).appendChild(document.createElement("li")).append(link);
    const tick = element("ticks", HTMLElement).appendChild(document.createElement("i"));
    tick.style.left = `${(100 * this.reel.starts[stop.frame]) / Math.max(Number(this.scrub.max), 1)}%`;
    return link;
  }

  /** @param {number} frame */
  show(frame) {
    const { reel } = this;
    reel.windTo(frame);
    this.painter.paint();
    const paper = reel.film.colours[reel.background];
    const light = parseInt(paper.slice(3, 5), 16) > 127;
    const { style } = document.documentElement;
    style.setProperty("--paper", paper);
    style.setProperty("--ink", light ? "#1c1c1c" : "#e4e4e4");
    style.colorScheme = light ? "light" : "dark";
    const passed = this.stops.filter((stop) => stop.frame <= frame).length || 1;
    const list = `${this.counted.filter((each) => each <= frame).length} / ${this.counted.length}`;
    const words = { caption: reel.caption, note: reel.note, list };
    for (const [id, text] of Object.entries(words)) {
      // A screen reader speaks whenever the caption is set.
      if (element(id, HTMLElement).textContent !== text) element(id, HTMLElement).textContent = text;
    }
    for (const link of this.links) link.removeAttribute("aria-current");
    this.links[passed - 1].setAttribute("aria-current", "step");
    this.scrub.value = String(reel.starts[frame]);
    this.scrub.setAttribute("aria-valuetext", `${Math.round(reel.starts[frame] / reel.film.rate)} seconds`);
  }

  /** @param {Player["motion"]} motion */
  setMotion(motion) {
    this.motion = motion;
    document.body.classList.toggle("playing", motion !== null);
    element("play", HTMLElement).setAttribute("aria-label", motion ? "Pause" : "Play");
  }

  /** @param {number} frame */
  restAt(frame) {
    this.setMotion(null);
    this.show(frame);
    element("text", HTMLElement).textContent = this.reel.text();
    const stop = this.stops.find((each) => each.frame === frame);
    if (!stop || this.linkedStop() === stop) return;
    try {
      history.replaceState(null, "", `#${encodeURIComponent(stop.names[0])}`);
    } catch {
      // A sandboxed frame has no address to keep up to date.
    }
  }

  /** @returns {Stop | undefined} the one that the page's address names */
  linkedStop() {
    const wanted = location.hash.slice(1).toLowerCase() || "start";
    return this.stops.find((stop) => stop.names.some((name) => encodeURIComponent(name).toLowerCase() === wanted));
  }

  /**
   * The viewer has had their time to read this frame, so it starts with the next.
   * @param {number} goal  a later frame
   * @param {boolean} stepping
   */
  playTo(goal, stepping) {
    const motion = { goal, stepping, tick: this.reel.starts[this.reel.frame + 1], time: performance.now() };
    const advance = () => {
      if (this.motion !== motion) return;
      const now = performance.now();
      // A hidden page gets no frames, and goes on where it was.
      motion.tick += (Math.min(now - motion.time, 250) * this.reel.film.rate) / 1000;
      motion.time = now;
      const frame = this.reel.frameAt(motion.tick);
      if (frame >= goal) {
        this.restAt(goal);
        return;
      }
      if (frame !== this.reel.frame) this.show(frame);
      requestAnimationFrame(advance);
    };
    this.setMotion(motion);
    advance();
  }

  /** A step during a step goes straight to its end. */
  next() {
    const stop = this.stops.find((each) => each.frame > this.reel.frame);
    if (!stop) tellSlides("next");
    else if (this.motion?.stepping || matchMedia("(prefers-reduced-motion: reduce)").matches) this.restAt(stop.frame);
    else this.playTo(stop.frame, true);
  }

  previous() {
    const stop = this.stops.filter((each) => each.frame < this.reel.frame).pop();
    if (!stop && !this.motion) tellSlides("prev");
    this.restAt((stop ?? this.stops[0]).frame);
  }

  playOrPause() {
    if (this.motion || this.last === 0) {
      this.restAt(this.reel.frame);
      return;
    }
    if (this.reel.frame === this.last) this.show(0);
    this.playTo(this.last, false);
  }
}

/**
 * In a frame of a reveal.js talk, a step past either end turns that talk's slide.
 * @param {"next" | "prev"} method
 */
function tellSlides(method) {
  if (parent === window) return;
  parent.postMessage(JSON.stringify({ method }), "*");
  parent.focus();
}

/**
 * @param {string} button
 * @param {string} panel
 */
function togglePanel(button, panel) {
  if (element(button, HTMLElement).hidden) return;
  const opens = element(panel, HTMLElement).hidden;
  element(panel, HTMLElement).hidden = !opens;
  element(button, HTMLElement).setAttribute("aria-expanded", String(opens));
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

/**
 * A tap goes on, or back in the left third. A swipe turns as a page does.
 * @param {Player} player
 */
function listenToPointer(player) {
  const main = element("stage", HTMLElement).parentElement ?? document.body;
  const isZoomed = () => (window.visualViewport?.scale ?? 1) > 1.05;
  main.addEventListener("click", (event) => {
    if (isZoomed() || getSelection()?.toString()) return;
    if (event.clientX < innerWidth / 3) player.previous();
    else player.next();
  });
  let start = NaN;
  main.addEventListener("touchstart", ({ touches }) => {
    start = touches.length === 1 && !isZoomed() ? touches[0].clientX : NaN;
  }, { passive: true });
  main.addEventListener("touchend", ({ changedTouches }) => {
    const moved = changedTouches[0].clientX - start;
    if (moved < -50) player.next();
    if (moved > 50) player.previous();
  });
}

/** @param {Player} player */
function listenToControls(player) {
  /** @type {[button: string, keys: string[], action: () => void][]} */
  const controls = [
    ["next", ["ArrowRight", "ArrowDown", "PageDown", "Enter"], () => player.next()],
    ["previous", ["ArrowLeft", "ArrowUp", "PageUp", "Backspace"], () => player.previous()],
    ["play", [" "], () => player.playOrPause()],
    ["list", ["c"], () => togglePanel("list", "cues")],
    ["notes", ["n"], () => togglePanel("notes", "note")],
    ["full", ["f"], toggleFullScreen],
    ["", ["Home"], () => player.restAt(player.stops[0].frame)],
    ["", ["End"], () => player.restAt(player.last)],
  ];
  for (const [button, , action] of controls) {
    document.getElementById(button)?.addEventListener("click", (event) => {
      action();
      // After a click with the mouse, space should play and not press this again.
      if (event.detail > 0) element(button, HTMLElement).blur();
    });
  }
  addEventListener("keydown", (event) => {
    const presses = [" ", "Enter"].includes(event.key) && document.activeElement?.matches("a, button");
    const control = controls.find(([, keys]) => keys.includes(event.key));
    if (!control || presses || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    control[2]();
  });
  player.scrub.addEventListener("input", () => player.restAt(player.reel.frameAt(Number(player.scrub.value))));
}

function main() {
  const player = new Player(JSON.parse(element("film", HTMLScriptElement).text));
  const stage = element("stage", HTMLElement);
  const fit = () => player.painter.fit(stage.getBoundingClientRect());
  const followLink = () => player.restAt((player.linkedStop() ?? player.stops[0]).frame);
  new ResizeObserver(fit).observe(stage);
  window.visualViewport?.addEventListener("resize", fit);
  addEventListener("hashchange", followLink);
  // reveal.js sends this when the frame's slide comes up, and the clicker is then ours.
  addEventListener("message", (event) => {
    if (event.source === parent && event.data === "slide:start") focus();
  });
  listenToControls(player);
  listenToPointer(player);
  followLink();
}

main();
