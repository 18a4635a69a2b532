const form = document.querySelector("form");
const results = [...document.querySelectorAll(".result")];

function applyFilters() {
  const { words, ...exact } = Object.fromEntries(new FormData(form));
  const wanted = words.toLowerCase().split(/\s+/);
  for (const result of results) {
    const text = result.textContent.toLowerCase();
    result.hidden = !(
      Object.entries(exact).every(([key, value]) => !value || result.dataset[key] === value) &&
      wanted.every((word) => text.includes(word))
    );
  }
  const shown = results.filter((result) => !result.hidden).length;
  form.querySelector("output").value = `${shown} of ${results.length}`;
}

function reveal(hash) {
  const linked = document.getElementById(hash.slice(1));
  if (!linked?.matches("details")) return;
  if (linked.hidden) {
    form.reset();
    applyFilters();
  }
  linked.open = true;
  linked.scrollIntoView();
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
for (const cell of document.querySelectorAll("td button")) {
  cell.addEventListener("click", () => {
    form.reset();
    form.elements.area.value = cell.dataset.area;
    form.elements.outcome.value = cell.dataset.outcome;
    applyFilters();
    form.scrollIntoView();
  });
}
// A link to where the address already points changes no hash.
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", () => reveal(link.hash));
}
addEventListener("hashchange", () => reveal(location.hash));
// On Back, a browser may fill the form in again, after this script has run and with no event.
addEventListener("pageshow", () => setTimeout(applyFilters));
applyFilters();
reveal(location.hash);
