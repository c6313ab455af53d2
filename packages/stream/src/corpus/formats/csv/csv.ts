import type { Reader } from "../../documents/reader.ts";
import { readerFor } from "./delimited.ts";

export const reader: Reader = readerFor(",");
