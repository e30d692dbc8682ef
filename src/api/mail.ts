// The routes with which owners see received and outgoing mail, and release, discard or retry it.

import { z } from "zod";
import type { Gateway } from "../gateway/gateway.ts";
import { discardMail, listMail, recentQueued, releaseMail, retryMail, showMail } from "../gateway/operate/mail.ts";
import { mailQueryInput, outboxQueryInput, releaseInput } from "../tasks/wire/inputs.ts";
import { mailPage, queuedView, receivedView } from "../tasks/wire/outputs.ts";
import { type Api, route } from "./route.ts";

export function mailRoutes(api: Api, gateway: Gateway): void {
  const one = "/v1/mail/{id}";
  const answer = z.union([receivedView, queuedView]);
  const outbox = z.object({ mail: z.array(queuedView), more: z.literal(true).optional() });
  route(
    api,
    {
      method: "get",
      path: "/v1/mail",
      summary: "List received mail (owners)",
      query: mailQueryInput,
      answer: mailPage,
    },
    ({ caller, query }) => listMail(gateway, caller, query),
  );
  route(
    api,
    {
      method: "get",
      path: "/v1/outbox",
      summary: "List the newest outgoing mail (owners)",
      query: outboxQueryInput,
      answer: outbox,
    },
    ({ caller, query: { state, ...paging } }) =>
      recentQueued(gateway, caller, { states: state ? [state] : [], ...paging }),
  );
  route(api, { method: "get", path: one, summary: "Read a mail (owners)", answer }, ({ caller, id }) =>
    showMail(gateway, caller, id),
  );
  route(
    api,
    { method: "post", path: `${one}/release`, summary: "Release a held mail (owners)", body: releaseInput, answer },
    ({ caller, id, body }) => releaseMail(gateway, caller, id, body),
  );
  route(api, { method: "post", path: `${one}/discard`, summary: "Discard a mail (owners)", answer }, ({ caller, id }) =>
    discardMail(gateway, caller, id),
  );
  route(api, { method: "post", path: `${one}/retry`, summary: "Try a mail again (owners)", answer }, ({ caller, id }) =>
    retryMail(gateway, caller, id),
  );
}
