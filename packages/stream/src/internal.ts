export { isAbandoned, isTemporary } from "./storage/local/temporary-file.ts";
export {
  folderOf,
  joinLocation,
  nameOf,
  resolveLocation,
  showLocation,
} from "./storage/location.ts";
export type { Storage, StoredFile } from "./storage/storage.ts";
export { storageFor } from "./storage/storage-for.ts";
