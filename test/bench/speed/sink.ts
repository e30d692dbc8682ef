import { createServer } from "node:net";
import { listen } from "../../support/proxy.ts";
import { clock, until } from "./measure.ts";

/**
 * An SMTP server that takes every mail and stores none, so that it hides as little of a sender's cost as can be.
 * smtp-server would not do: it waits 100 ms before each greeting, which brings any two senders' rates closer together.
 */
export async function startSink() {
  const sink = { mails: [], has: (count) => until(`${count} mails`, () => sink.mails.length >= count) };

  function take(text) {
    const head = text.slice(0, text.indexOf("\r\n\r\n"));
    // A copy, since a slice would keep the whole mail in memory.
    const header = (name) => `${Buffer.from(new RegExp(`^${name}: (.*)`, "mi").exec(head)?.[1] ?? "")}`;
    sink.mails.push({
      at: clock(),
      size: text.length,
      to: header("To"),
      task: header("X-Intray-Task"),
      messageId: header("Message-ID"),
    });
    sink.latest = text;
  }

  // nodemailer sends one command at a time, and waits for its answer.
  const server = createServer({ noDelay: true }, (socket) => {
    let text = "";
    let tail = "";
    let inData = false;
    socket
      .setEncoding("latin1")
      .on("error", () => {})
      .unref()
      .write("220 sink\r\n");
    socket.on("data", (more) => {
      text += more;
      // Looking at the end of the whole text would copy a large mail once for each piece of it.
      tail = (tail + more).slice(-5);
      if (!tail.endsWith(inData ? "\r\n.\r\n" : "\r\n")) return;
      if (inData) take(text);
      inData = text === "DATA\r\n";
      if (text === "QUIT\r\n") socket.end("221 bye\r\n");
      else socket.write(inData ? "354 go on\r\n" : "250 ok\r\n");
      text = "";
    });
  });
  return Object.assign(sink, { port: await listen(server), stop: () => server.close() });
}
