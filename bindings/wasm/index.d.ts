import type { Analysis, Replies, Requests } from "./service.js";

export type * from "./service.js";

export interface Options {
  /** Makes searches with a limit in simulations repeatable. */
  seed?: number;
  /** GTP's settings, such as "param_mohex max_memory 100000000". */
  settings?: string[];
}

/**
 * A request fails with the engine's message if it is bad, and with the signal's reason if that stops it.
 * `onProgress` gets reports only if the request has `progress`.
 */
export type Call<A extends keyof Replies, Progress = never> = (
  request: Requests[A],
  options?: { signal?: AbortSignal; onProgress?: (progress: Progress) => void },
) => Promise<Replies[A]>;

/** An engine in a worker. It answers in order, and keeps its tree and its proofs between requests. */
export interface Toluene {
  analyze: Call<"analyze", Analysis>;
  move: Call<"move">;
  solve: Call<"solve", { nodes: number; line: string[] }>;
  review: Call<"review", { done: number; positions: number }>;
  explain: Call<"explain">;
  knowledge: Call<"knowledge">;
  read: Call<"read">;
  write: Call<"write">;
  /** Ends the workers. Open and later requests fail. */
  close(): void;
}

/** Loads the engine. It fails if a setting is wrong. */
export function start(options?: Options): Promise<Toluene>;
