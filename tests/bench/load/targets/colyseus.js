// Colyseus, spoken to without its SDK: state patches are counted but not decoded.
import { post, Seat, sixSeats } from "../seat.js";

const [JOIN_ROOM, ERROR, ROOM_DATA, ROOM_STATE] = [10, 11, 13, 14];

function hear(data, seat) {
  if (data[0] === ROOM_DATA || data[0] === ROOM_STATE) seat.wake();
  if (data[0] === JOIN_ROOM) seat.ws.send(Buffer.of(JOIN_ROOM));
  if (data[0] === ERROR) throw new Error(data.toString());
}

const packed = (text) => Buffer.concat([Buffer.of(0xa0 + text.length), Buffer.from(text)]);
const message = (type, body) => Buffer.concat([Buffer.of(ROOM_DATA), packed(type), body]);
const CLUE = message("clue", Buffer.concat([Buffer.of(0x92, 0), packed("Far from home")]));
const [PLAY, VOTE] = ["play", "vote"].map((type) => message(type, Buffer.of(0)));

export async function open({ urls: [url] }) {
  let room;
  const seats = await sixSeats(async () => {
    const how = room ? `joinById/${room}` : "create/dixit";
    const { roomId, processId, sessionId } = await post(`${url}matchmake/${how}`, {});
    room = roomId;
    const seat = new Seat(`${url}${processId}/${roomId}?sessionId=${sessionId}`, hear);
    await seat.woken();
    return seat;
  });
  const move = (frame) => (seat) => seat.ask(frame);
  return { seats, clue: move(CLUE), play: move(PLAY), vote: move(VOTE) };
}
