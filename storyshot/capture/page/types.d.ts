// What Python hands to the page runtime.

interface DocumentSettings {
  /** The catalog's origin. */
  origin: string;
  /** Local storage that its documents start with. With null, every document keeps what there is. */
  storage: Record<string, string> | null;
  keepConsole: boolean;
}

interface ModeSettings extends CatalogMode {
  locale: string;
  timezone: string;
  scale: number;
  touch: boolean;
  frozen: boolean;
  /** Media queries that must match. */
  media: string[];
}

interface TakeSettings {
  id: string;
  delay: number;
  waitFor: string | null;
  selector: string | null;
  cropToViewport: boolean;
  ignore: string[];
  redact: string[];
  /** Regular expressions for the URLs that are never answered, on purpose. */
  hanging: string[];
}

type Root = Document | ShadowRoot;

/** x, y, width and height in CSS pixels of the page. */
type PageBox = [number, number, number, number];

/** Deals with one cause of unsteady shots. */
interface Stabiliser {
  name: string;
  /** Runs before any script of the page. */
  install?(): void;
  /** Runs whenever the page is at rest. Returns what it is still waiting for. */
  settle(roots: Root[], take: TakeSettings): string[];
}
