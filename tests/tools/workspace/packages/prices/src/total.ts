export enum Discount {
  None = 0,
  Member = 10,
}

export function total(prices: number[], discount: Discount = Discount.None): number {
  if (prices.some((price) => price < 0)) {
    throw new RangeError("a price is negative");
  }
  const sum: number = prices.reduce((left, right) => left + right, 0);
  return (sum * (100 - discount)) / 100;
}
