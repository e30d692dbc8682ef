// A2A §9: the JSON-RPC binding. It connects a web `Request` to the SDK, which has no adapter for one.

import { formatSSEErrorEvent, formatSSEEvent, SSE_HEADERS } from "@a2a-js/sdk";
import { A2A_ERROR_CODE, toJsonRpcError } from "@a2a-js/sdk/errors";
import {
  type A2ARequestHandler,
  JsonRpcTransportHandler,
  ServerCallContext,
  validateVersion,
} from "@a2a-js/sdk/server";
import { isRefused } from "../tasks/refusal.ts";
import { validate } from "../tasks/wire/inputs.ts";
import { must } from "./errors.ts";
import { envelopeInput, partsInput } from "./inputs.ts";
import { keptAlive } from "./kept-alive.ts";

type Id = string | number | null | undefined;

/** `hangUp` is called if the client stops reading the answer. */
export async function answerRpc(
  agent: A2ARequestHandler,
  body: string,
  version: string | undefined,
  hangUp: () => void,
): Promise<Response> {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    return Response.json(failure(null, { code: A2A_ERROR_CODE.PARSE_ERROR, message: "The body is not JSON." }));
  }
  const call = validate(envelopeInput, json);
  if (isRefused(call)) {
    return Response.json(failure(null, { code: A2A_ERROR_CODE.INVALID_REQUEST, message: call.refused.detail }));
  }
  try {
    // A2A §3.6: a patch number does not count, and no version at all means 0.3.
    const context = new ServerCallContext({ requestedVersion: version?.split(".", 2).join(".") });
    validateVersion(context.requestedVersion, await agent.getAgentCard(), "JSONRPC");
    const params = must(validate(partsInput, call.params ?? {}));
    const answering = new JsonRpcTransportHandler(agent).handle({ ...call, params }, context);
    if (call.method === "SendMessage") {
      // RFC 8259 §2 allows white space before a value, so a blocking call can give signs of life too.
      const headers = { "Content-Type": "application/json", "X-Accel-Buffering": "no" };
      return new Response(keptAlive(whenReady(answering), "\n", hangUp), { headers });
    }
    const answer = await answering;
    if (!(Symbol.asyncIterator in answer)) return Response.json(answer);
    // A refusal is thrown before the first event, so await that event here, while a plain JSON error can still be sent.
    const events = asEvents(call.id, (await answer.next()).value, answer);
    return new Response(keptAlive(events, ": waiting\n\n", hangUp), { headers: SSE_HEADERS });
  } catch (error) {
    return Response.json(failure(call.id, toJsonRpcError(error)));
  }
}

async function* whenReady(answer: Promise<unknown>): AsyncGenerator<string> {
  yield JSON.stringify(await answer);
}

async function* asEvents(id: Id, first: unknown, rest: AsyncIterable<unknown>): AsyncGenerator<string> {
  yield formatSSEEvent(first);
  try {
    for await (const event of rest) yield formatSSEEvent(event);
  } catch (error) {
    yield formatSSEErrorEvent(failure(id, toJsonRpcError(error)));
  }
}

function failure(id: Id, error: object): object {
  return { jsonrpc: "2.0", id: id ?? null, error };
}
