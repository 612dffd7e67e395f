/** The first `most` characters, and an ellipsis if there were more. */
export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}
