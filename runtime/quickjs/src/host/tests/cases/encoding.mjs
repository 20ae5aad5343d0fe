const { log } = console;
const attempt = (action) => {
  try { log([action()]); } catch (error) { log(error.name, error.code); }
};
const bytes = (...values) => new Uint8Array(values);
const encoder = new TextEncoder();
log(encoder, new TextDecoder("UTF8", { fatal: 1 }), `${encoder}`, encoder.encoding);
log(encoder.encode(), encoder.encode("aé😀\ud800"), encoder.encode(null));
for (const room of [0, 2, 3, 6, 7]) {
  const whole = new Uint8Array(room + 1);
  log(encoder.encodeInto("aé😀", whole.subarray(1)), whole.join());
}

const { buffer } = bytes(97, 98, 99, 100);
const sources = [undefined, buffer, new DataView(buffer, 1, 2), new Uint16Array(buffer, 2), new SharedArrayBuffer(1)];
for (const source of [...sources, bytes(0xff, 97, 0xe2, 0x82), bytes(0xed, 0xa0, 0x80), "text", null, [97]]) {
  attempt(() => new TextDecoder().decode(source));
}
const gone = bytes(97);
gone.buffer.transfer();
attempt(() => new TextDecoder().decode(gone));
attempt(() => encoder.encodeInto("a", gone));

const marked = bytes(0xef, 0xbb, 0xbf, 97);
log(new TextDecoder().decode(marked).length, new TextDecoder("utf-8", { ignoreBOM: true }).decode(marked).length);
const decoder = new TextDecoder();
log([...encoder.encode("\ufeff€")].map((byte) => decoder.decode(bytes(byte), { stream: true })));
log([decoder.decode(bytes(0xe2), { stream: true }), decoder.decode(), decoder.decode(marked)]);
const strict = new TextDecoder("utf-8", { fatal: true });
attempt(() => strict.decode(bytes(0xe2)));
attempt(() => strict.decode(bytes(97)));

for (const label of ["utf-16le", "utf-16be", " Latin1 ", "shift_jis", "replacement", "unknown"]) {
  attempt(() => new TextDecoder(label).encoding + new TextDecoder(label).decode(bytes(0xb1, 0x4e)));
}
attempt(() => new TextDecoder("utf-8", 1));
attempt(() => encoder.encodeInto(1, bytes()));
attempt(() => encoder.encodeInto("", new Int8Array()));
attempt(() => TextEncoder());
attempt(() => new (class Sub extends TextDecoder {})().constructor.name);
