// A2A §3.3.2: a refusal is the nearest A2A error, with our `code` in the metadata of its ErrorInfo.

import {
  A2AError,
  JsonRpcUnsupportedOperationError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import { faultOf } from "../gateway/operate/health.ts";
import type { Log } from "../gateway/ports.ts";
import { meaningsOf } from "../tasks/answers.ts";
import { isRefused, type Refusal, type Refused } from "../tasks/refusal.ts";

type Options = { message: string; metadata: Record<string, string> };
type ErrorClass = new (options: Options) => Error;

/** A2A leaves authorization errors to a custom code. -32000 is the first of JSON-RPC 2.0 §5.1's server codes. */
class NotAllowedError extends JsonRpcUnsupportedOperationError {
  override readonly reason = "PERMISSION_DENIED";

  constructor(options: Options) {
    super({ ...options, envelopeCode: -32000 });
  }
}

/** "conflict" means that the task's state forbids the call. The error for that depends on the method: see `must`. */
const errorOfCode = {
  unauthorized: NotAllowedError,
  forbidden: NotAllowedError,
  rate_limited: NotAllowedError,
  not_found: TaskNotFoundError,
  taken: "conflict",
  not_holder: "conflict",
  invalid_move: "conflict",
  approval_pending: "conflict",
  stale: "conflict",
  ambiguous: "conflict",
  too_large: RequestMalformedError,
  invalid: RequestMalformedError,
  note_required: RequestMalformedError,
  incomplete_brief: RequestMalformedError,
  unknown_member: RequestMalformedError,
} satisfies Record<Refusal["code"], ErrorClass | "conflict">;

/** Gives the result, or throws its refusal as an A2A error, since the SDK takes a refusal in no other way. */
export function must<Result>(outcome: Result | Refused, Conflict: ErrorClass = UnsupportedOperationError): Result {
  if (!isRefused(outcome)) return outcome;
  const { code, detail, task, offers = [], members, gaps } = outcome.refused;
  const kind = errorOfCode[code];
  const facts = { code, task: task?.id, status: task?.status, assignedTo: task?.assignedTo, members, gaps };
  // google.rpc.ErrorInfo holds only strings.
  const metadata = Object.fromEntries(
    Object.entries(facts).flatMap(([name, fact]) => (fact ? [[name, `${fact}`]] : [])),
  );
  if (kind !== "conflict") throw new kind({ message: detail, metadata });
  const moves = meaningsOf(offers).flatMap((meaning) => ("status" in meaning ? JSON.stringify(meaning) : []));
  const advice = moves.length > 0 ? ` A message's metadata.intray can be: ${moves.join(" or ")}.` : "";
  throw new Conflict({ message: `${detail}${advice}`, metadata });
}

/** Logs a fault and gives an error that is safe to show. The SDK would send the fault's own message and log nothing. */
export function presentable(error: unknown, log: Log): Error {
  if (error instanceof A2AError) return error;
  log.error({ err: error }, "An A2A call failed");
  const { code, detail } = faultOf(error);
  return new A2AError({ message: `${detail} It is safe to send the same request again.`, metadata: { code } });
}
