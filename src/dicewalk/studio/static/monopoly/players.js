// The form for what the board does not show: cash, jail, cards, and whose turn it is.

import { byId, element, plural, redraw, sentence } from "../shared/dom.js";
import { check, number, select, upTo } from "../shared/forms.js";
import { placeToken, setBankrupt, setPlayers } from "./position.js";
import { badge } from "./ring.js";

const JAIL = [
  [null, "No"],
  [0, "Just arrived"],
  [1, "Tried once"],
  [2, "Tried twice"],
];
const DECKS = { chance: "Chance", community_chest: "Community Chest" };

/** `problem` is what the library finds impossible, unless that is shown on the board. */
export function drawPlayers(board, position, hasJackpot, problem, change) {
  const counts = upTo(7, 2).map((count) => [count, count]);
  const turns = upTo(position.player.length).map((each) => [each, `Player ${each}`]);
  const set = (key) => (value) => change((next) => Object.assign(next, { [key]: value ?? 0 }));
  const setCount = (count) => change((next) => setPlayers(next, count, board.starting_cash));
  const explained = (player) =>
    problem?.player === player &&
    element("p", { class: "problem", role: "alert" }, sentence(problem.text));
  redraw(
    byId("players"),
    element(
      "div",
      { class: "pair" },
      select("Players", position.player.length, counts, setCount),
      select("Next to roll", position.turn, turns, set("turn")),
    ),
    (hasJackpot || position.jackpot > 0) &&
      number(`On Free Parking (${board.currency})`, position.jackpot, set("jackpot")),
    explained(null),
    position.player.map((player, seat) => [row(board, player, seat, change), explained(seat + 1)]),
  );
}

function row(board, player, seat, change) {
  const edit = (alter) => change((next) => alter(next.player[seat]));
  const keys = (key) => ({ "data-key": `${key} ${seat}`, disabled: player.bankrupt });
  const setCash = (cash) => edit((next) => Object.assign(next, { cash }));
  const setJail = (tries) => edit((next) => placeToken(next, board.jail, tries));
  const cards = Object.entries(DECKS).map(([deck, name]) => {
    const hold = (held) =>
      edit((next) => {
        const others = next.jail_cards.filter((each) => each !== deck);
        next.jail_cards = held ? [...others, deck] : others;
      });
    return check(`Jail card from ${name}`, player.jail_cards.includes(deck), hold, keys(deck));
  });
  const ruin = (bankrupt) => change((next) => setBankrupt(next, seat, bankrupt));
  const held = player.jail_cards.length && `Holds ${plural(player.jail_cards.length, "jail card")}`;
  return element(
    "div",
    { class: "player", role: "group", "aria-label": `Player ${seat + 1}` },
    badge(seat),
    number(`Cash (${board.currency})`, player.cash, setCash, { ...keys("cash"), required: true }),
    (board.jail !== null || player.in_jail) &&
      select("In jail", player.in_jail ? player.jail_tries : null, JAIL, setJail, keys("jail")),
    element(
      "details",
      {},
      element("summary", {}, player.bankrupt ? "Bankrupt" : held || "Jail cards, bankruptcy"),
      cards,
      check("Bankrupt", player.bankrupt, ruin, { "data-key": `bankrupt ${seat}` }),
    ),
  );
}
