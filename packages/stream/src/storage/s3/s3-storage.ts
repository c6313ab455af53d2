export { deleteObject as delete } from "./delete.ts";
export { get } from "./get.ts";
export { list } from "./list.ts";
export { put } from "./put.ts";
