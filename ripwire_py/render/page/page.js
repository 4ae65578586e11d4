// Sorting, filtering and the theme. The page is complete without this script.
const FIRST_ROWS = 25;
const filter = document.getElementById("filter");
const order = new Intl.Collator(undefined, { numeric: true }).compare;
const typed = () => filter.value.toLowerCase().split(/\s+|::/);

function sortKey(cell) {
  if (cell.dataset.sort !== undefined) return Number(cell.dataset.sort);
  return cell.classList.contains("n") ? -Number.MAX_VALUE : cell.textContent;
}

function listing(element) {
  const body = element.querySelector("tbody");
  const heads = [...element.querySelectorAll("th")];
  const chips = [...element.querySelectorAll(".chip")];
  const more = element.querySelector(".more");
  const rows = [...body.rows].map((row) => ({ row, text: row.textContent.toLowerCase() }));
  let limit = FIRST_ROWS;

  function show() {
    const words = typed();
    const facets = chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.textContent);
    const fitting = rows.filter(
      ({ row, text }) =>
        (!facets.length || facets.includes(row.dataset.facet)) && words.every((word) => text.includes(word)),
    );
    body.replaceChildren(...fitting.slice(0, limit).map(({ row }) => row));
    const all = `${rows.length.toLocaleString()} ${rows.length === 1 ? "row" : "rows"}`;
    element.querySelector(".count").textContent = fitting.length < rows.length ? `${fitting.length} of ${all}` : all;
    more.hidden = fitting.length <= limit;
    more.textContent = `Show more (${fitting.length - limit} left)`;
  }

  function sort(head) {
    const descending = head.ariaSort ? head.ariaSort === "ascending" : head.classList.contains("n");
    for (const other of heads) other.ariaSort = null;
    head.ariaSort = descending ? "descending" : "ascending";
    for (const entry of rows) entry.key = sortKey(entry.row.cells[head.cellIndex]);
    const compare = (a, b) => (typeof a === "number" ? a - b : order(a, b));
    rows.sort((a, b) => (descending ? compare(b.key, a.key) : compare(a.key, b.key)));
    show();
  }

  for (const head of heads) head.addEventListener("click", () => sort(head));
  for (const chip of chips) {
    chip.addEventListener("click", () => {
      chip.ariaPressed = String(chip.ariaPressed !== "true");
      show();
    });
  }
  more.addEventListener("click", () => {
    limit *= 8;
    show();
  });
  filter.addEventListener("input", show);
  show();
}

document.querySelectorAll(".listing").forEach(listing);

for (const tile of document.querySelectorAll(".tile")) {
  const path = tile.dataset.path;
  tile.addEventListener("click", () => {
    filter.value = filter.value === path ? "" : path;
    filter.dispatchEvent(new Event("input"));
    tile.scrollIntoView({ block: "nearest" });
  });
  filter.addEventListener("input", () => {
    const words = typed();
    tile.classList.toggle("faded", !words.every((word) => path.toLowerCase().includes(word)));
  });
}

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});
