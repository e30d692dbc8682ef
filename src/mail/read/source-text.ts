// Renders a stored mail as text, for a member who asks to see the whole of it.

import { bodyText } from "./mime/body.ts";
import { headerOf, isAttachedMessage, type Mail, openMail } from "./mime/open-mail.ts";

/** The whole mail as readable text, with its thread and attached messages. Keys and codes are still in it. */
export async function sourceText(raw: Uint8Array): Promise<string> {
  const mail = await openMail(raw);
  return "overLimit" in mail ? mail.overLimit : render(mail);
}

function render(mail: Mail): string {
  const fields = {
    From: mail.from.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(", "),
    To: mail.to.join(", "),
    Cc: mail.cc.join(", "),
    Date: headerOf(mail, "date"),
    Subject: mail.subject,
    Files: mail.files
      .filter((file) => !isAttachedMessage(file))
      .map(({ name }) => name)
      .join(", "),
  };
  const heading = Object.entries(fields).flatMap(([label, value]) => (value ? [`${label}: ${value}`] : []));
  const attached = mail.attached.map((one) => `---------- Attached message ----------\n${render(one)}`);
  return [heading.join("\n"), bodyText(mail.body).trim(), ...attached].filter(Boolean).join("\n\n");
}
