/** x, y, width and height, in pixels of the image. */
export type Box = [number, number, number, number];
export type Size = [number, number];
export type Status = "error" | "flaky" | "changed" | "new" | "moved" | "removed" | "skipped" | "passed";
export type Verdict = "accept" | "reject" | "skip";
export type Comparison = "side" | "swipe" | "onion" | "blink" | "diff";

export interface Finding {
  kind: string;
  rule: string;
  message?: string;
  element?: string;
  impact?: string;
  help_url?: string;
  gates?: boolean;
}

/** A shot of results.json without its default values. */
export interface Shot {
  key: string;
  story: string;
  mode: string;
  status: Status;
  notes?: string[];
  findings?: Finding[];
  error?: string;
  quarantine?: string;
  title?: string;
  name?: string;
  file?: string;
  line?: number;
  url?: string;
  candidate?: string;
  baseline?: string;
  diff?: string;
  /** The takes of a flaky shot, or what was on screen at an error. */
  evidence?: { path: string; size: Size }[];
  candidate_sha256?: string;
  baseline_sha256?: string;
  size?: Size;
  baseline_size?: Size;
  content?: Box;
  diff_pixels?: number;
  regions?: { box: Box; element?: string }[];
  causes?: string[];
  moved_from?: string;
  aria_diff?: string;
  outdated?: boolean;
}

export interface PageData {
  /** Names this run in the browser's storage. */
  id: string;
  /** Whether a server behind the page can write baselines. */
  live: boolean;
  facts: string[];
  warnings: string[];
  groups: { id: string; title: string; status: Status; keys: string[] }[];
  shots: Shot[];
  /** Why a shot cannot be accepted, by key. */
  obstacles: Record<string, string>;
  /** The keys whose baseline is already what accepting would make it. */
  done: string[];
}

/** What is decided as one: a shot, with the removed shot that it continues if it moved. */
export interface Item extends Shot {
  origin?: Shot;
  obstacle?: string;
  done: boolean;
  decidable: boolean;
}

export interface Group {
  id: string;
  title: string;
  status: Status;
  items: Item[];
}

export type Route =
  | { view: "overview"; group?: string }
  | { view: "group"; group: string; key?: string }
  | { view: "shot"; key: string }
  | { view: "finish" };

export type Actions = Record<string, () => void>;

export interface View {
  element: HTMLElement;
  /** What the keys and buttons of the key map do here. */
  actions: Actions;
  /** Draws the route, also again after a decision or a new filter. */
  show(route: Route): void;
}

export interface Outcome {
  /** What was accepted, and what was not and why. */
  lines: string[];
  command: string | null;
}
