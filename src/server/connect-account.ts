// Gives the account's IMAP and SMTP servers their OAuth tokens, where the account uses OAuth.

import { AccessTokens } from "../auth/access-tokens.ts";
import type { Gateway, Health } from "../gateway/gateway.ts";
import { keptGrant } from "../gateway/operate/oauth-grant.ts";
import type { MailServer } from "../rfc/mail-server.ts";
import type { Settings } from "./settings/settings.ts";

export type ConnectedAccount = {
  imap: MailServer;
  smtp: MailServer;
  /** A timer calls this to renew an access token before it expires, which also finds a revoked grant or a new login. */
  renew?: () => Promise<void>;
};

/** The account's servers, ready to log in. It opens no connection. `health.login` is set while OAuth is refused. */
export function connectAccount(
  gateway: Gateway,
  { account }: Pick<Settings, "account">,
  health: Pick<Health, "login"> = {},
): ConnectedAccount {
  if (!account) throw new Error("There are no mail settings. Run intray init.");
  const { address, imap, smtp, oauth } = account;
  if (!oauth) return { imap, smtp };

  const tokens = new AccessTokens(oauth, keptGrant(gateway, address, oauth), gateway.now, (problem) => {
    if (problem === health.login) return;
    if (problem) {
      health.login = problem;
      gateway.log.error({ problem }, "Cannot sign in to the mailbox");
    } else {
      delete health.login;
      gateway.log.info({}, "Signed in to the mailbox again");
    }
  });
  const withTokens = (server: MailServer): MailServer =>
    server.login && !server.login.password ? { ...server, login: { user: server.login.user, tokens } } : server;
  return {
    imap: withTokens(imap),
    smtp: withTokens(smtp),
    async renew() {
      await tokens.get().catch((error: Error) => {
        if (!health.login) gateway.log.warn({ words: error.message }, "Cannot renew the access token");
      });
    },
  };
}
