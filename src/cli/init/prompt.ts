// Asks questions on a terminal, or reads their answers from a pipe.

import { createInterface } from "node:readline";
import { Writable } from "node:stream";

export type Prompt = {
  /** `read` turns the trimmed answer into a value, or throws what is wrong with it. */
  ask<Value>(question: string, read: (answer: string) => Value): Promise<Value>;
  /** Asks for a secret, which is neither echoed nor trimmed. */
  secret(question: string): Promise<string>;
  close(): void;
};

/** Questions go to standard error. Answers come from a terminal, or one a line from a pipe. */
export function openPrompt(): Prompt {
  const terminal = Boolean(process.stdin.isTTY);
  let hidden = false;
  const output = new Writable({
    write(chunk, _encoding, done) {
      if (!hidden) process.stderr.write(chunk);
      done();
    },
  });
  const readline = createInterface({ input: process.stdin, output, terminal, historySize: 0, crlfDelay: Infinity });
  // Unlike question(), this keeps the lines that a pipe delivers before they are asked for.
  const lines = readline[Symbol.asyncIterator]();

  async function next(question: string, hide: boolean): Promise<string> {
    readline.setPrompt(`${question}: `);
    process.stderr.write(`${question}: `);
    hidden = hide;
    const { done, value } = await lines.next();
    hidden = false;
    if (done || hide || !terminal) process.stderr.write("\n");
    if (done) throw new Error(`"${question}" got no answer, so nothing was written. Run intray init again.`);
    return value;
  }

  return {
    async ask(question, read) {
      for (;;) {
        const answer = (await next(question, false)).trim();
        try {
          return read(answer);
        } catch (error) {
          // In a pipe the next line is meant for the next question, so this one cannot be asked again.
          if (!terminal) throw error;
          console.error((error as Error).message);
        }
      }
    },
    secret: (question) => next(question, true),
    close: () => readline.close(),
  };
}
