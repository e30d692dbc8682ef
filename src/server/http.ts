import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import type { Gateway } from "../gateway/gateway.ts";
import { Waits } from "../gateway/work/wait.ts";
import { createDoors, type DoorSetup } from "./doors.ts";

export type Http = { url: string; stop(): Promise<void> };

export async function startHttp(
  gateway: Gateway,
  setup: Omit<DoorSetup, "waits">,
  host: string,
  port: number,
): Promise<Http> {
  const waits = new Waits();
  const server = createAdaptorServer({ fetch: createDoors(gateway, { ...setup, waits }).fetch }) as Server;
  let answering = 0;
  server.on("request", (_, response) => {
    answering++;
    response.on("close", () => answering--);
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === "EADDRINUSE" ? "it is in use. Set PORT to a free one" : `${message}. Check HOST and PORT`;
    throw new Error(`Cannot listen on ${host}:${port}: ${why}.`);
  }
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      waits.endAll();
      // Node counts a connection that has sent no request yet as busy, so the idle ones are not enough to close.
      const closing = setInterval(() => answering === 0 && server.closeAllConnections(), 20);
      await closed;
      clearInterval(closing);
    },
  };
}
