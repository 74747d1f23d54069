/** @type {Intl.DateTimeFormatOptions} */
const PARTS = {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};
const MOMENT = new Intl.DateTimeFormat(undefined, { ...PARTS, second: "2-digit" });
const MINUTE = new Intl.DateTimeFormat(undefined, { ...PARTS, weekday: "short" });

/** Puts the page's times in the reader's own zone, and names that zone. */
export function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = ("minute" in time.dataset ? MINUTE : MOMENT).format(new Date(time.dateTime));
  }
}
