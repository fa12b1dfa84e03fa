// What the browser remembers. A tab holds one seat at a game; the device knows all of its tabs'.

const SEATS_KEPT = 30;

/** @param {() => Storage} storage Throws where the browser forbids storing, or is full. */
function shelf(storage) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /** @template T @param {string} key @param {T} otherwise @returns {T} */
    get(key, otherwise) {
      if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key)) ?? otherwise;
      try {
        return JSON.parse(storage().getItem(`dixit:${key}`) ?? "null") ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /** @param {string} key @param {unknown} value Null forgets the key. */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(`dixit:${key}`);
        else storage().setItem(`dixit:${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const device = shelf(() => localStorage);
export const tab = shelf(() => sessionStorage);

/** Newest first. */
export const knownSeats = () => device.get("seats", /** @type {Seat[]} */ ([]));

/** @param {string} game */
export const heldSeat = (game) => tab.get(`seat:${game}`, /** @type {Seat | null} */ (null));

/** @param {Seat} seat */
export function holdSeat(seat) {
  tab.set(`seat:${seat.game}`, seat);
  const seats = [seat, ...seatsBut(seat)];
  for (const old of seats.splice(SEATS_KEPT)) device.set(draftKey(old), null);
  device.set("seats", seats);
}

/** @param {Seat} seat */
export function forgetSeat(seat) {
  if (heldSeat(seat.game)?.token === seat.token) tab.set(`seat:${seat.game}`, null);
  device.set("seats", seatsBut(seat));
  device.set(draftKey(seat), null);
}

/** @param {Seat} seat */
export const draftKey = (seat) => `draft:${seat.game}:${seat.player}`;

/** @param {Seat} seat */
const seatsBut = ({ game, token }) =>
  knownSeats().filter((seat) => seat.game !== game || seat.token !== token);
