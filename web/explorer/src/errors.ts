export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** An error that begins with the name of the file or field at fault. */
export function blame(name: string, cause: unknown): Error {
  const message = messageOf(cause);
  return new Error(message.startsWith(name) ? message : `${name}: ${message}`, { cause });
}
