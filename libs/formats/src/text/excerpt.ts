const MAX_CHARACTERS = 80;

/** The start of a user's text, in quotes, for a message. */
export function excerpt(text: string): string {
  return text.length > MAX_CHARACTERS ? `"${text.slice(0, MAX_CHARACTERS)}..."` : `"${text}"`;
}
