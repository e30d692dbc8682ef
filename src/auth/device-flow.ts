// OAuth's device flow (RFC 8628): a person types a code on any device, while we poll until they have.

import { setTimeout as sleep } from "node:timers/promises";
import * as oauth from "oauth4webapi";
import { units } from "../limits.ts";
import { errorCode, type OAuthClient, partiesOf } from "./oauth-client.ts";

/** §3.2 and §3.5: the wait between tries unless the server names one, and what `slow_down` adds to it. */
const STEP_SECONDS = 5;

export async function deviceFlow(
  us: OAuthClient,
  show: (url: string, code: string) => void,
  wait: (milliseconds: number) => Promise<unknown> = sleep,
): Promise<oauth.TokenEndpointResponse> {
  const { server, client, proof, options } = partiesOf(us);
  const started = await oauth.deviceAuthorizationRequest(server, client, proof, { scope: us.scope }, options);
  const device = await oauth.processDeviceAuthorizationResponse(server, client, started);
  show(device.verification_uri, device.user_code);

  let interval = device.interval ?? STEP_SECONDS;
  for (let waited = 0; waited < device.expires_in; waited += interval) {
    await wait(interval * units.SECOND);
    try {
      const response = await oauth.deviceCodeGrantRequest(server, client, proof, device.device_code, options);
      return await oauth.processDeviceCodeResponse(server, client, response);
    } catch (error) {
      const code = errorCode(error);
      // §3.5: a connection that fails is a reason to slow down too.
      if (code === "slow_down" || code === undefined) interval += STEP_SECONDS;
      else if (code !== "authorization_pending") throw error;
    }
  }
  throw new Error("The code has expired");
}
