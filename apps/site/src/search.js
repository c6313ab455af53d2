// typedoc's search reads the dashes that begin a flag as a wildcard, which matches every page.
document.addEventListener(
  "input",
  ({ target }) => {
    if (target.id === "tsd-search-input") target.value = target.value.replace(/^-+(?=\w)/, "");
  },
  { capture: true },
);
