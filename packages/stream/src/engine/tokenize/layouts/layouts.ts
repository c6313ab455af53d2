import { datatrove } from "./datatrove.ts";
import type { Layout } from "./layout.ts";
import { llmc } from "./llmc.ts";
import { megatron } from "./megatron.ts";
import { raw } from "./raw.ts";

/** A way to lay token files out: Pairmill's own, or that of a trainer. */
export type LayoutName = "raw" | "megatron" | "llmc" | "datatrove";

export const LAYOUTS: Record<LayoutName, Layout> = { raw, megatron, llmc, datatrove };
