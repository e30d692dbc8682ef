import { SMTPServer } from "smtp-server";
import { clock, until } from "./measure.ts";

/** An SMTP server that takes every mail and stores none, so that it hides as little of a sender's cost as can be. */
export async function startSink() {
  const sink = { mails: [], has: (count) => until(`${count} mails`, () => sink.mails.length >= count) };
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    noDelay: true,
    closeTimeout: 1,
    async onData(stream, { envelope }, done) {
      const raw = Buffer.concat(await stream.toArray());
      const head = raw.toString("latin1", 0, raw.indexOf("\r\n\r\n"));
      const header = (name) => new RegExp(`^${name}: (.*)`, "mi").exec(head)?.[1];
      const to = envelope.rcptTo[0].address;
      sink.mails.push({ at: clock(), to, task: header("X-Intray-Task"), messageId: header("Message-ID") });
      sink.latest = raw;
      done();
    },
  });
  server.on("error", () => {});
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return Object.assign(sink, { port: server.server.address().port, stop: () => new Promise((r) => server.close(r)) });
}
