declare module "host:tenant" {
  export const name: string;
  export function priceOf(item: string): Promise<number>;
}
