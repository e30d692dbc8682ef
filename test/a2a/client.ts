// The official client, on a real socket.

import { randomUUID } from "node:crypto";
import { SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { expect } from "vitest";
import { startHttp } from "../../src/server/http.ts";
import { test as withOffice } from "../support/office.ts";

/** `who`, talking to the agent called `name`. A message is its text or its fields. */
export async function connect(url, who, name) {
  const client = await new ClientFactory().createFromUrl(`${url}/a2a/${name}/`);
  const options = (signal) => ({ signal, serviceParameters: { Authorization: `Bearer ${who.token}` } });
  const request = (said, configuration) => {
    const { text, ...fields } = typeof said === "string" ? { text: said } : said;
    const message = { messageId: randomUUID(), role: "ROLE_USER", parts: text ? [{ text }] : [], ...fields };
    return SendMessageRequest.fromJSON({ message, configuration });
  };
  return {
    client,
    options,
    send: (said, configuration) =>
      client.sendMessage(request(said, { returnImmediately: true, ...configuration }), options()),
    sendAndWait: (said, signal) => client.sendMessage(request(said), options(signal)),
    stream: (said, signal) => client.sendMessageStream(request(said), options(signal)),
    subscribe: ({ id }, signal) => client.resubscribeTask({ id }, options(signal)),
    get: ({ id }, historyLength) => client.getTask({ id, historyLength }, options()),
    list: (query) => client.listTasks({ status: 0, ...query }, options()),
    cancel: ({ id }) => client.cancelTask({ id }, options()),
  };
}

export const stateOf = ({ status }) => TaskState[status.state].replace("TASK_STATE_", "");

export const wordsOf = (holder) => holder?.parts.map(({ content }) => content.value).join("\n");

/** An event at a glance, as "WORKING On it." */
export function glance({ payload: { $case, value } }) {
  if ($case === "artifactUpdate") return `${value.artifact.name}: ${wordsOf(value.artifact)}`;
  return [$case === "task" && "task", stateOf(value), wordsOf(value.status.message)].filter(Boolean).join(" ");
}

export const next = async (stream) => glance((await stream.next()).value);

export async function rest(stream) {
  const seen = [];
  for await (const event of stream) seen.push(glance(event));
  return seen;
}

/** The JSON-RPC code, our code and the message of a call that must fail. */
export async function refusal(call) {
  const error = await call.then(
    () => expect.unreachable("It should have been refused"),
    (thrown) => thrown,
  );
  return { rpc: error.envelopeCode, ...error.data?.[0].metadata, message: error.message };
}

export const test = withOffice.extend({
  door: async ({ office }, use) => {
    const { store } = office.gateway;
    const listen = store.listen.bind(store);
    const door = await startHttp(
      office.gateway,
      { health: office.health, rate: null, publicUrl: null },
      "127.0.0.1",
      0,
    );
    door.watchers = 0;
    store.listen = (topic, listener) => {
      const unlisten = listen(topic, listener);
      door.watchers++;
      return () => {
        door.watchers--;
        unlisten();
      };
    };
    await use(door);
    await door.stop();
  },
  /** muse, talking to grok. */
  agent: async ({ office, door }, use) => use(await connect(door.url, office.muse, "grok")),
});
