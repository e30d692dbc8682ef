// The reader that runs on the calling thread. Commands use it directly, and the server inside a worker.

import type { Reader } from "../../gateway/ports.ts";

/** The parsers load at first use, since most commands never need them. */
export function createReader(dnsServer?: string): Reader {
  let verifier: Promise<Reader["verify"]> | undefined;
  return {
    ready: async () => {},
    read: async (raw) => (await import("../../mail/read/read-mail.ts")).readMail(raw),
    sourceText: async (raw) => (await import("../../mail/read/source-text.ts")).sourceText(raw),
    async verify(raw, from) {
      verifier ??= import("../../auth/dkim.ts").then(({ createVerifier }) => createVerifier(dnsServer));
      return (await verifier)(raw, from);
    },
  };
}
