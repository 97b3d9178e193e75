// The race editor. Each edit goes to the library, which checks it, draws it and solves it.

import { Answer } from "../shared/answer.js";
import { byId, element, redraw } from "../shared/dom.js";
import { segments, select } from "../shared/forms.js";
import { askUntilAnswered, explain, setUpPage, tell } from "../shared/page.js";
import { Store, same } from "../shared/store.js";
import { setUpDesign } from "./design.js";
import { setUpFiles, setUpPrinting, setUpReport } from "./documents.js";
import { Hand } from "./hand.js";
import { setUpPinning } from "./pinned.js";
import { drawSettings } from "./settings.js";

const SHADINGS = [
  [null, "Board"],
  ["visits", "Heat: visits"],
  ["remaining", "Heat: turns left"],
];

/** Where in its file a message places a fault, which the page shows by other means. */
const KEYS = /^(board\b[\w, ]*: )?(\w+(, entry \d+)?: )?/;

const { boards } = await askUntilAnswered("race/catalogue", byId("board"));

const first = boards["milton-bradley"];
const initial = { board: first, players: 2, seconds_per_turn: null, heat: null, pinned: null };
const store = new Store("race", initial, ({ board }) => board?.constructor === Object);
const answer = new Answer(byId("answer"));
/** The library's last word on the board, and the setting that the newest edit came from. */
let [checked, cause] = [null, null];
/** Why the last edit was withdrawn, which is shown once the board before it is back. */
let refusal = null;

const builtIn = (board) => Object.keys(boards).find((name) => same(boards[name], board)) ?? null;

function edit(change) {
  cause = null;
  const origin = boards[builtIn(store.state.board)];
  store.edit((next) => {
    change(next);
    const { board } = next;
    if (!origin || builtIn(board)) return;
    // Once a built-in board is changed, what it said of itself is untrue.
    if (board.description === origin.description) board.description = undefined;
    if (board.name === boards.empty.name) board.name = undefined;
  });
}

const adopt = (board) => edit((next) => Object.assign(next, { board }));
const hand = new Hand(store, (change) => edit((next) => change(next.board)));

function game() {
  const { board, players, seconds_per_turn } = store.state;
  return { board, players, seconds_per_turn };
}

async function update() {
  let accepted = false;
  const request = { ...game(), heat: store.state.heat };
  const asking = answer.ask("race/edit", request, "Solving…", (message) => {
    if (message.board) {
      accepted = true;
      accept(message);
    }
    if (message.drawing) hand.show(message.drawing);
    if (message.refused && !accepted && refuse(message.error)) return true;
    if (message.error) compare();
  });
  answer.retry = update;
  if (!(await asking)) return;
  if (checked.slow) answer.ask("race/play", game(), "Working out the game of all the players…");
  compare();
}

function accept(message) {
  checked = message;
  store.amend({ board: message.board });
  drawControls();
  if (refusal) showRefusal(refusal);
  refusal = null;
}

function refuse(text) {
  refusal ??= { text, setting: cause };
  return store.withdraw();
}

function showRefusal({ text, setting }) {
  const row = setting?.closest("#settings > *");
  const place = row ? element("div") : byId("hint");
  row?.after(place);
  explain(place, `That was undone: ${text.replace(KEYS, "")}`);
  place.scrollIntoView({ block: "nearest" });
  // A field that has the focus is otherwise left as it was typed.
  if (setting?.matches("[type=text], [type=number]")) setting.value = setting.defaultValue;
}

function drawControls() {
  const { state } = store;
  const starts = Object.keys(boards).map((name) => [name, name.replaceAll("-", " ")]);
  const current = builtIn(state.board);
  const start = (name) => {
    adopt(boards[name]);
    if (!current) tell("Undo brings your own board back.");
  };
  const shade = (heat) => edit((next) => Object.assign(next, { heat }));
  redraw(
    byId("start"),
    select("Start from", current, current ? starts : [[null, "your own board"], ...starts], start),
  );
  redraw(
    byId("shading"),
    segments("Show", state.heat, SHADINGS, shade),
    state.heat !== checked.heat &&
      element("p", { class: "muted" }, "There is no heat map while used cards stay out."),
  );
  drawSettings(state, checked.cards, edit);
  hand.drawTools();
}

const compare = setUpPinning(store, game);
setUpPage(store);
setUpDesign(store, adopt);
setUpFiles(store, adopt);
setUpPrinting(store);
setUpReport(game);
byId("settings").addEventListener("change", ({ target }) => {
  cause = target;
});
store.addEventListener("change", update);
store.start();
