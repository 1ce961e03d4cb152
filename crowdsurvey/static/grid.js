// Spreads a block pasted from a spreadsheet over the grid, adding rows as needed.

const body = document.querySelector(".grid tbody");

body.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
  if (!/[\t\n]/.test(text)) return;
  event.preventDefault();
  const top = event.target.closest("tr").sectionRowIndex;
  const left = [...body.rows[top].querySelectorAll("input")].indexOf(event.target);
  const lines = text.split(/\r?\n/).map((line) => line.trimEnd().split("\t"));
  const tooWide = lines.some((line) => left + line.length > body.rows[0].cells.length - 1);
  document.getElementById("too-wide").hidden = !tooWide;
  if (tooWide) return;
  lines.forEach((line, down) => {
    const row = body.rows[top + down] ?? addRow();
    line.forEach((value, across) => (row.querySelectorAll("input")[left + across].value = value));
  });
});

function addRow() {
  const row = body.appendChild(body.rows[0].cloneNode(true));
  row.cells[0].textContent = body.rows.length;
  for (const input of row.querySelectorAll("input")) input.value = "";
  return row;
}
