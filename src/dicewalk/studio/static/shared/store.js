// A page's whole state, with its history. It is kept in the address and in the browser's storage.

const MOST_STEPS = 100;
const MOST_STORED_LETTERS = 1_000_000;
/** To change the address is a navigation, which would hold up the answer to an edit. */
const ADDRESS_MILLISECONDS = 300;

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function encode(state) {
  const bytes = new TextEncoder().encode(JSON.stringify(state));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function decode(link) {
  const text = atob(link.replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(text, (c) => c.charCodeAt(0))));
}

export class Store extends EventTarget {
  past = [];
  future = [];
  #key;
  #initial;
  #isSound;
  #timer = null;

  /** `isSound` says whether a state from a link has a shape that the page can show. */
  constructor(name, initial, isSound) {
    super();
    this.#key = `dicewalk ${name}`;
    this.#initial = initial;
    this.#isSound = isSound;
    this.state = initial;
    try {
      const { state, past, outdated } = JSON.parse(localStorage.getItem(this.#key));
      this.state = this.#checked(state);
      this.past = past.map((each) => this.#checked(each));
      if (location.hash === outdated) history.replaceState(null, "", this.link);
    } catch {
      // Nothing usable is stored.
    }
  }

  /** An address that holds the state. */
  get link() {
    return new URL(`#${encode(this.state)}`, location).href;
  }

  /** Begin, from the address if it holds a state. The stored work is then one undo away. */
  start() {
    const follow = () => {
      try {
        const linked = location.hash ? this.#checked(decode(location.hash.slice(1))) : this.state;
        if (!same(linked, this.state)) this.#advance(linked);
      } catch {
        queueMicrotask(() => this.dispatchEvent(new Event("damaged")));
      }
      this.#changed();
    };
    addEventListener("hashchange", follow);
    follow();
  }

  /** Make one step. `change` edits a copy of the state. */
  edit(change) {
    const next = structuredClone(this.state);
    change(next);
    if (same(next, this.state)) return;
    this.#advance(next);
    this.#changed();
  }

  /** Respell the present state, which is no step and no change. */
  amend(parts) {
    const before = this.state;
    this.state = { ...before, ...parts };
    if (!same(before, this.state)) this.#keep();
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Drop a state that was refused, for the one before it. False if there is none. */
  withdraw() {
    if (!this.past.length && same(this.state, this.#initial)) return false;
    this.state = this.past.pop() ?? this.#initial;
    this.#changed();
    return true;
  }

  #checked(state) {
    const whole = { ...this.#initial, ...state };
    if (state?.constructor !== Object || !this.#isSound(whole)) throw new TypeError("not a state");
    return whole;
  }

  #advance(next) {
    this.past = [...this.past.slice(1 - MOST_STEPS), this.state];
    this.future = [];
    this.state = next;
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.#changed();
  }

  #changed() {
    this.#keep();
    this.dispatchEvent(new Event("change"));
  }

  #keep() {
    this.#write(location.hash);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      history.replaceState(null, "", this.link);
      this.#write(null);
    }, ADDRESS_MILLISECONDS);
  }

  /** `outdated` is an address that has yet to catch up, which a reload must not go back to. */
  #write(outdated) {
    const { state } = this;
    const past = this.past.slice(-Math.ceil(MOST_STORED_LETTERS / JSON.stringify(state).length));
    try {
      localStorage.setItem(this.#key, JSON.stringify({ state, past, outdated }));
    } catch {
      // Storage may be full or turned off, and the address still holds the state.
    }
  }
}
