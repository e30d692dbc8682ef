// Local mode's SMTP server. It hands the gateway's mail to the intake, and keeps all other mail as files.

import type { AddressInfo } from "node:net";
import { SMTPServer, type SMTPServerDataStream } from "smtp-server";
import type { Intake, Log } from "../gateway/ports.ts";
import { limits } from "../limits.ts";
import { reaches } from "../rfc/address.ts";
import { headerBlock } from "../rfc/header-block.ts";
import { whenRoomFor } from "../rfc/large-work.ts";
import { withLineFeeds } from "../rfc/line-ends.ts";
import { keep } from "./keep.ts";

/** Mail submitted here counts as signed, so no other machine may ever reach it. */
const HOST = "127.0.0.1";

export type LocalServerOptions = {
  /** 0 picks a free one. */
  port: number;
  /** The gateway's address. Mail for any other is kept under `folder`. */
  address: string;
  /** Other addresses that count as the gateway's. */
  aliases?: string[];
  intake: Intake;
  folder: string;
  onKept(mail: { to: string; path: string }): void;
  log: Log;
};

export type LocalServer = { port: number; stop(): Promise<void> };

/** `bytes` is cut off soon after the size limit. `size` is that of the whole mail. */
type Received = { bytes: Buffer; size: number };

export async function startLocalServer(options: LocalServerOptions): Promise<LocalServer> {
  const { log } = options;
  const deliveries = new Set<Promise<void>>();
  /** A client that hangs up in mid-mail never ends its stream, and must not keep its turn. */
  const onClose = new Map<string, () => void>();
  let stopping = false;

  const server = new SMTPServer({
    name: "localhost",
    banner: "Intray local mode",
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    authOptional: true,
    allowInsecureAuth: true,
    // `stop` answers every accepted mail before it closes, so only idle clients are left, and they need no time.
    closeTimeout: 1,
    onAuth: ({ username }, _session, done) => done(null, { user: username || "anyone" }),
    onClose: ({ id }) => onClose.get(id)?.(),
    onData(stream, { id, envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      const closed = new Promise<void>((resolve) => onClose.set(id, resolve)).then(() => void onClose.delete(id));
      collect(stream, closed, (mail) => {
        if (stopping) return done(reply(421, "Intray is stopping"));
        if (mail.size > limits.mailBytes && !recipients.every((to) => isGateway(to, options))) {
          return done(reply(552, `A mail may have at most ${limits.mailBytes} bytes`));
        }
        const delivery = Promise.resolve()
          .then(() => deliver(mail, recipients, options))
          .then(
            () => done(),
            (error) => {
              log.error({ err: error }, "cannot store local mail");
              done(reply(451, "The mail could not be stored. Try again later"));
            },
          )
          .finally(() => deliveries.delete(delivery));
        deliveries.add(delivery);
        return delivery;
      });
    },
  });

  await listen(server, options.port);
  server.on("error", (error) => log.debug({ words: error.message }, "a local SMTP connection broke"));
  return {
    port: (server.server.address() as AddressInfo).port,
    async stop() {
      stopping = true;
      await Promise.all(deliveries);
      await new Promise<void>((resolve) => server.close(resolve));
    },
  };
}

/** A failure makes the client resend to everyone. The gateway's copy goes last, so only a file can be doubled. */
async function deliver(mail: Received, recipients: string[], options: LocalServerOptions): Promise<void> {
  const ours = recipients.filter((to) => isGateway(to, options));
  for (const to of recipients.filter((each) => !ours.includes(each))) {
    options.onKept({ to, path: await keep(options.folder, to, mail.bytes) });
  }
  if (ours.length === 0) return;

  // The plus tag may be only in the envelope, so each recipient is recorded as Delivered-To (RFC 9228).
  const trace = Buffer.from(ours.map((to) => `Delivered-To: ${to}\r\n`).join(""));
  const size = trace.length + mail.size;
  const raw = Buffer.concat([trace, size > limits.mailBytes ? headerBlock(mail.bytes) : withLineFeeds(mail.bytes)]);
  await options.intake.store([{ raw, size, arrivedAt: new Date(), origin: "local" }]);
}

function isGateway(recipient: string, { address, aliases = [] }: LocalServerOptions): boolean {
  return [address, ...aliases].some((own) => reaches(recipient.toLowerCase(), own));
}

/** A large mail is in memory whole, so once one shows itself to be large, the rest of it waits for its turn. */
function collect(
  stream: SMTPServerDataStream,
  closed: Promise<void>,
  take: (mail: Received) => Promise<void> | void,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  const taken = new Promise<void>((resolve) => {
    stream.on("end", () => resolve(take({ bytes: Buffer.concat(chunks.splice(0)), size })));
  });
  stream.on("data", (chunk: Buffer) => {
    const wasSmall = size <= limits.chunkBytes;
    if (size <= limits.mailBytes) chunks.push(chunk);
    size += chunk.length;
    if (!wasSmall || size <= limits.chunkBytes) return;
    stream.pause();
    void whenRoomFor("receiving", size, () => {
      stream.resume();
      return Promise.race([taken, closed]);
    });
  });
}

function reply(responseCode: number, words: string): Error {
  return Object.assign(new Error(words), { responseCode });
}

function listen(server: SMTPServer, port: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (cause: NodeJS.ErrnoException) => {
      const why = cause.code === "EADDRINUSE" ? "it is in use" : cause.message;
      reject(
        new Error(`Cannot listen for mail on ${HOST}:${port}: ${why}. Set INTRAY_LOCAL_SMTP_PORT to a free port.`),
      );
    };
    server.once("error", fail);
    server.listen(port, HOST, () => {
      server.off("error", fail);
      resolve();
    });
  });
}
