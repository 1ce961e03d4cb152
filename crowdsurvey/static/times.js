// Rewrites each <time> in the reader's own zone, and names that zone.

const format = new Intl.DateTimeFormat(
  navigator.languages.find((language) => language.startsWith(document.documentElement.lang))?.split("@")[0] ??
    document.documentElement.lang,
  { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short" },
);

export function localiseTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}
