// The routes that upload and download files.

import { z } from "zod";
import { openFile, openLink } from "../gateway/files.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { asDownload, type Download } from "../rfc/download.ts";
import { isRefused, type Refused } from "../tasks/refusal.ts";
import { fileView } from "../tasks/wire/outputs.ts";
import { problem } from "./problem.ts";
import { type Api, idempotencyHeader, json, problems } from "./route.ts";
import { takeUpload } from "./upload.ts";

const binary = z.string().meta({ format: "binary" });

export function fileRoutes(api: Api, gateway: Gateway): void {
  api.openAPIRegistry.registerPath({
    method: "post",
    path: "/v1/files",
    summary: "Upload a file, to name in a task, status or note",
    security: [{ token: [] }],
    request: {
      headers: idempotencyHeader,
      body: { content: { "multipart/form-data": { schema: z.object({ file: binary }) } } },
    },
    responses: { 201: { description: "The file", content: json(fileView) }, ...problems },
  });
  api.post("/v1/files", async (c) => {
    const added = await takeUpload(c, gateway);
    return isRefused(added) ? problem(added.refused) : c.json(added, 201);
  });

  api.openAPIRegistry.registerPath({
    method: "get",
    path: "/v1/files/{id}",
    summary: "Download a file, with a token or by a card's link",
    security: [{ token: [] }, {}],
    request: {
      params: z.object({ id: z.string() }),
      query: z.object({ expires: z.string().optional(), signature: z.string().optional() }),
    },
    responses: { 200: { description: "The file's bytes", content: { "*/*": { schema: binary } } }, ...problems },
  });
  api.get("/v1/files/:id", async (c) => download(await openFile(gateway, c.var.caller, c.req.param("id"))));
}

/** A card's signed link stands in for a token, so this route must be added before the token check. */
export function fileLinkRoute(api: Api, gateway: Gateway): void {
  api.get("/v1/files/:id", async (c, next) => {
    const { expires, signature } = c.req.query();
    return signature ? download(await openLink(gateway, c.req.param("id"), Number(expires), signature)) : next();
  });
}

function download(file: Download | Refused): Response {
  return isRefused(file) ? problem(file.refused) : asDownload(file);
}
