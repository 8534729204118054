// Carries bytes in a page as five letters for every four, which is smaller than base 64.

const FIRST = 38;
/** No text in the page may hold a "<", so "~" stands for it. */
const [LESS_THAN, TILDE] = [60, 126];

export function encode(bytes: Uint8Array): string {
  const padded = new Uint8Array(4 * Math.ceil(bytes.length / 4));
  padded.set(bytes);
  const [words, letters] = [new DataView(padded.buffer), new Uint8Array((5 * padded.length) / 4)];
  for (let at = 0; at < letters.length; at++) {
    const code = FIRST + (Math.floor(words.getUint32(4 * Math.floor(at / 5)) / 85 ** (4 - (at % 5))) % 85);
    letters[at] = code === LESS_THAN ? TILDE : code;
  }
  // The first letter says how much padding there is.
  return `${padded.length - bytes.length}${new TextDecoder().decode(letters)}`;
}

export function decode(text: string): Uint8Array<ArrayBuffer> {
  const words = new DataView(new ArrayBuffer((4 * (text.length - 1)) / 5));
  for (let at = 1, word = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    word = 85 * word + (code === TILDE ? LESS_THAN : code) - FIRST;
    if (at % 5 > 0) continue;
    words.setUint32((4 * at) / 5 - 4, word);
    word = 0;
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
