// ByteLevel writes each byte as a visible character, its stand-in: itself where Latin-1 prints one,
// and U+0100 onwards for the rest. So a space is "Ġ" and a line feed is "Ċ".

const ALL_BYTES = Array.from({ length: 256 }, (_, byte) => byte);

function isVisible(byte: number): boolean {
  return (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
}

const HIDDEN_BYTES = ALL_BYTES.filter((byte) => !isVisible(byte));

/** The 256 bytes in the order of their stand-ins, which is the order of their ids: `!` first. */
export const BYTES_IN_ID_ORDER: readonly number[] = [
  ...ALL_BYTES.filter(isVisible),
  ...HIDDEN_BYTES,
];

/** Each byte's stand-in. */
export const STAND_INS: readonly string[] = ALL_BYTES.map((byte) =>
  String.fromCharCode(isVisible(byte) ? byte : 0x100 + HIDDEN_BYTES.indexOf(byte)),
);

export function toStandIns(bytes: Uint8Array): string {
  let text = "";
  for (let i = 0; i < bytes.length; i++) text += STAND_INS[bytes[i]];
  return text;
}

/** The bytes that `text` stands for, or undefined if one of its characters is no stand-in. */
export function fromStandIns(text: string): Uint8Array | undefined {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= 0x100 + HIDDEN_BYTES.length || (code < 0x100 && !isVisible(code))) return undefined;
    bytes[i] = code < 0x100 ? code : HIDDEN_BYTES[code - 0x100];
  }
  return bytes;
}
