// Reads what `packed` in packing.py has written: JSON, and after it the bytes that it refers to.

const NEWLINE = 10;

/** Puts bytes that were stored plane by plane back in their order. @param {Uint8Array} stored @param {number} planes */
function interleaved(stored, planes) {
  const each = stored.length / planes;
  return new Uint8Array(stored.length).map((_, at) => stored[(at % planes) * each + Math.floor(at / planes)]);
}

/** Replaces each reference in some data with its bytes. @param {any} data @param {Uint8Array} bytes @returns {any} */
function withBytes(data, bytes) {
  if (data === null || typeof data !== "object" || typeof data[0] === "number") return data;
  if (data.bytesAt) {
    const [start, end, planes] = data.bytesAt;
    return interleaved(bytes.subarray(start, end), planes);
  }
  for (const key of Object.keys(data)) data[key] = withBytes(data[key], bytes);
  return data;
}

/** @param {string} base64 @returns {Promise<any>} */
export async function unpack(base64) {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const all = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = all.indexOf(NEWLINE);
  return withBytes(JSON.parse(new TextDecoder().decode(all.subarray(0, end))), all.subarray(end + 1));
}
