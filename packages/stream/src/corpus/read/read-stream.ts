import type { ReadNeeds } from "../documents/corpus-batch.ts";
import type { Findings } from "../documents/findings.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { StreamBatch } from "../documents/reader.ts";
import { loadReader } from "../formats/formats.ts";
import { type Source, unwrap } from "./unwrap.ts";

/** The documents in any stream of bytes, through however much compression and archiving. */
export async function* readStream(
  source: Source,
  settings: ReadSettings,
  needs: ReadNeeds,
  findings: Findings,
): AsyncGenerator<StreamBatch> {
  // In an archive, each member's places are moved to start after those of the member before.
  let nextPlace = 0;
  for await (const stream of unwrap(source, { settings, needs, findings })) {
    const first = nextPlace;
    const reader = await loadReader(stream.format);
    for await (const batch of reader.readStream(stream, settings, needs)) {
      const places = batch.places?.map((place) => first + place);
      if (places?.length) nextPlace = places[places.length - 1] + 1;
      yield places ? { ...batch, places } : batch;
    }
  }
}
