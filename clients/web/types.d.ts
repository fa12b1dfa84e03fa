// The parts of protocol 1 that this client reads, and the shapes that its modules share.

type Word = keyof typeof import("./words/en.json");
type Child = Sketch | string | number | false | null | undefined | Child[];
type Props = Record<string, unknown>;
type Typed = Event & { target: HTMLInputElement };

interface Sketch {
  tag: string;
  props: Props;
  children: Child[];
}

interface Player {
  id: string;
  name: string;
  color: string;
  score: number;
  bot: boolean;
  standing: string;
  done: boolean;
  handed_in?: boolean;
  team?: number;
}

interface You {
  player: string;
  hand: string[];
  played: string[];
  voted: string[];
  vetoed?: string[];
  can: string[];
  choices: string[];
  min_cards: number;
  max_cards: number;
}

interface Settings {
  ruleset: string;
  deck: string;
  target_score: number;
  laps: number;
  timers: { clue?: number; play?: number; vote?: number };
  reshuffle: boolean;
  first_edition: boolean;
  listed: boolean;
  locked: boolean;
}

interface Ruleset {
  id: string;
  min_players: number;
  max_players: number;
  reshuffle: boolean;
  laps?: number;
  blind_clue?: boolean;
  own_vote?: boolean;
  veto?: boolean;
  teams?: boolean;
}

interface Told {
  storyteller: string | null;
  clue: string | null;
  sound: string | null;
  aloud: boolean;
}

interface Points {
  player: string;
  base: number;
  bonus: number;
  single_vote: number;
  total: number;
  score: number;
}

interface RoundResult extends Told {
  round: number;
  card: string;
  outcome: string;
  vetoed?: string;
  table: { card: string; player: string; voters: string[] }[];
  points: Points[];
}

interface View extends Told {
  game: string;
  seq: number;
  phase: string;
  settings: Settings;
  rules: Ruleset;
  host: string | null;
  players: Player[];
  round: number;
  table: string[];
  waiting_for: string[];
  deadline: number | null;
  idle: boolean;
  pile: number;
  last_round: RoundResult | null;
  winners: string[];
  ending: string | null;
  rematch: string | null;
  you?: You;
  open_hands?: You[];
}

interface GameEvent {
  type: string;
  player?: string;
  by?: string | null;
  name?: string;
  color?: string;
  text?: string;
  host?: string | null;
  late?: string[] | boolean;
  standing?: string;
  storyteller?: string | null;
  dealt_in?: { player: string }[];
  result?: RoundResult;
}

interface Entry {
  seq: number;
  at: number;
  event: GameEvent;
}

interface Command {
  type: string;
  settings?: Partial<Settings>;
  players?: string[];
  [field: string]: unknown;
}

type Frame =
  | { type: "welcome"; now: number; resumed: boolean; view: View }
  | { type: "update"; events: Entry[]; view?: View }
  | { type: "ack"; id: string }
  | { type: "error"; id?: string; code: string; message: string; retry_after?: number }
  | { type: "presence"; online: string[]; watching: number; now: number }
  | { type: "pong"; now: number };

/** A WebSocket, or long polls dressed as one. */
interface Line {
  send(frame: Record<string, unknown>): void;
  close(): void;
}

interface Card {
  id: string;
  image: string;
  thumbnail: string;
  description: string;
}

interface DeckSummary {
  id: string;
  name: string;
  size: number;
  bots_see: boolean;
}

interface GameSummary {
  game: string;
  status: string;
  ruleset: string;
  players: string[];
  round: number;
}

interface Info {
  rulesets: Ruleset[];
  colors: string[];
  creation_key_required: boolean;
  lan_url: string | null;
  limits: Record<
    "name_characters" | "clue_characters" | "chat_characters" | "sound_bytes" | "sound_seconds",
    number
  >;
}

interface Seat {
  game: string;
  token: string;
  player?: string;
  name?: string;
}

/** A move that is being thought about. `turn` names the step of the round that it is for. */
interface Draft {
  turn: string;
  cards: string[];
  clue: string;
  sound: string | null;
  aloud: boolean;
  chat: string;
}
