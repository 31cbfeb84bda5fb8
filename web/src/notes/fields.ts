/** A front-matter value as a person would write it. */
export function showValue(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(showValue).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** What a person typed, as the number or boolean that it would be in front matter, or else as text. */
export function typedValue(typed: string): unknown {
  return /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(typed) ? JSON.parse(typed) : typed;
}

/** A front-matter field's name and value, whatever the letter case of its name. */
export const findField = (fields: Record<string, unknown>, name: string) =>
  Object.entries(fields).find(([key]) => key.toLowerCase() === name.toLowerCase());
