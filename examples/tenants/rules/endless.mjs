/** A mistake that the time limit catches. */
export function charge() {
  for (;;);
}
