// Sends letters over a pool of SMTP connections.

import { connect, type Socket } from "node:net";
import nodemailer from "nodemailer";
import type { Accepted, Failure, Transport } from "../gateway/ports.ts";
import { units } from "../limits.ts";
import { type MailServer, ServerTrouble, serverWords } from "../rfc/mail-server.ts";
import { compose } from "./compose.ts";
import { Connections } from "./connections.ts";
import { blameOf, failureOf, type SmtpError } from "./failure.ts";

/** The pool's size where the provider names no limit. Few servers allow fewer connections than this. */
const CONNECTIONS = 3;
/** Opened only while pooled ones hang, and never past a provider's own limit. */
const SPARE_CONNECTIONS = 5;

/**
 * How long the server may stay silent. RFC 5321 §4.5.3.2 gives it 5 minutes for its greeting, up to 5 for a command or a
 * block of data, and 10 after the final dot. Giving up sooner there would deliver the mail twice. nodemailer has one
 * timer for all that follows the greeting, so the longest of these stands for the rest.
 */
export const timeouts = { connection: units.MINUTE, greeting: 5 * units.MINUTE, reply: 10 * units.MINUTE };

/** Ends a send to a server that is never quite silent: the largest card at 40 KB a second, and two longest replies. */
const LONGEST_SEND = 30 * units.MINUTE;

/** `deadline` takes the place of every time-out. `close` also fails the sends that are under way. */
export function createTransport(server: MailServer, deadline?: number): Transport & { close(): void } {
  const sockets = new Set<Socket>();
  const options = {
    host: server.host,
    port: server.port,
    secure: server.tls === "implicit",
    requireTLS: server.tls === "starttls",
    ignoreTLS: server.tls === "none",
    auth: authOf(server),
    connectionTimeout: deadline ?? timeouts.connection,
    greetingTimeout: deadline ?? timeouts.greeting,
    socketTimeout: deadline ?? timeouts.reply,
    disableFileAccess: true,
    disableUrlAccess: true,
    // Closing the pool leaves busy sockets open, which would keep the process alive, so we open and track them here.
    getSocket(_options: unknown, done: (error: Error | null, opened?: { connection: Socket }) => void) {
      const socket = openSocket(server, deadline ?? timeouts.connection, (error) =>
        error ? done(error) : done(null, { connection: socket }),
      );
      sockets.add(socket);
      socket.once("close", () => sockets.delete(socket));
    },
  };
  const maxConnections = server.connections ?? CONNECTIONS;
  const pool = nodemailer.createTransport({
    ...options,
    pool: true,
    maxConnections,
    // Only the gateway's queue knows whether a card is still true, so nodemailer must not resend one by itself.
    maxRequeues: 0,
  });
  const single = nodemailer.createTransport(options);
  const connections = new Connections(maxConnections, server.connections ? 0 : SPARE_CONNECTIONS);
  let closed = false;

  async function attempt<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | Failure> {
    if (closed) return { failed: "server", words: "The gateway is stopping" };
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), LONGEST_SEND);
    try {
      return await work(overdue.signal);
    } catch (thrown) {
      const error = thrown as SmtpError;
      if (error.code === "EAUTH" && error.response) server.login?.tokens?.refused();
      const failure = {
        failed: closed ? "server" : failureOf(error),
        words: serverWords(complaintOf(error), server),
      } as const;
      return { ...failure, ...blameOf(error), ...(thrown instanceof ServerTrouble && { trouble: thrown.trouble }) };
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    send: (letter) =>
      connections.use((isSpare) =>
        attempt(async (signal) => {
          const envelope = { from: { address: letter.from.address }, to: [{ address: letter.to }] };
          const { response } = await (isSpare ? single : pool).sendMail({ envelope, raw: compose(letter), signal });
          return accepted(response ?? "");
        }),
      ),
    async check() {
      const failure = await attempt(() => pool.verify().then(() => null));
      return failure && { ...failure, failed: "server" };
    },
    close() {
      closed = true;
      pool.close();
      for (const socket of sockets) socket.destroy(new Error("The gateway is stopping"));
    },
  };
}

type Provided = (error: Error | null, token?: string) => void;

function authOf({ login }: MailServer): object | undefined {
  if (!login?.tokens) return login && { user: login.user, pass: login.password };
  const { user, tokens } = login;
  return {
    type: "OAuth2",
    user,
    // nodemailer asks for each new connection, and once more with `again` if the server refuses the token.
    provisionCallback(_user: string, again: boolean, done: Provided) {
      if (again) tokens.refused();
      tokens.get().then((token) => done(null, token), done);
    },
  };
}

function openSocket({ host, port }: MailServer, timeout: number, done: (error?: Error) => void): Socket {
  const socket = connect({
    host,
    port,
    timeout,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 30 * units.SECOND,
  });
  const giveUp = () => socket.destroy(new ServerTrouble("no_answer", `No answer from ${host}:${port}`));
  const fail = (cause: NodeJS.ErrnoException) =>
    done(Object.assign(cause, { message: cause.message || cause.code, code: "ECONNECTION" }));
  socket.once("timeout", giveUp).once("error", fail);
  return socket.once("connect", () => {
    // nodemailer listens only on the TLS socket around this one. An unheard error kills the process, so listen here.
    socket
      .setTimeout(0)
      .off("timeout", giveUp)
      .off("error", fail)
      .on("error", () => {});
    done();
  });
}

function complaintOf({ response, message, code }: SmtpError): string {
  // A server's answer to STARTTLS may be only "command not recognized", so nodemailer's message is used for that.
  if (response && code !== "ETLS") return response;
  return message.startsWith("Reached maximum number of retries") ? "The server closed the connection" : message;
}

/** Amazon SES answers `250 Ok <id>`, and that id is the local part of the Message-ID that it sends. */
function accepted(response: string): Accepted {
  const providerId = /^250 Ok <?((?=[a-z-]*\d)[\w.-]{8,})(?:@[\w.-]+)?>?\s*$/i.exec(response)?.[1];
  return providerId ? { accepted: true, providerId } : { accepted: true };
}
