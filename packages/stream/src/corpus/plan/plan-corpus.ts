import { PairmillError } from "@pairmill/core";
import { checkOptions, invalidOption } from "@pairmill/core/internal";
import { resolveLocation, showLocation } from "../../storage/location.ts";
import type { ReadContext } from "../documents/context.ts";
import type { ReadSettings } from "../documents/options.ts";
import { type FoundFile, spellingsOf } from "../files/find-files.ts";
import { type InputFile, isArchive } from "../files/input-file.ts";
import { LeftOut, type LeftOutKind } from "../files/left-out.ts";
import { type Notice, note } from "../files/notice.ts";
import { PackedList } from "../files/packed-list.ts";
import { corpusFiles, refuseChoice } from "./corpus-files.ts";
import { type SurveyedInput, withPaths } from "./corpus-paths.ts";
import { fieldNotes, settingsNotes } from "./field-notes.ts";
import { ListedFiles, releaseIfMany, tidyIfMany } from "./listed-files.ts";
import { PLAN_OPTIONS } from "./options.ts";
import type { Plan, Shard } from "./plan.ts";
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
  const { shardSize } = checkOptions(PLAN_OPTIONS, options);
  if (inputs.length === 0) {
    throw invalidOption("no input was given", "name a file, a folder, a glob, or - for stdin");
  }
  const { surveyed, notes, leftOut, listed } = await surveyInputs(inputs, settings, options);
  await releaseIfMany(listed);
  const plan = layOut(surveyed, shardSize);
  await releaseIfMany(listed);
  const fields = [fieldNotes, settingsNotes]
    .flatMap((notesOn) => notesOn(plan.files, settings))
    .map(note);
  return { ...plan, notes: [...notes, ...fields, ...plan.notes, ...leftOut.notes()] };
}

async function surveyInputs(
  inputs: readonly string[],
  settings: ReadSettings,
  options: ReadContext,
): Promise<{ surveyed: SurveyedInput[]; notes: Notice[]; leftOut: LeftOut; listed: ListedFiles }> {
  const { signal } = options;
  const exclude = new Set(options.exclude?.map(resolveLocation).flatMap(spellingsOf));
  const allLeftOut = new LeftOut();
  const surveyed: SurveyedInput[] = [];
  const seen = new Set<string>();
  const notes: Notice[] = [];
  const listed = new ListedFiles(options);
  let hasChoice = false;
  for (const input of inputs) {
    signal?.throwIfAborted();
    const leftOut = new LeftOut();
    const search = { exclude, leftOut, notes, datasets: [], signal, listed };
    const found = await corpusFiles(input, inputs.length === 1, settings, search);
    await releaseIfMany(found.files);
    const mayRepeat = inputs.length > 1 || found.files.some(({ target }) => target);
    const files = new PackedList<SurveyedFile>();
    for await (const [{ location, target }, file] of surveyAll(found.files, settings, options)) {
      if (typeof file === "string") leftOut.add(location, file);
      else if (seen.has(target ?? location)) leftOut.add(location, "repeat");
      else {
        if (mayRepeat) seen.add(target ?? location);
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
  return { surveyed, notes, leftOut: allLeftOut, listed };
}

function layOut(surveyed: SurveyedInput[], shardSize: number): Plan {
  const [files, shards] = [new PackedList<InputFile>(), new PackedList<Shard>()];
  const allNotes: Notice[] = [];
  const inputs = withPaths(surveyed).map((named, index) => {
    const paths = new PackedList<string>();
    // Groups and notes are for planning alone, and would weigh on every message to a thread.
    for (const { groups, notes = [], ...file } of named) {
      for (const shard of shardsOf(file, files.length, shardSize, groups)) shards.push(shard);
      files.push(file);
      allNotes.push(...notes);
      if (file.format !== "counts") paths.push(file.path);
    }
    return { location: resolveLocation(surveyed[index].input), paths };
  });
  return { files, shards, inputs, notes: allNotes };
}

/** In order, so that the first bad file is the one reported, whichever answers first. */
async function* surveyAll(
  files: FoundFile[],
  settings: ReadSettings,
  { tempDir, signal, room }: ReadContext,
): AsyncGenerator<[FoundFile, SurveyedFile | LeftOutKind]> {
  for (let first = 0; first < files.length; first += FILES_AT_ONCE) {
    signal?.throwIfAborted();
    await tidyIfMany(files);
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
