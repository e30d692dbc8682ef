import { expect, onTestFinished, test, vi } from "vitest";
import { whenRoomFor } from "../../src/rfc/large-work.ts";

const LARGE = 30_000_000;

test("large work takes turns, small work does not wait, and a sender that stalls loses its turn", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const begun = [];
  let end = () => {};
  const stalled = whenRoomFor("receiving", LARGE, () => new Promise((resolve) => (end = resolve)));
  const next = whenRoomFor("receiving", LARGE, async () => begun.push("large"));
  await whenRoomFor("receiving", 100, async () => begun.push("small"));
  await whenRoomFor("reading", LARGE, async () => begun.push("read"));
  await vi.advanceTimersByTimeAsync(19_000);
  expect(begun).toEqual(["small", "read"]);

  await vi.advanceTimersByTimeAsync(1000);
  await next;
  expect(begun).toEqual(["small", "read", "large"]);
  end();
  await stalled;
});
