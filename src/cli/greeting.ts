import type { Local, Server } from "../server/server.ts";

/** What `serve` prints when it has started. `token` is the first owner's, if this start made one. `link` signs in. */
export function greeting({ url, address, local }: Server, token: string | undefined, link?: string): string {
  const parts = [
    `Intray is running at ${url}, ${local ? "in local mode" : `on the mailbox ${address}`}.`,
    token && `The member "owner" was made. Its token is shown only this once:\n\n  ${token}`,
    token &&
      !local &&
      "Give it your address, so that it is told when something needs a person:\n\n  npx intray member set owner --email you@example.com",
    local && tour(url, address, local),
    link &&
      `Open the board${local && token ? ", which leads you through a handoff" : ""}. This link works once, for a day:\n\n  ${link}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function tour(url: string, address: string, { port, folder }: Local): string {
  return `No mail leaves this machine. Mail for members is shown here and kept in ${folder}.
Answer it with any SMTP client, to ${address} at 127.0.0.1:${port}.
Mail submitted there counts as signed: whoever can reach that port can write as any member.

From another terminal, a handoff goes like this:

  npx intray member add grok --email grok@localhost
  npx intray task add "Cut a 30-second film" --to grok --note "Footage is on the drive"
  printf 'From: grok@localhost\\r\\nSubject: Re: [T-1]\\r\\n\\r\\nreview: Cut, link below\\r\\n' |
    curl -s smtp://127.0.0.1:${port} --mail-from grok@localhost --mail-rcpt ${address} -T -
  npx intray task show T-1

The same list is on HTTP, as ${url}/docs describes.`;
}
