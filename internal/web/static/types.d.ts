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
  value?: number;
  preferred?: (MoveName & { share: number })[];
}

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
  warning?: string;
}

interface Analysis {
  simulations: number;
  lines: { moves: MoveName[]; win: number; draw: number; loss: number; mate: number }[];
}

interface Shelf {
  shards: string[];
  shard: string;
  games: { number: number; source: string; generation: number; result: string; positions: number }[];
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

interface RunReport {
  game: string;
  state: { generation: number; champion: number; wall_seconds: number };
  generations: number[];
  gates: GateReport[];
  ladder: { generation: number; elo: number }[];
  workers: { name: string; threads: number; games: number; games_per_second: number; seen: string }[];
}
