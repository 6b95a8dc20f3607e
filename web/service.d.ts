// The requests and replies of the JSON service. docs/service.md says what each field means.

export type Color = "black" | "white";
/** A win rate, which is exactly 0 or 1 if it is proved. */
export type Worth = { win_rate: number; proved: boolean };
export type Line = Worth & { move: string; line: string[] };
export type WeighedMove = Line & { visits: number };

export type Analysis = Worth & {
  size: string;
  to_move: Color;
  simulations: number;
  seconds: number;
  moves: WeighedMove[];
  priors?: Record<string, number>;
  swap?: Worth;
  swap_map?: (Worth & { move: string })[];
};

export type Solution = {
  winner: Color | null;
  winning_move: string | null;
  main_line: string[];
  nodes: number;
  winning_moves?: string[];
  losing_moves?: string[];
  open_moves?: string[];
};

export type Knowledge = { dead: string[]; captured: Record<Color, string[]>; must_play: string[] | null };

export type Connection = {
  winner: Color;
  key: string | null;
  carrier: string[];
  parts: string[][];
  pairs: string[][];
  answers: string[][];
};

export type ReviewedMove = {
  number: number;
  color: Color;
  move: string;
  black_win_rate: number;
  proved: boolean;
  loss: number;
  mistake: boolean;
  best: Line | null;
  reply: Line | null;
};

export type Players = { black: string; white: string; result: string };
export type Review = Players & { size: string; comment: string; moves: ReviewedMove[] };

/** A cell, and the stone that it gets or none. */
export type Change = [string, Color | null];

export type OutlineNode = {
  move?: [Color, string];
  stones?: Change[];
  turn?: Color;
  comment?: string;
  properties?: [string, string[]][];
  /** It is missing if the node is illegal. */
  after?: { width: number; height: number; changes: Change[]; to_move: Color };
};

export type Outline = { size: string; nodes: (OutlineNode & { parent: number })[]; current: number };
export type Loaded = Players & { tree: Outline; left_out?: string | null };

export interface Replies {
  analyze: Analysis;
  move: Worth & { move: string };
  solve: Solution;
  review: Review;
  explain: Connection;
  knowledge: Knowledge;
  read: Loaded;
  write: { sgf: string; link: string };
}

/** Any record as text, or a file's bytes with one in each character. */
type Named = ({ position: string } | { bytes: string }) & { size?: number | string; game?: number; after?: number };
type Timed = Named & { to_move?: Color; time?: number };
type Searched = Timed & { simulations?: number; allow?: string[]; avoid?: string[]; swap?: boolean };

export interface Requests {
  analyze: Searched & { moves?: number; progress?: number; priors?: boolean; all_wins?: boolean };
  move: Searched & { level?: number };
  solve: Timed & { nodes?: number; progress?: number; all_wins?: boolean };
  review: Named & { time?: number; progress?: number; swap?: boolean };
  explain: Timed;
  knowledge: Timed;
  read: Named;
  write: { tree: Outline };
}
