import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Listens on a free loopback port, and gives that port. */
export async function listen(server) {
  server.listen(0, "127.0.0.1");
  await once(server, "listening");
  return server.address().port;
}

/** A TCP proxy to a loopback port, which fails in the ways that networks do. */
export async function startProxy(target) {
  const sockets = new Set();
  const stalled = new WeakSet();
  let state = "up";
  let pace = null;
  let trap = null;
  let rule = null;

  /** Whether the rule or the trap has dealt with this chunk. */
  function springs(chunk, from, to, side) {
    const client = side === "client" ? from : to;
    const matchOf = (one) => one?.side === side && one.pattern.exec(chunk.toString("latin1"));
    if (rule?.after?.test(chunk.toString("latin1"))) rule.armed.add(client);
    const ruled = (!rule?.after || rule.armed.has(client)) && matchOf(rule);
    const byRule = ruled && rule.applies(ruled);
    const match = byRule ? ruled : matchOf(trap);
    if (!match) return false;
    const { how, share = 0, words, sprung } = byRule ? rule : trap;
    if (!byRule) trap = null;
    const both = [from, to];
    const closed = new Promise((resolve) => client.once("close", resolve));
    sprung({ match, closed, reset: () => both.forEach(abort) });
    if (how === "pass") return false;
    if (how === "answer") client.write(words(match));
    if (how === "rewrite") to.write(match.input.replace(match[0], words(match)), "latin1");
    if (how === "answer" || how === "rewrite") return true;
    for (const socket of both) stalled.add(socket);
    to.write(chunk.subarray(0, Math.round(chunk.length * share)), () => {
      if (how === "reset") both.forEach(abort);
      if (how === "cut") for (const socket of both) socket.end();
    });
    return true;
  }

  function forward(from, to, side) {
    sockets.add(from);
    let pending = Promise.resolve();
    from.on("data", (chunk) => {
      if (stalled.has(from) || springs(chunk, from, to, side)) return;
      if (side === "server" && pace) {
        const slowly = pace;
        from.pause();
        pending = pending.then(() => trickle(chunk, to, slowly)).then(() => from.resume());
      } else if (!to.write(chunk)) {
        from.pause();
        to.once("drain", () => from.resume());
      }
    });
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      if (!stalled.has(from)) pending.then(() => to.end(() => to.destroy()));
    });
  }

  // The port stays bound while the proxy is down, or a parallel test could be given it.
  const server = createServer({ noDelay: true }, (client) => {
    if (state === "down") return client.resetAndDestroy();
    const upstream = connect({ host: "127.0.0.1", port: target, noDelay: true });
    if (state === "stalled") stalled.add(client).add(upstream);
    forward(client, upstream, "client");
    forward(upstream, client, "server");
  });

  function reset() {
    for (const socket of sockets) abort(socket);
  }

  return {
    port: await listen(server),
    /** Resets every connection, and each new one, until `up`. */
    down() {
      state = "down";
      reset();
    },
    /** Connections stay open and carry nothing. Those caught by a stall stay dead after `up`. */
    stall() {
      state = "stalled";
      for (const socket of sockets) stalled.add(socket);
    },
    /** The server's bytes arrive `bytes` at a time, `every` milliseconds apart, until `up`. */
    slow({ bytes, every }) {
      pace = { bytes, every };
    },
    up() {
      state = "up";
      pace = null;
    },
    /** Resets the connections that are open now. */
    reset,
    /**
     * Waits for the next chunk from `side` ("client" or "server") that matches `pattern`. With `how` as "cut", "reset"
     * or "stall", that befalls its connection after a `share` of the chunk. "answer" drops the chunk and gives the
     * client `words(match)`, "rewrite" puts those in place of the match, and "pass" does nothing. Gives the `match`,
     * the connection's `reset()`, and `closed`, a promise of the client's end.
     */
    trap: (options) =>
      new Promise((sprung) => {
        trap = { ...options, sprung };
      }),
    /**
     * A trap that springs every time, until `lift()`, which also resets the connections that it has stalled. It can be
     * kept to connections that have carried the pattern `after`, and to matches for which `applies` holds. `caught` has
     * what `trap` gives, once for each time.
     */
    rule(options) {
      const caught = [];
      rule = { applies: () => true, ...options, armed: new WeakSet(), sprung: (one) => caught.push(one) };
      return {
        caught,
        lift() {
          rule = null;
          if (options.how === "stall") for (const { reset } of caught) reset();
        },
      };
    },
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function abort(socket) {
  if (socket.destroyed || socket.connecting || socket.writableEnded) socket.destroy();
  else socket.resetAndDestroy();
}

async function trickle(chunk, to, { bytes, every }) {
  for (let at = 0; at < chunk.length && to.writable; at += bytes) {
    to.write(chunk.subarray(at, at + bytes));
    await new Promise((resolve) => setTimeout(resolve, every));
  }
}
