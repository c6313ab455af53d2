import { PairmillError } from "@pairmill/core";
import { checkOptions, invalidOption } from "@pairmill/core/internal";
import { resolveLocation, showLocation } from "../../storage/location.ts";
import type { ReadContext } from "../documents/context.ts";
import type { ReadSettings } from "../documents/options.ts";
import { type FoundFile, spellingsOf } from "../files/find-files.ts";
import { isArchive } from "../files/input-file.ts";
import { LeftOut, type LeftOutKind } from "../files/left-out.ts";
import { type Notice, note } from "../files/notice.ts";
import { corpusFiles, refuseChoice } from "./corpus-files.ts";
import { type SurveyedInput, withPaths } from "./corpus-paths.ts";
import { fieldNotes, settingsNotes } from "./field-notes.ts";
import { ListedFiles } from "./listed-files.ts";
import { PLAN_OPTIONS } from "./options.ts";
import type { Plan } from "./plan.ts";
import { shardsOf } from "./shards.ts";
import { type SurveyedFile, surveyFile } from "./survey-file.ts";

/** Enough to hide the latency of a remote store. */
const FILES_AT_ONCE = 32;

/** Finds, checks and shards the files of the inputs: in the order given, each input sorted. */
export async function planCorpus(
  inputs: readonly string[],
  settings: ReadSettings,
  options: ReadContext = {},
): Promise<Plan> {
  const { signal } = options;
  const { shardSize } = checkOptions(PLAN_OPTIONS, options);
  if (inputs.length === 0) {
    throw invalidOption("no input was given", "name a file, a folder, a glob, or - for stdin");
  }
  const exclude = new Set(options.exclude?.map(resolveLocation).flatMap(spellingsOf));
  const allLeftOut = new LeftOut();
  const surveyed: SurveyedInput[] = [];
  const seen = new Set<string>();
  const notes: Notice[] = [];
  const listed = new ListedFiles(options.room);
  let hasChoice = false;
  for (const input of inputs) {
    signal?.throwIfAborted();
    const leftOut = new LeftOut();
    const search = { exclude, leftOut, notes, datasets: [], signal, listed };
    const found = await corpusFiles(input, inputs.length === 1, settings, search);
    const files: SurveyedFile[] = [];
    for await (const [{ location, target }, file] of surveyAll(found.files, settings, options)) {
      if (typeof file === "string") leftOut.add(location, file);
      else if (seen.has(target ?? location)) leftOut.add(location, "repeat");
      else {
        seen.add(target ?? location);
        files.push(file);
      }
    }
    if (files.length > 0) surveyed.push({ input, root: found.root, files });
    else if (
      !leftOut.has("repeat") &&
      !(found.isFile && (leftOut.has("card") || leftOut.has("system")))
    ) {
      throw emptyInput(input, found.files, leftOut);
    }
    hasChoice ||= !found.isFile || files.some(isArchive);
    allLeftOut.addAll(leftOut);
  }
  if (surveyed.length === 0) throw emptyInput(inputs[0], [], allLeftOut);
  if (!hasChoice) refuseChoice(settings);
  const plan = layOut(surveyed, shardSize);
  const fields = [fieldNotes, settingsNotes]
    .flatMap((notesOn) => notesOn(plan.files, settings))
    .map(note);
  const ofFiles = surveyed.flatMap(({ files }) => files.flatMap((file) => file.notes ?? []));
  return { ...plan, notes: [...notes, ...fields, ...ofFiles, ...allLeftOut.notes()] };
}

function layOut(surveyed: SurveyedInput[], shardSize: number): Omit<Plan, "notes"> {
  const named = withPaths(surveyed);
  // Groups and notes are for planning alone, and would weigh on every message to a thread.
  const files = named.map(({ groups, notes, ...file }) => file);
  const shards = named.flatMap((file, index) => shardsOf(file, index, shardSize, file.groups));
  let taken = 0;
  const inputs = surveyed.map(({ input, files: { length } }) => {
    taken += length;
    const texts = files.slice(taken - length, taken).filter(({ format }) => format !== "counts");
    return { location: resolveLocation(input), paths: texts.map(({ path }) => path) };
  });
  return { files, shards, inputs };
}

/** In order, so that the first bad file is the one reported, whichever answers first. */
async function* surveyAll(
  files: FoundFile[],
  settings: ReadSettings,
  { tempDir, signal, room }: ReadContext,
): AsyncGenerator<[FoundFile, SurveyedFile | LeftOutKind]> {
  for (let first = 0; first < files.length; first += FILES_AT_ONCE) {
    signal?.throwIfAborted();
    const group = files.slice(first, first + FILES_AT_ONCE);
    const share = room && { ...room, bytes: room.bytes / group.length };
    const results = await Promise.allSettled(
      group.map((file) => surveyFile(file, settings, { tempDir, signal, room: share })),
    );
    for (const [index, result] of results.entries()) {
      const file = group[index];
      if (result.status === "fulfilled") yield [file, result.value];
      else if (!result.reason?.heldBytes || group.length === 1) throw result.reason;
      // A file that needs more than its share is surveyed again alone.
      else yield [file, await surveyFile(file, settings, { tempDir, signal, room })];
    }
  }
}

function emptyInput(input: string, found: FoundFile[], leftOut: LeftOut): PairmillError {
  const location = resolveLocation(input);
  if (found[0]?.location === location) {
    return new PairmillError("EMPTY_INPUT", `${showLocation(location)} is empty`, {
      hint: "leave it out; empty files are passed over in a folder or a quoted glob",
    });
  }
  const lines = [
    `${showLocation(input)} holds no text`,
    ...leftOut.notes().map(({ message }) => message),
  ];
  return new PairmillError("EMPTY_INPUT", lines.join("\n  "), {
    hint: leftOut.has("counts")
      ? "to use counts files, name them, or give a glob such as '*.counts'"
      : "check the path; a hidden file is read only if it is named",
  });
}
