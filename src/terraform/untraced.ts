// CDKTF formats a whole stack trace for each nested block of a binding, used or not, and for each read of an
// attribute. That is a sixth of a large synth, and the traces would all point into this library.
import type { TerraformElement } from "cdktf";

/** Creates an element whose tokens carry no stack trace. A thrown error keeps its own. */
export function untraced<Element extends TerraformElement>(create: () => Element): Element {
  const element = withoutTraces(create);
  if ("interpolationForAttribute" in element && typeof element.interpolationForAttribute === "function") {
    const read = element.interpolationForAttribute.bind(element) as (attribute: string) => unknown;
    element.interpolationForAttribute = (attribute: string) => withoutTraces(() => read(attribute));
  }
  return element;
}

export function withoutTraces<Result>(run: () => Result): Result {
  const { captureStackTrace } = Error;
  // Where Error is frozen, this does nothing.
  Reflect.set(Error, "captureStackTrace", () => {});
  try {
    return run();
  } finally {
    Reflect.set(Error, "captureStackTrace", captureStackTrace);
  }
}
