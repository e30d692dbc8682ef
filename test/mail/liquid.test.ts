import { Liquid } from "liquidjs";
import { expect, test } from "vitest";
import { createLiquid } from "../../src/mail/write/liquid.ts";

const [ours, theirs] = [createLiquid({}, undefined), new Liquid()];
const data = { a: "a", none: null, list: ["a"], hollow: [], record: { a: 1 } };
const values = [
  ...Object.keys(data),
  ...`missing "a" "b" "" " " "1" 0 1 true false nil empty blank (1..2)`.match(/" "|\S+/g),
];

function expectSame(source: string): void {
  expect(ours.parseAndRenderSync(source, data), source).toBe(theirs.parseAndRenderSync(source, data));
}

test.each(["==", "!=", "and", "or"])("%s gives what Liquid's own does", (operator) => {
  for (const left of values) for (const right of values) expectSame(`{{ ${left} ${operator} ${right} }}`);
});

test.each([
  '{% when "a" %}A{% when "b", "" %}B{% when "1" or " " %}C{% else %}D',
  '{% when "a" %}A{% when "b", "a" %}twice',
  '{% when "a", "a" %}once',
  '{% when a %}A{% when 1 %}B{% when nil %}C{% when empty %}D{% when "b" %}E',
  '{% when "b" %}A{% else %}B{% when "a" %}C{% else %}D',
  '{% when "a" %}A{% continue %}B{% when "b" %}C{% break %}D',
  "{% else %}A",
])("a case with %s gives what Liquid's own does", (branches) => {
  for (const value of [...values, '"A" | downcase']) {
    expectSame(`{% for n in (1..2) %}{% case ${value} %}${branches}{% endcase %}.{% endfor %}`);
  }
});
