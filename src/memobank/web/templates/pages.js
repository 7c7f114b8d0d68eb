document.getElementById("filter")?.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  const rows = [...document.querySelectorAll("#filtered tbody tr")];
  for (const row of rows) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
  document.getElementById("matches").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
});

// A live page renews its content in place, which keeps the scroll position and the focus.
if (document.getElementById("live")) {
  setInterval(async () => {
    const text = await fetch(location.href).then((response) => response.text(), () => "");
    const renewed = new DOMParser().parseFromString(text, "text/html").getElementById("live");
    const shown = document.getElementById("live");
    if (renewed && renewed.innerHTML !== shown.innerHTML) shown.replaceWith(renewed);
  }, 5000);
}
