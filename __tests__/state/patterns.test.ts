import { expect, test } from "vitest";
import { matchesWildcards } from "../../src/commands/state/patterns.js";

const wordsOf = (letters: string, length: number): string[] =>
  length === 0
    ? [""]
    : ["", ...[...letters].flatMap((first) => wordsOf(letters, length - 1).map((rest) => first + rest))];

test("every short pattern matches what its regular expression does", () => {
  const texts = wordsOf("ab", 5);
  const wrong = wordsOf("ab*?", 5).filter((pattern) => {
    const expression = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`);
    return texts.some((text) => matchesWildcards(pattern, text) !== expression.test(text));
  });
  expect(wrong).toEqual([]);
});

test("other signs stand for themselves, and many stars do no harm", () => {
  expect(matchesWildcards("a.b[c]", "a.b[c]")).toBe(true);
  expect(matchesWildcards("a.b", "axb")).toBe(false);
  expect(matchesWildcards(`${"*a".repeat(40)}b`, "a".repeat(200))).toBe(false);
});
