// Keeps the live part of a page current, unless the reader is using it.

setInterval(async () => {
  const shown = document.getElementById("live");
  if (document.hidden || shown.contains(document.activeElement)) return;
  const reply = await fetch(location.href).catch(() => null);
  const page = new DOMParser().parseFromString(reply?.ok ? await reply.text() : "", "text/html");
  const fresh = page.getElementById("live");
  document.getElementById("offline").hidden = Boolean(fresh);
  if (fresh) shown.replaceWith(fresh);
}, 3000);
