/** @param {number} cents */
export const charge = (cents) => cents;
