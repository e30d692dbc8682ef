/** An Intake that keeps everything in memory. `beforeStore` runs first in each store, and may throw or wait. */
export function memoryIntake() {
  const positions = new Map();
  const intake = {
    since: null,
    arrivals: [],
    pages: [],
    sweeps: [],
    failures: [],
    positions,
    beforeStore: (_arrivals) => {},
    subjects: () => intake.arrivals.map(({ raw }) => /^Subject: (.*)$/m.exec(Buffer.from(raw).toString())?.[1]),

    async begin() {
      const first = intake.since === null;
      intake.since ??= new Date();
      return { since: intake.since, first };
    },
    position: async ({ folder }) => positions.get(folder) ?? null,
    held: [],
    withheld: async () => [...intake.held],
    async retried(id, outcome) {
      if (outcome.words) return;
      intake.held = intake.held.filter((mail) => mail.id !== id);
      if (outcome.raw) intake.arrivals.push(outcome);
    },
    async store(arrivals, moved, withheld = []) {
      await intake.beforeStore(arrivals);
      intake.arrivals.push(...arrivals);
      if (arrivals.length > 0) intake.pages.push(arrivals);
      intake.held.push(...withheld.map((mail) => ({ ...moved, ...mail, id: mail.uid })));
      if (moved) positions.set(moved.folder, moved);
    },
    swept: (startedAt) => intake.sweeps.push(startedAt),
    failing: (words) => intake.failures.push(words),
  };
  return intake;
}

export function memoryLog() {
  const lines = [];
  const write = (fields, message) => lines.push(`${message} ${JSON.stringify(fields)}`);
  return { lines, debug: write, info: write, warn: write, error: write };
}

/** A mail whose body has about `bytes` bytes. */
export function mail(subject, bytes = 80) {
  const body = `${"x".repeat(78)}\r\n`.repeat(Math.ceil(bytes / 80));
  return Buffer.from(`From: grok@agents.test\r\nTo: intray@gateway.test\r\nSubject: ${subject}\r\n\r\n${body}`);
}
