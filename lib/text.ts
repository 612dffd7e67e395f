/** The first `most` characters, and an ellipsis if there were more. */
export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** Prose, with one space for each run of blanks and line breaks. */
export function squeezed(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** A pattern that matches the text alone. */
export function exactly(text: string): string {
  return text.replace(/[^\w/]/g, '\\$&');
}
