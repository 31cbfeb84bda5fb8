const rightToLeft = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/**
 * The direction of a text, by its words, or undefined if it has none. `dir="auto"` goes by the first letter alone,
 * which is wrong for an Arabic sentence that opens with a product's name. Right-to-left prose borrows Latin words far
 * more than the other way round, so a third of the words decides.
 */
export function directionOf(text: string): "ltr" | "rtl" | undefined {
  const start = text.slice(0, 4000);
  if (!rightToLeft.test(start)) return /\p{L}/u.test(start) ? "ltr" : undefined;
  const words = start.match(/[\p{L}\p{M}]+/gu) ?? [];
  return words.filter((word) => rightToLeft.test(word)).length * 3 >= words.length ? "rtl" : "ltr";
}
