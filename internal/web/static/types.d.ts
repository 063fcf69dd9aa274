// What the server sends. The Go types of the same names explain the fields.

interface MoveName { squares: string; en: string; zh: string }

interface Frame {
  fen: string;
  rows: string[];
  mover: number;
  redSeat: number;
  check?: boolean;
  legal?: string[];
  last?: MoveName;
  captured?: string;
  comment?: string;
  revealed?: string;
  tried?: boolean;
  review?: VerdictOnMove;
  value?: number;
  preferred?: (MoveName & { share: number })[];
}

interface VerdictOnMove { mark?: "inaccuracy" | "mistake" | "blunder"; best: number; played: number; line: MoveName[]; missedMate?: number }

interface ReviewStep { frame: number; review: VerdictOnMove }

interface Setup { game: string; fen: string; network: string; level: number; seat: number; seconds: number; increment: number }

interface Memento { setup: Setup; record: string; tried?: string }

interface ListedGame { title: string; result: string; flawed?: boolean }

interface View {
  id: string;
  game: string;
  frames: Frame[];
  study: boolean;
  level?: number;
  networkSeat: number;
  names: string[];
  tags?: { Name: string; Value: string }[];
  result: string;
  reason: string;
  canTakeBack: boolean;
  clock?: { seconds: number[]; running: boolean };
  games?: number;
  number?: number;
  warning?: string;
  network?: string;
  accuracy?: (number | null)[];
  memento: Memento;
}

interface Analysis {
  simulations: number;
  lines: { moves: MoveName[]; win: number; draw: number; loss: number; mate: number }[];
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
