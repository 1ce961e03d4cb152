// Sends each step of the form without leaving the page, and keeps trying until it is saved.
// The server's reply is the same page that a browser without scripts would get.

import { connectSliders } from "./sliders.js";
import { localiseTimes } from "./times.js";

const trouble = document.getElementById("trouble");
let retryNow = () => {};

// An unsent answer outlives the tab, where the browser allows storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

async function post(form, body) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), 15_000);
  try {
    const reply = await fetch(location.pathname, { method: "POST", body, signal: abort.signal });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // Anything but one of our own pages, such as a proxy's error, means that nothing was saved.
    return reply.status < 500 && page.getElementById("step") ? page : null;
  } catch {
    return null;
  }
}

async function send(form) {
  const body = new URLSearchParams(new FormData(form));
  const key = form.dataset.keep;
  form.setAttribute("aria-busy", "true");
  if (key) withStorage((storage) => storage.setItem(key, body));
  const slow = setTimeout(() => (trouble.textContent = trouble.dataset.slow), 2500);
  let page = await post(form, body);
  clearTimeout(slow);
  for (let pause = 1000; !page; pause = Math.min(2 * pause, 15_000)) {
    trouble.textContent = trouble.dataset.failed;
    await new Promise((resolve) => {
      retryNow = resolve;
      setTimeout(resolve, pause * (0.5 + Math.random()));
    });
    // What is on the screen is what gets saved, even if it was changed meanwhile.
    const latest = form.checkValidity() ? new URLSearchParams(new FormData(form)) : body;
    if (key) withStorage((storage) => storage.setItem(key, latest));
    page = await post(form, latest);
  }
  if (key) withStorage((storage) => storage.removeItem(key));
  trouble.textContent = "";
  document.title = page.title;
  document.getElementById("step").replaceWith(page.getElementById("step"));
  scrollTo(0, 0);
  document.querySelector("#step .notice[tabindex], #step h1")?.focus();
  history.replaceState(null, "", location.pathname);
  prepare(true);
}

function prepare(justSaved) {
  localiseTimes();
  const onward = document.querySelector("a[data-forward]");
  if (onward && justSaved) setTimeout(() => location.assign(onward.href), 3000);
  const form = document.querySelector("form[data-step]");
  if (!form) return;
  const unsent = form.dataset.keep && withStorage((storage) => storage.getItem(form.dataset.keep));
  for (const [name, value] of new URLSearchParams(unsent ?? "")) {
    if (name !== "csrfmiddlewaretoken") form.elements[name].value = value;
  }
  connectSliders(form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) retryNow();
    else send(form);
  });
  if (unsent) send(form);
}

addEventListener("online", () => retryNow());
prepare(false);
