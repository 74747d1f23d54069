const FORMAT = new Intl.DateTimeFormat(undefined, {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  second: "2-digit",
  timeZoneName: "short",
});

/** Puts the page's times in the reader's own zone, and names that zone. */
export function localiseTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = FORMAT.format(new Date(time.dateTime));
}
