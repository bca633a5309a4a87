// A key presses the control that names it in `data-key`. The page works without this file.
const fields = "input, select, textarea";

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches(fields)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // On a keyboard without Latin letters, the key's place stands for its letter.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const control = document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  // A key that is held down must not decide on pairs that nobody has seen.
  if (event.repeat) return;
  if (control.matches(fields)) control.select();
  else control.click();
});

// Answers and skips replace the page's body, which is several times quicker than a navigation.
addEventListener("submit", (event) => {
  if (event.target.id === "answer") swap(event, event.submitter.formAction, "POST");
});
addEventListener("click", (event) => {
  const link = event.target.closest(".actions a");
  if (link) swap(event, link.href, "GET");
});

let waiting = false;

async function swap(event, address, method) {
  event.preventDefault();
  // One answer for each pair: a second key, before the next pair shows, would overrule the first.
  if (waiting) return;
  waiting = true;
  try {
    const response = await fetch(address, { method });
    document.body = new DOMParser().parseFromString(await response.text(), "text/html").body;
    if (response.ok) history.replaceState(null, "", response.url);
    scrollTo(0, 0);
  } catch {
    document.querySelector("[role=status]").textContent = "No reply. Is `sameas review` running?";
  } finally {
    waiting = false;
  }
}
