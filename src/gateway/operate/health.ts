import { StoreUnavailable } from "../../store/store.ts";
import type { Gateway } from "../gateway.ts";

/** Throws unless the database answers. */
export async function checkDatabase({ store }: Gateway): Promise<void> {
  await store.read((tx) => tx.activity.head());
}

/** Whether a use case threw because of the database, so that trying again may help. */
export function isUnavailable(error: unknown): boolean {
  return error instanceof StoreUnavailable;
}
