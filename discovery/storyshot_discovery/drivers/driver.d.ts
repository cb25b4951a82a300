// The contract between the page runtime and a catalog's driver.

/** A value of the catalog's own, whose shape changes between its versions. */
// biome-ignore lint/suspicious/noExplicitAny: there are no types that fit every version
type Loose = any;

/** What a story says about itself. */
interface Declared {
  /** Its parameters or meta, by tool. */
  parameters: Record<string, unknown>;
  /** What the catalog itself pins, in storyshot's keys. */
  pinned?: Record<string, unknown>;
  /** The globals that it pins. */
  globals?: Record<string, unknown>;
  /** The sizes that a viewport's name stands for. */
  viewports?: Record<string, { width: number; height: number }>;
}

/** The part of a mode that is the catalog's to apply. */
interface CatalogMode {
  globals: Record<string, unknown>;
  /** Those of them that the catalog need not know. */
  optionalGlobals: string[];
  dark: boolean;
  direction: string | null;
}

interface Host {
  /** Ends the take as an error. */
  fail(stage: string, error: unknown): void;
  /** Resolves when `test` holds. `what` is named if that never happens. */
  until(what: string, test: () => unknown): Promise<void>;
  /** Timers set before the next microtask are the catalog's own sleep: they fire at once. */
  skipSleep(): void;
  /** The latest error that was passed to console.error. */
  loggedError(): unknown;
}

interface Driver {
  /** True when the document renders its story by itself as it loads. */
  rendersOnLoad?: boolean;
  /** Waits for the catalog to start, and puts it in the mode. */
  open(mode: CatalogMode): Promise<void>;
  /** Imports the story's file without rendering. `tools` are the parameters worth returning. */
  load?(id: string, tools: string[]): Promise<Declared>;
  /** Resolves at the story's real end. */
  render(id: string): Promise<void>;
  /** What the catalog still shows in the story's place, such as a spinner. */
  busy?(): string | undefined;
  /** Fails unless the story is what the screen shows. */
  confirm(id: string): void;
  unmount?(): Promise<void>;
  /** Whether the catalog put this into the head or the body, and not the story. */
  owns?(element: Element): boolean;
  /** The index of a dev server that has no index file. */
  index?(): Promise<unknown>;
}
