// Letters and their diacritics. A reading from the server has plain letters, each followed by its diacritics.

const [SHADDA, SUKUN] = ["\u0651", "\u0652"];
/** By the number key that sets each. */
export const DIACRITICS = [
  { key: 1, name: "fatha", mark: "\u064e" },
  { key: 2, name: "damma", mark: "\u064f" },
  { key: 3, name: "kasra", mark: "\u0650" },
  { key: 4, name: "fathatan", mark: "\u064b" },
  { key: 5, name: "dammatan", mark: "\u064c" },
  { key: 6, name: "kasratan", mark: "\u064d" },
  { key: 7, name: "sukun", mark: SUKUN },
  { key: 8, name: "shadda", mark: SHADDA },
  { key: 9, name: "none", mark: "" },
];

export const strip = (text) => text.replace(/[\u064b-\u0652]/g, "");
export const lettersOf = (reading) => reading.match(/.[\u064b-\u0652]*/g);
export const hasArabic = (text) => /(?=\p{L})\p{Script=Arabic}/u.test(text);
export const isShadda = (mark) => mark === SHADDA;

/** A letter with one more diacritic. A shadda is switched on or off, and shares the letter with a vowel. */
export function withMark(letter, mark) {
  const doubled = letter.includes(SHADDA);
  if (mark === SHADDA) return letter[0] + (doubled ? "" : SHADDA) + letter.slice(1).replace(SHADDA, "").replace(SUKUN, "");
  return letter[0] + (doubled && mark && mark !== SUKUN ? SHADDA : "") + mark;
}

/** The letters of a word list's entry that every word which it matches must hold. */
export const coreOf = (entry) => strip(entry).replace(/^ال+|ة$/g, "");
