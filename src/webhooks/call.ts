// Makes one signed webhook call (Standard Webhooks), and refuses private addresses unless they are allowed.

import { lookup } from "node:dns";
import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { Webhook } from "standardwebhooks";
import type { Accepted, Failure, WebhookCall, Webhooks } from "../gateway/ports.ts";
import { limits } from "../limits.ts";
import { isPublicAddress } from "./public-address.ts";

class PrivateAddress extends Error {
  constructor(address: string) {
    super(`${address} is not a public address. To allow it, set INTRAY_WEBHOOK_ALLOW_PRIVATE=true.`);
  }
}

// The guard sits in the socket's own lookup, so the addresses that it checks are the ones connected to.
const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, { ...options, all: true }, (error, addresses) => {
    const barred = addresses?.find(({ address }) => !isPublicAddress(address));
    if (error || barred) return done(error ?? new PrivateAddress(barred?.address ?? hostname), "");
    return options.all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family);
  });
};

export function createWebhooks(allowPrivate: boolean, deadline: number = limits.webhookTime): Webhooks {
  return {
    async call(call, stopped) {
      const timeout = AbortSignal.timeout(deadline);
      try {
        return outcomeOf(await post(call, allowPrivate, [timeout, stopped]));
      } catch (error) {
        if (timeout.aborted) return { failed: "later", words: `It gave no answer within ${deadline} ms.` };
        const { message, code } = error as NodeJS.ErrnoException;
        return { failed: error instanceof PrivateAddress ? "refused" : "later", words: message || `${code}` };
      }
    },
  };
}

/** Gives the status. Redirects are not followed, and the answer's body is never read. */
function post(
  { url, secret, id, at, body }: WebhookCall,
  allowPrivate: boolean,
  signals: AbortSignal[],
): Promise<number> {
  const target = new URL(url);
  // Node makes no lookup for a literal IP address, so `publicLookup` would not see it, and it is checked here.
  const literal = target.hostname.replace(/^\[|\]$/g, "");
  if (!allowPrivate && isIP(literal) && !isPublicAddress(literal)) throw new PrivateAddress(literal);
  const headers = {
    "Content-Type": "application/json",
    "User-Agent": "Intray",
    "webhook-id": id,
    "webhook-timestamp": `${Math.floor(at.getTime() / 1000)}`,
    "webhook-signature": new Webhook(secret).sign(id, at, body),
  };
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers, agent: false, lookup: allowPrivate ? undefined : publicLookup };
    const request = (target.protocol === "https:" ? httpsRequest : httpRequest)(target, options, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    });
    const abort = (): void => void request.destroy(new Error("The call was broken off."));
    for (const signal of signals) signal.addEventListener("abort", abort);
    request.on("error", reject).on("close", () => {
      for (const signal of signals) signal.removeEventListener("abort", abort);
      reject(new Error("The connection was closed."));
    });
    request.end(body);
  });
}

// Standard Webhooks, "Delivery success and failure": only 2xx is success, and 410 asks for no more tries.
function outcomeOf(status: number): Accepted | Failure {
  if (status >= 200 && status < 300) return { accepted: true };
  const redirect = status >= 300 && status < 400 ? " Redirects are not followed." : "";
  return { failed: status === 410 ? "refused" : "later", words: `It answered ${status}.${redirect}` };
}
