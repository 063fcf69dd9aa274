// What the server sends. The Go types of the same names explain the fields.

interface MoveName { squares: string; en: string; zh: string }

interface PlyName extends MoveName { revealed?: string; captured?: string; signs?: string[] }

type Mark = "inaccuracy" | "mistake" | "blunder";

interface OutlinedPly extends PlyName { mark?: Mark; comment?: string; preface?: string; result?: string; variations?: OutlinedPly[][]; folded?: boolean }

interface Frame {
  fen: string;
  rows: string[];
  mover: number;
  redSeat: number;
  check?: boolean;
  legal?: string[];
  choices: number;
  last?: PlyName;
  comment?: string;
  review?: VerdictOnMove;
  value?: number;
  preferred?: (MoveName & { share: number })[];
}

interface VerdictOnMove { mark?: Mark; best: number; played: number; line: MoveName[]; missedMate?: number; exact?: boolean; network: string }

interface ReviewStep { frame: number; review: VerdictOnMove }

interface Setup { game: string; fen: string; network: string; checksum?: number; level: number; seat: number; seconds: number; increment: number }

/** The page reads no more of it than this, and gives all of it back. */
interface SavedGame { setup: Setup; record: string }

interface Problem { message: string; parts: { code: string; args?: string[] }[] }

interface ListedGame { players: string[]; title: string; event: string; date: string; result: string; flawed?: boolean }

interface OpenedFile { view: View; number: number; games?: ListedGame[] }

interface View {
  id: string;
  game: string;
  frames: Frame[];
  path: number[];
  tree: OutlinedPly[];
  firstMove: number;
  study: boolean;
  network?: string;
  networkSeat: number;
  level?: number;
  names: string[];
  tags?: { Name: string; Value: string }[];
  result: string;
  reason: string;
  canTakeBack: boolean;
  clock?: { seconds: number[]; running: boolean };
  warnings?: Problem[];
  accuracy?: (number | null)[];
  saved?: SavedGame;
}

interface Analysis {
  simulations: number;
  lines: { moves: MoveName[]; win: number; draw: number; loss: number; mate: number; exact: boolean }[];
}

interface GamePage {
  shards: string[];
  shard: string;
  games: { number: number; source: string; generation: number; result: string; plies: number; candidate: number }[];
  older: boolean;
}

interface GateReport {
  generation: number;
  promoted: boolean;
  games: number;
  positions: number;
  wall_seconds: number;
  value_loss: number;
  policy_loss: number;
  game_length: number;
  draw_rate: number;
  gate_wins: number;
  gate_draws: number;
  gate_losses: number;
  gain: number;
}

interface Measurement {
  measured_generation: number;
  measured_against: number;
  recent_gain: number;
  recent_gain_error: number;
  recent_gain_bound?: string;
  builtin_elo: number;
  builtin_elo_error: number;
  builtin_elo_bound?: string;
  builtin_replaced?: boolean;
  trend?: string;
}

interface RunReport {
  game: string;
  state: { generation: number; champion: number; wall_seconds: number };
  generations: number[];
  id: string;
  running: boolean;
  games: number;
  positions: number;
  gates: GateReport[];
  measurements: Measurement[];
  ladder_zero: string;
  ladder: { generation: number; elo: number; elo_error: number; bound?: string }[];
  workers: { name: string; threads: number; games: number; games_per_second: number; seen: string }[];
}

// What the browser stores beside each SavedGame. A change needs a new version of the database in storage.js.

interface Entry {
  key: string;
  tab: string;
  /** When it was last looked at, by Date.now. */
  used: number;
  /** Whether the user has played in it or changed it. Only such a game stays when another replaces it. */
  worked: boolean;
  /** Its place in a file or a run. */
  origin?: string;
  summary?: Summary;
  ply: number;
  nearSeat: number;
  path?: number[];
  seconds?: number[];
  /** Comments that the server has yet to take, keyed by their paths in JSON. */
  drafts?: Record<string, string>;
}

interface Summary { game: string; network?: string; checksum?: number; level?: number; title?: string; plies: number; result: string }

interface GameFile { id: string; name: string; bytes: ArrayBuffer; games: ListedGame[] }
