export function format(cents) {
  return cents === 0 ? "free" : `${(cents / 100).toFixed(2)} €`;
}
