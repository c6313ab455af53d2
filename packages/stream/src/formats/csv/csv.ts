import type { Reader } from "../format.ts";
import { readerFor } from "./delimited.ts";

export const reader: Reader = readerFor(",");
