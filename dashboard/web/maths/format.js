// @ts-check
// Numbers as they are shown.

/** With a real minus sign, and none on zero. @param {number} value */
export function fixed(value, digits = 2) {
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** @param {number} value */
export function signed(value, digits = 2) {
  const text = fixed(value, digits);
  return value > 0 && Number(text) !== 0 ? `+${text}` : text;
}

/** @param {number} value */
export const percent = (value, digits = 0) => `${fixed(100 * value, digits)}%`;

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en");
