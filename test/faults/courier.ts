// Carries members' mail to the gateway, as their own servers would: it tries until the mail is accepted.

import { persist } from "./patience.ts";

export function openCourier({ site: { servers }, signal }) {
  let held = null;

  async function deliver({ raw, from, junk, entry }) {
    const hand = () =>
      junk ? servers.append(raw, { folder: "Junk" }) : servers.send(raw, { from, to: [servers.address] });
    await persist("the mail servers to take a mail", hand, { signal });
    entry.at ??= Date.now();
  }

  const courier = {
    /** The latest mails that were delivered. */
    recent: [],
    deliver,
    async post(parcel) {
      if (held) return void held.push(parcel);
      await deliver(parcel);
      courier.recent = [...courier.recent.slice(-30), parcel];
    },
    /** Keeps all mail back. Gives the list that it gathers in, for the caller to deliver after `resume`. */
    hold() {
      held = [];
      return held;
    },
    resume() {
      held = null;
    },
  };
  return courier;
}
