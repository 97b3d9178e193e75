// The form for the size, the dice, the rules and the players.

import { byId, element, redraw } from "../shared/dom.js";
import { check, number, select, text, upTo } from "../shared/forms.js";
import { tell } from "../shared/page.js";
import { resize } from "./edits.js";
import { pileFields } from "./piles.js";

const DICE = ["d4", "d6", "d8", "d10", "d12", "d20", "2d6", "1,1,2,2,3,3"];
const OVERSHOOT = [
  ["stay", "Stay put"],
  ["bounce", "Bounce back"],
  ["win", "Win"],
];
const COLLISION = [
  ["none", "Nothing happens"],
  ["send_back", "It goes back to the start"],
  ["swap", "The two swap places"],
  ["block", "The move is blocked"],
];
const THIRD_SIX = [
  ["move", "Counts as any other"],
  ["void", "Undoes the turn"],
  ["restart", "Sends you to the start"],
  ["leela", "Leela's rule"],
];
const NONE = { placeholder: "none" };

/** `edit` changes the state, and `cards` are the words for the board's cards. */
export function drawSettings(state, cards, edit) {
  const { board } = state;
  const change = (alter) => edit((next) => alter(next.board));
  const set = (key, more) => (value) =>
    change((next) => Object.assign(next, { [key]: value ?? undefined }, more?.(value)));
  const setTable = (key) => (value) => edit((next) => Object.assign(next, { [key]: value }));
  const setSize = (size) =>
    change((next) => {
      if (resize(next, size)) tell("What no longer fits was removed. Undo brings it back.");
    });
  const setDice = (dice) => set("dice")(dice || null);
  const setEnter = (rolls) =>
    change((next) => {
      next.enter = rolls.split(/[\s,]+/).filter(Boolean);
      if (!rolls) next.enter_square = undefined;
    });
  const counts = upTo(8).map((count) => [count, count]);
  const dice = DICE.map((value) => element("option", { value }));
  const pair = (...fields) => element("div", { class: "pair" }, fields);
  const clock = { min: 0.1, step: "any", placeholder: "not timed" };
  const rolled = !board.deck;

  redraw(
    byId("settings"),
    text("Name", board.name, set("name"), { maxlength: 200, placeholder: "none yet" }),
    pair(
      number("Squares", board.size, setSize, { min: 2, max: 2500, required: true }),
      rolled && text("Dice or spinner", board.dice ?? "d6", setDice, { list: "dice" }),
    ),
    element("datalist", { id: "dice" }, dice),
    pair(
      select("Players", state.players, counts, setTable("players")),
      number("Seconds a turn", state.seconds_per_turn, setTable("seconds_per_turn"), clock),
    ),
    select("On a roll past the goal", board.overshoot ?? "stay", OVERSHOOT, set("overshoot")),
    select("On landing on a token", board.collision ?? "none", COLLISION, set("collision")),
    rolled &&
      pair(
        number("Roll again on", board.roll_again, set("roll_again", withoutThirdSix), NONE),
        text("Roll to enter", board.enter?.join(", "), setEnter, { placeholder: "any" }),
      ),
    board.roll_again &&
      select("A third in a row", board.third_six ?? "move", THIRD_SIX, set("third_six")),
    pair(
      number("Start on", board.start, set("start"), { placeholder: 0 }),
      number("Goal on", board.goal, set("goal"), { min: 1, placeholder: board.size }),
    ),
    check("A jump can lead to another", board.chain, set("chain")),
    (board.piles || board.deck) &&
      check("Used cards stay out", board.deal_through, set("deal_through")),
    pileFields(board, cards, change, () => drawSettings(state, cards, edit)),
  );
}

const withoutThirdSix = (roll) => (roll === null ? { third_six: undefined } : {});
