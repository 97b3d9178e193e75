// The advice, which is asked for once the user pauses, and sharpens as games are played.

import { Answer } from "../shared/answer.js";
import { Channel } from "../shared/api.js";
import { byId, element } from "../shared/dom.js";

const PAUSE_MILLISECONDS = 500;
/** Each answer rests on four times the games of the last. So many come unasked, and at most. */
const [USUAL_STEPS, MOST_STEPS] = [4, 7];
const PLAYING = "Playing games from here. The figures sharpen as they come.";

export class Advice {
  #answer = new Answer(byId("answer"));
  #timer = null;
  #sharpen = byId("sharpen");

  /** Have the engine compiled while the game is being entered. */
  warmUp() {
    new Channel().ask("monopoly/warm_up", {}, () => {});
  }

  /** The position has changed, so what is shown is out of date. */
  wait() {
    this.#halt();
    this.#answer.wait(PLAYING);
  }

  /** There is nothing to ask yet, and these words say why. */
  rest(title, text, ...more) {
    this.#halt();
    const words = [title && element("h3", {}, title), element("p", {}, text)];
    this.#answer.empty(element("div", { class: "blank" }, words, more));
  }

  ask(request) {
    this.wait();
    this.#timer = setTimeout(() => this.#play(request, 0, USUAL_STEPS), PAUSE_MILLISECONDS);
  }

  async #play(request, first, end) {
    this.#halt();
    const steps = [first, end];
    const asking = this.#answer.ask("monopoly/advise", { ...request, steps }, PLAYING);
    this.#answer.fresh = first > 0; // The last answer stands while a sharper one is played.
    if (!(await asking) || end === MOST_STEPS) return;
    this.#sharpen.hidden = false;
    this.#sharpen.onclick = () => this.#play(request, end, end + 1);
  }

  #halt() {
    clearTimeout(this.#timer);
    this.#sharpen.hidden = true;
  }
}
