"use strict";

const tip = document.getElementById("tip");
let chosen = null;
let sliderLine = () => "";

function choose(spot) {
  chosen?.classList.remove("chosen");
  chosen = spot;
  tip.hidden = !spot;
  if (!spot) return;
  spot.classList.add("chosen");
  const now = spot.closest("#turns") ? sliderLine(Number(spot.dataset.square)) : "";
  tip.textContent = spot.getAttribute("aria-label") + now;
  const box = spot.getBoundingClientRect();
  const centred = box.left + (box.width - tip.offsetWidth) / 2;
  const rightmost = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const above = box.top - tip.offsetHeight - 6;
  tip.style.left = `${scrollX + Math.max(4, Math.min(centred, rightmost))}px`;
  tip.style.top = `${scrollY + (above < 0 ? box.bottom + 6 : above)}px`;
}

function watchSquares() {
  const spotOf = (event) => event.target.closest("[data-square]");
  for (const type of ["pointerover", "click", "focusin"]) {
    document.body.addEventListener(type, (event) => choose(spotOf(event)));
  }
  addEventListener("resize", () => choose(null));
  // A board is one stop for the Tab key, and the arrows walk along its squares.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") choose(null);
    const spot = spotOf(event);
    const [next, previous] = [spot?.nextElementSibling, spot?.previousElementSibling];
    const steps = { ArrowRight: next, ArrowUp: next, ArrowLeft: previous, ArrowDown: previous };
    const target = steps[event.key];
    if (!target) return;
    event.preventDefault();
    spot.tabIndex = -1;
    target.tabIndex = 0;
    target.focus();
  });
}

function watchSlider(figure, { turns, chances, whole, goal, ramp, absent }) {
  const [slider, button, readout] = ["input", "button", "output"].map((tag) => figure.querySelector(tag));
  const cells = [...figure.querySelectorAll("[data-cell]")].filter((c) => Number(c.dataset.cell) !== goal);
  const marks = figure.querySelectorAll(".mark");
  const when = () => `After ${turns[slider.value]} turn${turns[slider.value] === 1 ? "" : "s"}`;
  let timer = null;

  function percent(parts) {
    const text = `${((100 * parts) / whole).toFixed(2)}%`;
    const hedged = { "0.00%": "under 0.01%", "100.00%": "over 99.99%" };
    return parts % whole ? (hedged[text] ?? text) : text;
  }

  function show() {
    const row = chances[slider.value];
    const most = Math.max(1, ...row.filter((_, square) => square !== goal));
    for (const cell of cells) {
      const parts = row[cell.dataset.cell];
      cell.setAttribute("fill", parts ? ramp[Math.round((parts / most) * (ramp.length - 1))] : absent);
    }
    marks.forEach((mark, place) => {
      const share = ((most / whole) * place) / (marks.length - 1);
      mark.textContent = `${Number((100 * share).toPrecision(2))}%`;
    });
    readout.textContent = `${when()}, ${percent(row[goal])} have finished.`;
    slider.setAttribute("aria-valuetext", readout.textContent);
    choose(chosen);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, Math.max(60, Math.min(400, 25000 / turns.length))) : null;
    button.textContent = playing ? "Pause" : "Play";
  }

  function advance() {
    slider.stepUp();
    show();
    if (slider.value === slider.max) setPlaying(false);
  }

  sliderLine = (square) => `\n${when()}: ${percent(chances[slider.value][square])}`;
  slider.max = turns.length - 1;
  slider.value = Math.min(5, Math.ceil(slider.max / 4));
  slider.addEventListener("input", () => {
    setPlaying(false);
    show();
  });
  button.addEventListener("click", () => {
    if (slider.value === slider.max) slider.value = 0;
    setPlaying(timer === null);
    show();
  });
  show();
}

watchSquares();
const whereabouts = document.getElementById("whereabouts");
if (whereabouts) watchSlider(document.getElementById("turns"), JSON.parse(whereabouts.textContent));
