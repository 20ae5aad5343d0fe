// Takes a file's path out of a result, where that can be undone exactly at another path.
"use strict";

/** @import { Packed, Result } from "./types" */

const INLINE_MAP =
  /^sourceMappingURL=data:application\/json;(?:charset=utf-8;)?base64,(?=[\w+/=]+$)/;

/** @param {NonNullable<Packed["inlineMap"]>} map @param {string | null} from @param {string | null} to */
function renamed(map, from, to) {
  const rename = (/** @type {string | null} */ name) => (name === from ? to : name);
  return { ...map, file: map.file === from ? to : map.file, sources: map.sources?.map(rename) };
}

/** @param {Packed} packed @param {string} file @returns {Result} */
function unpack({ result, inlineMap }, file) {
  if (!inlineMap) return result;
  const map = Buffer.from(JSON.stringify(renamed(inlineMap, null, file))).toString("base64");
  return { ...result, code: result.code + map };
}

/** @param {Result} result @param {string} file @returns {Packed} */
function pack(result, file) {
  const start = result.code.lastIndexOf("sourceMappingURL=");
  const length = INLINE_MAP.exec(result.code.slice(start))?.[0].length;
  if (start < 0 || !length) return { result };
  try {
    const map = JSON.parse(Buffer.from(result.code.slice(start + length), "base64").toString());
    const code = result.code.slice(0, start + length);
    const packed = { result: { ...result, code }, inlineMap: renamed(map, file, null) };
    return unpack(packed, file).code === result.code ? packed : { result };
  } catch {
    return { result };
  }
}

/** Whether it may hold the checkout's path, however that is escaped. @param {Packed} packed @param {string} root */
function mentionsRoot(packed, root) {
  const hasClosedMap = /sourceMappingURL=data:[^\n]*,[\w%]/.test(packed.result.code);
  return hasClosedMap || JSON.stringify(packed).includes(root.replace(/[^\w./-][^]*/, ""));
}

module.exports = { mentionsRoot, pack, unpack };
