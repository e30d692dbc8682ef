// The one place that reaches into Liquid's internals, so its version is pinned. test/mail/liquid.test.ts checks that
// our shortcuts give the same output as Liquid's own code.

import {
  CaseTag,
  type Context,
  defaultOperators,
  type Emitter,
  Liquid,
  type LiquidOptions,
  type Operators,
  type Template,
  TypeGuards,
} from "liquidjs";

type Binary = (left: unknown, right: unknown, context: Context) => unknown;

function isPrimitive(value: unknown): boolean {
  return value === null || (typeof value !== "object" && typeof value !== "function");
}

/** Liquid counts 0 and the empty string as true. */
function isTrue(value: unknown): boolean {
  return value !== false && value !== undefined && value !== null;
}

/**
 * Liquid makes a generator for each comparison, in case a value is a promise or a Drop. Ours seldom are, and a card
 * makes hundreds of comparisons, so primitives are compared here and all else is left to Liquid.
 */
function onPrimitives(name: string, decide: (left: unknown, right: unknown) => boolean): Binary {
  const general = defaultOperators[name] as Binary;
  return (left, right, context) =>
    isPrimitive(left) && isPrimitive(right) ? decide(left, right) : general(left, right, context);
}

const operators = {
  ...defaultOperators,
  "==": onPrimitives("==", (left, right) => left === right),
  "!=": onPrimitives("!=", (left, right) => left !== right),
  and: onPrimitives("and", (left, right) => isTrue(left) && isTrue(right)),
  or: onPrimitives("or", (left, right) => isTrue(left) || isTrue(right)),
} as Operators;

/** A `case` that finds its branch in a map, if every `when` has only quoted strings and none is repeated. */
class Case extends CaseTag {
  readonly #byWord = this.#index();

  override *render(context: Context, emitter: Emitter): Generator<unknown, void, unknown> {
    const value = this.#byWord ? yield this.value.value(context, false) : null;
    if (typeof value !== "string") return yield* super.render(context, emitter);
    yield this.liquid.renderer.renderTemplates(this.#byWord?.get(value) ?? this.elseTemplates, context, emitter);
  }

  #index(): Map<string, Template[]> | null {
    const byWord = new Map<string, Template[]>();
    for (const { values, templates } of this.branches) {
      for (const value of values) {
        if (!TypeGuards.isQuotedToken(value) || byWord.has(value.content)) return null;
        byWord.set(value.content, templates);
      }
    }
    return byWord;
  }
}

export function createLiquid(templates: Record<string, string>, outputEscape: LiquidOptions["outputEscape"]): Liquid {
  const liquid = new Liquid({
    templates,
    outputEscape,
    operators,
    strictFilters: true,
    cache: true,
    relativeReference: false,
  });
  liquid.registerTag("case", Case);
  return liquid;
}
