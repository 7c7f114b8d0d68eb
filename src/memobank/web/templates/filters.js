// The filters of Findings, Rules and Documents. They live in the address: in its query on the site,
// and after the list's name in its fragment in the report.
//
// An entry is an element with `data-states` and `data-owners`, each with a value a line, and with `data-folders`,
// which has ranges of places in the page's list of folders. It is one row, or else a group whose rows are the
// children of its `data-rows`. A row that stands for several things has a `data-count`.

const NO_OWNER = "-";
const FOLDERS = document.querySelector("[data-folder-index]")?.dataset.folderIndex.split("\n") ?? [];
const MOST_SUGGESTED_FOLDERS = 100;
const MOST_NAMED_FOLDERS = 5;

class FilteredList {
  constructor(element) {
    this.element = element;
    this.form = element.querySelector("form");
    this.fields = [...this.form.elements];
    this.rowsAtOnce = Number(element.dataset.rowsAtOnce);
    this.limit = this.rowsAtOnce;
    this.entries = [...element.querySelectorAll("[data-states]")].map(readListEntry);

    this.form.addEventListener("input", () => this.onNewFilters());
    this.form.addEventListener("submit", (event) => event.preventDefault());
    element.querySelector(".clear").addEventListener("click", () => this.clear());
    element.querySelector(".more").addEventListener("click", () => this.showMore());
  }

  // Take the filters from the address.
  restore(limit = this.rowsAtOnce) {
    const query = new URLSearchParams(this.isInReport() ? location.hash.replace(/^[^?]*/, "") : location.search);
    for (const field of this.fields) {
      const value = query.get(field.name) ?? "";
      // An old link may name an owner or a state that no row has now.
      if (field.options && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value, value));
      }
      field.value = value;
    }
    this.limit = limit;
    this.show();
  }

  clear() {
    this.form.reset();
    this.onNewFilters();
    this.form.elements.q.focus(); // the button has gone
  }

  showMore() {
    this.limit += this.rowsAtOnce;
    this.show();
  }

  onNewFilters() {
    this.limit = this.rowsAtOnce;
    this.show();
    const filled = this.fields.filter((field) => field.value);
    const query = new URLSearchParams(filled.map((field) => [field.name, field.value])).toString();
    const start = this.isInReport() ? `#${this.element.dataset.list}` : location.pathname;
    history.replaceState(history.state, "", query ? `${start}?${query}` : start);
  }

  isInReport() {
    return this.element.closest(".one-file") !== null;
  }

  show() {
    const filters = Object.fromEntries(this.fields.map((field) => [field.name, field.value.trim()]));
    const words = filters.q.toLowerCase().split(/\s+/).filter(Boolean).map(wordPattern);
    const folder = new FolderFilter(filters.folder);
    const counts = { rows: 0, matches: 0, total: 0 };
    for (const entry of this.entries) {
      const fits = entryFits(entry, filters) && folder.takes(entry.folders);
      const wordsLeft = words.filter((word) => !word.test(entry.text));
      const rowsAbove = counts.rows;
      for (const row of entry.rows) {
        const isMatch = fits && wordsLeft.every((word) => word.test(row.text));
        row.element.hidden = !isMatch || counts.rows >= this.limit;
        counts.rows += isMatch ? 1 : 0;
        counts.matches += isMatch ? row.count : 0;
        counts.total += row.count;
      }
      entry.element.hidden = counts.rows === rowsAbove || rowsAbove >= this.limit;
    }
    this.showCounts(counts);
    this.showFolder(folder);
    this.element.querySelector(".no-match").hidden = counts.rows > 0 || !folder.exists;
  }

  showCounts({ rows, matches, total }) {
    const number = (count) => count.toLocaleString("en");
    const output = this.element.querySelector("output");
    const grouped = rows < matches ? `, in ${number(rows)} ${rows === 1 ? "row" : "rows"}` : "";
    const cut = rows > this.limit ? `; the first ${number(this.limit)} are shown` : "";
    output.value = `${number(matches)} of ${number(total)} ${output.dataset.noun}${grouped}${cut}`;
    this.element.querySelector(".more").hidden = !cut;
    this.element.querySelector(".clear").hidden = this.fields.every((field) => !field.value);
  }

  showFolder(folder) {
    const names = folder.completions();
    const options = names.slice(0, MOST_SUGGESTED_FOLDERS).map((name) => new Option(name, name));
    this.element.querySelector("datalist").replaceChildren(...options);

    const named = names.slice(0, MOST_NAMED_FOLDERS).join(", ") + (names.length > MOST_NAMED_FOLDERS ? " and more" : "");
    const note = this.element.querySelector(".no-folder");
    const instead = named ? `The list is for ${named}` : "Give its path from the project's root.";
    note.textContent = folder.exists ? "" : `There is no folder ${folder.path}. ${instead}`;
    note.hidden = folder.exists;
  }
}

// `src` takes in the folders below it too, while `src/*` is only that folder.
// A name that no folder has is taken as half typed.
class FolderFilter {
  constructor(typed) {
    const names = typed.split(/[/\\]/).filter((name) => !["", ".", "*", "**"].includes(name));
    const whole = names.map((name) => `${name}/`).join("");
    this.path = names.join("/");
    this.isEmpty = !typed;
    this.exists = FOLDERS.includes(whole);
    this.start = this.exists ? whole : this.path;

    // The folders are sorted, so those that fit stand together.
    const isExact = /(^|\/)\*$/.test(typed);
    const fits = (folder) => (isExact ? folder === whole : folder.startsWith(this.start));
    this.first = FOLDERS.findIndex(fits);
    this.last = FOLDERS.findLastIndex(fits);
  }

  takes(ranges) {
    return this.isEmpty || ranges.some(([first, last]) => first <= this.last && last >= this.first);
  }

  // The folders one level below what was typed.
  completions() {
    const isNext = (folder) => folder.indexOf("/", this.start.length) === folder.length - 1;
    return FOLDERS.filter((folder) => folder && folder.startsWith(this.start) && isNext(folder));
  }
}

// `ref` finds `refund` but not `prefer`, and `12` does not find `123`.
// Scripts with no capitals, such as Chinese, match anywhere, since some put no spaces between words.
function wordPattern(word) {
  const start = /^[\p{Ll}\d]/u.test(word) ? "(?<![\\p{Ll}\\d])" : "";
  const end = /\d$/.test(word) ? "(?!\\d)" : "";
  return new RegExp(start + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + end, "u");
}

// `issueRefund` is also found by `refund`.
function searchable(text) {
  return `${text} ${text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")}`.toLowerCase();
}

function readListEntry(element) {
  const { states, owners, folders, words } = element.dataset;
  const heading = element.querySelector("[data-searched]")?.textContent ?? "";
  const rows = element.querySelector("[data-rows]")?.children ?? [element];
  return {
    element,
    states: states.split("\n"),
    owners: (owners || NO_OWNER).split("\n"),
    folders: folders ? folders.split(" ").map((range) => range.split("-").map(Number)) : [],
    text: searchable(`${heading} ${words}`),
    // What a row shows when it opens is not searched, since it may not be loaded yet.
    rows: [...rows].map((row) => ({
      element: row,
      text: searchable((row.querySelector("summary") ?? row).textContent),
      count: Number(row.dataset.count ?? 1),
    })),
  };
}

function entryFits(entry, { state, owner }) {
  return (!state || entry.states.includes(state)) && (!owner || entry.owners.includes(owner));
}
