// Sends each step of the form without leaving the page, and keeps trying until it is saved.
// The server's reply is the same page that a browser without scripts would get.

import { connectSliders } from "./sliders.js";
import { localiseTimes } from "./times.js";

const step = document.getElementById("step");
const trouble = document.getElementById("trouble");
const TOKEN = "csrfmiddlewaretoken";
let retryNow = () => {};

// A browser may refuse storage, and the form must still work.
function shelf(name) {
  const attempt = (use) => {
    try {
      return use(window[name]);
    } catch {
      return null;
    }
  };
  return {
    keys: () => attempt(Object.keys) ?? [],
    get: (key) => key && attempt((storage) => storage.getItem(key)),
    put: (key, text) => key && attempt((storage) => storage.setItem(key, text)),
    drop: (key) => key && attempt((storage) => storage.removeItem(key)),
  };
}
const unsent = shelf("localStorage"); // Answers that were submitted outlive the tab.
const drafts = shelf("sessionStorage"); // Half-made ones outlive a reload.

const isChange = (key) => key?.endsWith(":change");
const contents = (form) => new URLSearchParams(new FormData(form));

// The server's page, or null if the step has to be sent again.
async function post(address, body, key, patience = 15_000) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), patience);
  try {
    const reply = await fetch(address, { method: "POST", body, signal: abort.signal });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // Anything but one of our own pages, such as a proxy's error, means that nothing was saved.
    if (reply.status >= 500 || !page.getElementById("step")) return null;
    // The server did not know who sent it, so it waits for its owner to come back.
    if (reply.status !== 403) unsent.drop(key);
    return page;
  } catch {
    return null;
  }
}

async function send(form) {
  const address = form.getAttribute("action") ?? location.pathname;
  const body = contents(form);
  const key = form.dataset.keep;
  // Another tab may have signed somebody else in, and the answer must not become theirs.
  if (key) body.set("owner", key.split(":")[1]);
  unsent.put(key, body);
  drafts.drop(key);
  form.setAttribute("aria-busy", "true");
  // Any try may be the one that is saved, so the screen must go on showing what was sent.
  for (const field of form.querySelectorAll("input, select")) field.disabled = true;
  const slow = setTimeout(() => (trouble.textContent = trouble.dataset.slow), 2500);
  let page = await post(address, body, key);
  clearTimeout(slow);
  for (let pause = 1000; !page; pause = Math.min(2 * pause, 15_000)) {
    trouble.textContent = trouble.dataset.failed;
    await new Promise((resolve) => {
      retryNow = resolve;
      setTimeout(resolve, pause * (0.5 + Math.random()));
    });
    // Patience grows too, or a very slow line would never get its reply.
    page = await post(address, body, key, 15_000 + 3 * pause);
  }
  trouble.textContent = "";
  document.title = page.title;
  step.replaceChildren(...page.getElementById("step").childNodes);
  scrollTo(0, 0);
  step.querySelector(".notice[tabindex], h1")?.focus();
  history.replaceState(null, "", address);
  const onward = step.querySelector("a[data-forward]");
  if (onward) setTimeout(() => location.assign(onward.href), 3000);
  prepare();
}

function prepare() {
  localiseTimes();
  const form = step.querySelector("form[data-step]");
  if (!form) return;
  const key = form.dataset.keep;
  const waiting = unsent.get(key);
  for (const [name, value] of new URLSearchParams(waiting ?? drafts.get(key) ?? "")) {
    if (name !== TOKEN && form.elements[name]) form.elements[name].value = value;
  }
  connectSliders(form);
  // A change that was thought better of must not come back looking like the saved answer.
  for (const kind of isChange(key) ? [] : ["input", "click"]) {
    form.addEventListener(kind, () => form.hasAttribute("aria-busy") || drafts.put(key, contents(form)));
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) retryNow();
    else send(form);
  });
  if (waiting) send(form);
}

// An earlier visit may have left an answer to a game that is not on the screen, most often because
// it has closed since. It is sent all the same, so that its owner hears if it did not count.
async function sendLeftovers() {
  const owner = document.querySelector("[data-keep]")?.dataset.keep.match(/^answer:\w+:/)[0];
  const shown = step.querySelector("[data-keep]")?.dataset.keep;
  const token = step.querySelector(`[name=${TOKEN}]`)?.value;
  for (const key of unsent.keys()) {
    if (!owner || !key.startsWith(owner) || key === shown) continue;
    const body = new URLSearchParams(unsent.get(key));
    if (token) body.set(TOKEN, token);
    if (!isChange(key)) body.set("resent", "1");
    const notice = (await post(location.pathname, body, key))?.querySelector("#step > .notice");
    if (notice) step.prepend(notice);
  }
}

addEventListener("online", () => retryNow());
if (new URLSearchParams(location.search).has("entered")) history.replaceState(null, "", location.pathname);
prepare();
sendLeftovers();
