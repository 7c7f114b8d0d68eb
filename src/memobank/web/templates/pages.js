document.getElementById("filter")?.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  const rows = [...document.querySelectorAll("#filtered tbody tr")];
  for (const row of rows) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
  document.getElementById("matches").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
});
