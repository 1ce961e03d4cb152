// Comforts on staff pages. Every page works without them.

for (const text of document.querySelectorAll(".copy")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link copier", textContent: "Copy" });
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    // Browsers lend the clipboard only to secure and local addresses.
    const copied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected: copy it now";
  });
  (text.closest("a") ?? text).after(" ", button);
}

// A form marked data-precious takes long to fill in, so leaving it unsaved is asked about.
for (const form of document.querySelectorAll("form[data-precious]")) {
  const mark = (unsaved) => form.classList.toggle("unsaved", unsaved);
  mark(Boolean(document.querySelector(".errorlist, .notice[role=alert]:not([hidden])")));
  for (const type of ["input", "paste"]) form.addEventListener(type, () => mark(true));
  form.addEventListener("submit", () => mark(false));
  addEventListener("beforeunload", (event) => form.matches(".unsaved") && event.preventDefault());
}

// A new season's time zone is proposed until the admin chooses one.
const zone = document.querySelector("form:has([name=league]) [name=time_zone]");
let chosen = Boolean(zone?.value);
zone?.form.addEventListener("change", ({ target }) => {
  chosen ||= target === zone;
  if (chosen) return;
  const { league, copy_of } = zone.form.elements;
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  zone.value = copy_of?.value || !league.value ? "" : league.value === "nfl" ? "America/New_York" : own;
  zone.selectedIndex = Math.max(0, zone.selectedIndex);
});

// Advice marked data-shown-with goes with one choice of a radio button.
function showAdvice() {
  for (const advice of document.querySelectorAll("[data-shown-with]")) {
    advice.hidden = !document.querySelector(`[value="${advice.dataset.shownWith}"]:checked`);
  }
}
for (const type of ["pageshow", "change"]) addEventListener(type, showAdvice);
showAdvice();
