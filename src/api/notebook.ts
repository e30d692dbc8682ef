// The routes that read, write and strike notebook entries.

import { z } from "zod";
import type { Gateway } from "../gateway/gateway.ts";
import { recall, remember, strike } from "../gateway/notebook.ts";
import { entryInput, notebookQueryInput } from "../tasks/wire/inputs.ts";
import { entryView } from "../tasks/wire/outputs.ts";
import { type Api, route } from "./route.ts";

export function notebookRoutes(api: Api, gateway: Gateway): void {
  const path = "/v1/notebook";
  const entries = z.object({ entries: z.array(entryView), more: z.literal(true).optional() });
  route(
    api,
    { method: "get", path, summary: "Read the notebook, newest first", query: notebookQueryInput, answer: entries },
    ({ caller, query }) => recall(gateway, caller, query),
  );
  route(
    api,
    { method: "post", path, summary: "Write an entry", body: entryInput, status: 201, answer: entryView },
    ({ caller, body }) => remember(gateway, caller, body),
  );
  route(
    api,
    { method: "delete", path: `${path}/{id}`, summary: "Strike an entry", answer: entryView },
    ({ caller, id }) => strike(gateway, caller, id),
  );
}
