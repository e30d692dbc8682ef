import { onTestFinished } from "vitest";
import { Connection } from "../../src/imap/connection.ts";
import { createTransport } from "../../src/smtp/transport.ts";

/** Logs in, and gives the words of the failure, or null. */
export async function logIn(protocol, server) {
  if (protocol === "smtp") {
    const transport = createTransport(server);
    onTestFinished(transport.close);
    return (await transport.check())?.words ?? null;
  }
  const connection = new Connection(server, 60_000);
  onTestFinished(() => connection.close());
  return connection.connect().then(() => null, String);
}
