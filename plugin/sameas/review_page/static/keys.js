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

// One answer for each page: a second key, before the next pair shows, would overrule the first.
let answered = false;
addEventListener("submit", (event) => {
  if (answered) event.preventDefault();
  answered = true;
});
addEventListener("pageshow", () => (answered = false));
