import picomatch from "picomatch";

/** A pattern for paths below a folder. Wildcards pass over hidden names, as in a shell. */
interface Glob {
  matches(path: string): boolean;
  /** Whether a match could lie below this path, so that other folders need not be entered. */
  leadsOn(path: string): boolean;
}

export function compileGlob(pattern: string): Glob {
  // picomatch reads these as a regular expression would, but people put them in file names.
  const parts = pattern.replace(/(?<!\\)[()|+"]/g, "\\$&").split("/");
  // A brace that holds a slash hides how deep the matches lie.
  const tangled = parts.findIndex((part) => part.split("{").length !== part.split("}").length);
  const folders = tangled < 0 ? parts.slice(0, -1) : [...parts.slice(0, tangled), "**"];
  const prefixes = folders.map((_, last) => folders.slice(0, last + 1).join("/"));
  const options = { nonegate: true, noextglob: true, posix: true };
  const matches = picomatch(parts.join("/"), options);
  const leadsOn = picomatch(prefixes, options);
  return { matches: (path) => matches(path), leadsOn: (path) => leadsOn(path) };
}
