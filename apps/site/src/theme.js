// Mends two things in typedoc's theme, which offers no hook for either.

// Its search takes a colon for a field's name and a dash for "without". It reads the words alone from
// here, while the reader still sees what was typed.
const search = document.getElementById("tsd-search-input");
const typed = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
if (search && typed) {
  Object.defineProperty(search, "value", {
    get: () => typed.get?.call(search).replace(/[^\p{L}\p{N}_]+/gu, " "),
    set: (text) => typed.set?.call(search, text),
  });
}

// Its menu for narrow screens answers only to a pointer.
const trigger = document.getElementById("tsd-toolbar-menu-trigger");
const isMenuOpen = () => document.documentElement.classList.contains("has-menu");
document.addEventListener("keydown", (event) => {
  const toggles = event.target === trigger && ["Enter", " "].includes(event.key);
  if (!toggles && !(event.key === "Escape" && isMenuOpen())) return;
  event.preventDefault();
  if (isMenuOpen()) document.body.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  else trigger?.dispatchEvent(new MouseEvent("mouseup"));
  /** @type {HTMLElement | null} */
  const next = isMenuOpen() ? document.querySelector(".col-sidebar a") : trigger;
  next?.focus();
});
