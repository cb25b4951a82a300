/**
 * 24 bits of FNV-1a: enough to tell that a text changed, too few to tell what it was.
 * @param {string} text
 */
export function hash(text) {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  }
  return (((state >>> 24) ^ state) & 0xffffff).toString(36);
}

/**
 * Hosts, queries and fragments differ between runs and may hold secrets, so the file's name alone counts.
 * @param {string} url
 */
export function hashUrl(url) {
  if (url.startsWith("blob:")) return "blob";
  if (url.startsWith("data:")) return `data:${hash(url)}`;
  return hash(url.split(/[?#]/)[0].split("/").pop() ?? "");
}
