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

function openLinked() {
  const linked = document.getElementById(location.hash.slice(1));
  if (!linked?.matches(".result")) return;
  form.reset();
  applyFilters();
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
addEventListener("hashchange", openLinked);
applyFilters();
openLinked();
