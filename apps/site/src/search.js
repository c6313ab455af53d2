// typedoc's search reads the dashes that begin a flag as a wildcard, which matches every page.
document.addEventListener(
  "input",
  ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.id !== "tsd-search-input") return;
    const query = target.value.replace(/^-+(?=\w)/, "");
    if (query !== target.value) target.value = query;
  },
  { capture: true },
);
