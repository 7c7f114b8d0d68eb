// The Memory page refreshes itself, part by part. Reloading it would lose what the viewer is doing.
const MEMORY_REFRESH_MILLISECONDS = 5000;
const MEMORY_TIMEOUT_MILLISECONDS = 15000;

// The HTML of each live part as the server last sent it. The page's own copy has local times in it.
const sentMemoryParts = new Map();

async function refreshMemoryPage() {
  const problem = await updateMemoryParts();
  showMemoryOutage(problem);
  setTimeout(refreshMemoryPage, MEMORY_REFRESH_MILLISECONDS);
}

// Gives the reason why the page could not be updated, or "".
async function updateMemoryParts() {
  let response;
  let html;
  try {
    response = await fetch(location.href, { signal: AbortSignal.timeout(MEMORY_TIMEOUT_MILLISECONDS) });
    html = await response.text();
  } catch {
    return "The server does not answer. Is “memobank ui” still running?";
  }

  const newParts = new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-live]");
  if (!response.ok || newParts.length === 0) {
    return "The server answers with an error. Reload the page to read it.";
  }
  for (const newPart of newParts) {
    if (newPart.innerHTML !== sentMemoryParts.get(newPart.id)) {
      sentMemoryParts.set(newPart.id, newPart.innerHTML);
      replaceMemoryPart(document.getElementById(newPart.id), newPart);
    }
  }
  return "";
}

// What was open stays open, and the focus stays on the same link or summary.
function replaceMemoryPart(oldPart, newPart) {
  const focused = oldPart.contains(document.activeElement) ? document.activeElement : null;
  for (const details of newPart.querySelectorAll("details")) {
    details.open = document.getElementById(details.id)?.open ?? details.open;
  }
  showLocalTimes(newPart);
  oldPart.replaceWith(newPart);

  if (focused) {
    const isSame = (other) => other.id === focused.id && other.href === focused.href;
    // New activity comes at the top, so links to one entry keep their order from the bottom.
    const oldOnes = [...oldPart.querySelectorAll("a, summary")].filter(isSame).reverse();
    const newOnes = [...newPart.querySelectorAll("a, summary")].filter(isSame).reverse();
    const target = newOnes[oldOnes.indexOf(focused)] ?? newOnes[0];
    target?.focus({ preventScroll: true });
  }
}

function showMemoryOutage(problem) {
  const warning = document.querySelector("#memory-outage p");
  const reason = warning.querySelector("span");
  if (reason.textContent !== problem) {
    reason.textContent = problem; // only when it is new, since a screen reader reads out each change
  }
  warning.hidden = !problem;
  if (!problem) {
    warning.querySelector("time").dateTime = new Date().toISOString();
    showLocalTimes(warning);
  }
}

if (document.getElementById("memory-outage")) {
  // The times are still in UTC here, since memory_times.js comes after this file.
  for (const part of document.querySelectorAll("[data-live]")) {
    sentMemoryParts.set(part.id, part.innerHTML);
  }
  setTimeout(refreshMemoryPage, MEMORY_REFRESH_MILLISECONDS);
}
