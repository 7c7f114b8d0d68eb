// Keeps the reader's place on Back and on reload, and shows the view that the report's address names.
// The filters are in the address. The open rows, the scroll position and the focus are in the entry of the history.

const PAUSE_BEFORE_SAVING_MILLISECONDS = 150;
const FOCUSABLE = "a[href], button, input, select, summary";

class PlaceKeeper {
  constructor() {
    this.lists = [...document.querySelectorAll("[data-list]")].map((element) => new FilteredList(element));
    this.view = document.body; // the part of the page that is shown
    this.list = null; // the one in that part
    this.isRestoring = false;
    history.scrollRestoration = "manual"; // the browser would scroll before the rows are back

    let timer;
    const saveSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.save(), PAUSE_BEFORE_SAVING_MILLISECONDS);
    };
    addEventListener("scroll", saveSoon);
    addEventListener("toggle", () => this.save(), { capture: true });
    addEventListener("click", () => this.save()); // it may be on a link
    addEventListener("beforeunload", () => this.save());
  }

  save() {
    if (this.isRestoring) {
      return;
    }
    const open = this.rows().filter((row) => row.open).map((row) => row.dataset.key);
    const place = { scroll: scrollY, limit: this.list?.limit, open, focus: this.placeOfFocus() };
    // Browsers limit how often a page may write to the history.
    if (JSON.stringify(place) !== JSON.stringify(history.state?.place)) {
      history.replaceState({ place }, "");
    }
  }

  // On a first visit, it scrolls to `target` or to the top.
  async restore(view, target) {
    const place = history.state?.place;
    this.view = view;
    this.list = this.lists.find((list) => view.contains(list.element));
    this.list?.restore(place?.limit);
    for (const row of this.rows()) {
      row.open = place?.open.includes(row.dataset.key) ?? false;
    }

    if (place) {
      this.isRestoring = true;
      await Promise.all(this.rows().filter((row) => row.open).map(loadEvidence));
      this.isRestoring = false;
      this.focusOn(place.focus);
      scrollTo(0, place.scroll);
    } else if (target) {
      target.scrollIntoView();
    } else {
      scrollTo(0, 0);
    }
  }

  // The position is counted within the focused row, since the rows above may load more links.
  placeOfFocus() {
    const row = document.activeElement?.closest("[data-key]");
    const controls = [...(row ?? this.view).querySelectorAll(FOCUSABLE)];
    return { key: row?.dataset.key, position: controls.indexOf(document.activeElement) };
  }

  focusOn({ key, position } = {}) {
    const row = this.rows().find((each) => each.dataset.key === key);
    (row ?? this.view).querySelectorAll(FOCUSABLE)[position]?.focus({ preventScroll: true });
  }

  rows() {
    return [...(this.list?.element.querySelectorAll("[data-key]") ?? [])];
  }
}

// The element that the report's fragment names. If a document has no such part, the document will do.
function elementInFragment() {
  const [name] = location.hash.slice(1).split("?");
  const [documentId] = name.match(/^doc-[0-9a-f]{8}/) ?? [];
  const decoded = new URLSearchParams(`id=${name}`).get("id"); // unlike decodeURI, this never throws
  return [name, decoded, documentId].map((id) => document.getElementById(id)).find(Boolean);
}

function showViewOfReport(report, keeper) {
  const target = elementInFragment();
  const view = target?.closest(".view") ?? report.querySelector(".view");
  report.querySelector(".view.current")?.classList.remove("current");
  view.classList.add("current");

  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = view.contains(document.querySelector(link.hash)) ? "page" : null;
  }
  keeper.restore(view, target);
}

function startReport(report) {
  const keeper = new PlaceKeeper();
  report.classList.add("routed");
  showViewOfReport(report, keeper);
  addEventListener("popstate", () => showViewOfReport(report, keeper));

  // Following this link would take the view and its filters out of the address.
  document.querySelector("body > .skip").addEventListener("click", (event) => {
    event.preventDefault();
    const main = document.getElementById("main");
    main.tabIndex = -1;
    main.focus();
  });
}

if (document.querySelector(".one-file")) {
  startReport(document.querySelector(".one-file"));
} else if (document.querySelector("[data-list]")) {
  new PlaceKeeper().restore(document.body);
}
