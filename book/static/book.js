// Long tables sort by a heading and filter by text.
for (const table of document.querySelectorAll("table.long")) {
  const body = table.tBodies[0], headings = [...table.tHead.rows[0].cells];
  const filter = Object.assign(document.createElement("input"), { type: "search", className: "filter", placeholder: "Filter the rows" });
  filter.setAttribute("aria-label", filter.placeholder);
  filter.oninput = () => {
    for (const row of body.rows) row.hidden = !row.textContent.toLowerCase().includes(filter.value.toLowerCase());
  };
  (table.closest(".pst-scrollable-table-container") ?? table).before(filter);

  headings.forEach((heading, column) => {
    const text = (row) => row.cells[column].textContent.trim();
    const number = (row) => parseFloat(text(row).replaceAll(",", "").replace("−", "-"));
    heading.tabIndex = 0;
    heading.onkeydown = (event) => event.key === "Enter" && heading.click();
    heading.onclick = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      body.append(...[...body.rows].sort((a, b) => sign * (number(a) - number(b) || text(a).localeCompare(text(b)))));
    };
  });
}
