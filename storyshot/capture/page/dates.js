// Every way of asking the time answers from the page's clock, and every render starts at the same moment.
import { pageTime, tick } from "./clock.js";
import { intercept } from "./native.js";

const START = Date.UTC(2025, 0, 15, 10, 30);
const READS_PER_TICK = 5000;
const INPUT_EVENTS = [
  "click",
  "pointerdown",
  "mousedown",
  "mouseover",
  "keydown",
  "input",
  "change",
  "focusin",
  "submit",
];

/** @type {number | undefined} */
let origin;
let frozen = false;
let reads = 0;

/** Time that stood still would never end a busy wait. */
function read() {
  if (++reads % READS_PER_TICK === 0) tick(1);
  return pageTime();
}

function date() {
  const time = read();
  return frozen || origin === undefined ? START : START + time - origin;
}

export function restartDate() {
  origin = pageTime();
  reads = 0;
}

export function freezeDate() {
  frozen = true;
}

export function installDates() {
  const RealDate = Date;
  RealDate.now = date;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length ? args : [date()], newTarget),
    apply: () => new RealDate(date()).toString(),
  });
  RealDate.prototype.constructor = window.Date;
  performance.now = read;
  Object.defineProperty(Event.prototype, "timeStamp", { configurable: true, get: pageTime });

  const formats = Intl.DateTimeFormat.prototype;
  const boundFormat = /** @type {Loose} */ (Object.getOwnPropertyDescriptor(formats, "format")).get;
  Object.defineProperty(formats, "format", {
    get() {
      const format = boundFormat.call(this);
      return (/** @type {unknown} */ when = date()) => format(when);
    },
  });
  intercept(formats, "formatToParts", (original, self, [when = date()]) => original.call(self, when));

  const { Temporal } = /** @type {Loose} */ (window);
  if (Temporal) {
    const instant = () => Temporal.Instant.fromEpochMilliseconds(date());
    const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
    Object.assign(Temporal.Now, { instant, zonedDateTimeISO: zoned });
    for (const part of ["Date", "Time", "DateTime"]) {
      Temporal.Now[`plain${part}ISO`] = (/** @type {string=} */ zone) => zoned(zone)[`toPlain${part}`]();
    }
  }

  // Vue drops an event that is no newer than its listener.
  for (const type of INPUT_EVENTS) window.addEventListener(type, () => tick(1), true);
}
