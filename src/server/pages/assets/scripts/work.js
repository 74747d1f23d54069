// A solution's files, as the API takes and gives them. A change makes a new one.

/**
 * @typedef {object} Work
 * @property {Record<string, string>} files Text, by path.
 * @property {Record<string, string>} [binary_files] In base64.
 * @property {string} [entry]
 * @property {string} [folder] The name of the one that they came in, by which they may import each other.
 * @property {string[]} [borrowed]
 */

/**
 * The work alone, out of an answer that holds more.
 * @param {Work} answer
 * @returns {Work}
 */
export function workIn({ files, binary_files, entry, folder, borrowed }) {
  return { files, binary_files, entry, folder, borrowed };
}

/** @param {Work} work */
export function pathsOf(work) {
  return [...Object.keys(work.files), ...Object.keys(work.binary_files ?? {})].sort();
}

/**
 * @param {Work} work
 * @param {string} path
 */
export function textOf(work, path) {
  return Object.hasOwn(work.files, path) ? work.files[path] : undefined;
}

/**
 * The paths of the files that differ, or that only one of them has.
 * @param {Work} one
 * @param {Work} other
 */
export function differences(one, other) {
  /** @param {string} path */
  const differs = (path) =>
    textOf(one, path) !== textOf(other, path) || one.binary_files?.[path] !== other.binary_files?.[path];
  return [...new Set([...pathsOf(one), ...pathsOf(other)])].filter(differs);
}

/**
 * @param {Work} one
 * @param {Work} other
 */
export function isSame(one, other) {
  return differences(one, other).length === 0 && one.entry === other.entry && one.folder === other.folder;
}

/**
 * @param {Work} work
 * @param {Work} added Its files take the place of any with the same paths.
 * @returns {Work}
 */
export function merged(work, added) {
  const rest = without(work, pathsOf(added));
  const binary_files = { ...rest.binary_files, ...added.binary_files };
  const [entry, folder] = [added.entry ?? work.entry, added.folder ?? work.folder];
  const borrowed = [...(rest.borrowed ?? []), ...(added.borrowed ?? [])];
  return { files: { ...rest.files, ...added.files }, binary_files, entry, folder, borrowed };
}

/**
 * @param {Work} work
 * @param {string[]} paths
 */
export function without(work, paths) {
  const gone = new Set(paths);
  return withPaths(work, (path) => (gone.has(path) ? undefined : path));
}

/**
 * @param {Work} work
 * @param {string} from
 * @param {string} to
 */
export function renamed(work, from, to) {
  return withPaths(work, (path) => (path === from ? to : path));
}

/**
 * @param {Work} work
 * @param {(path: string) => string | undefined} newPath Gives nothing for a file that is to go.
 * @returns {Work}
 */
function withPaths(work, newPath) {
  /** @param {Record<string, string>} files */
  const moved = (files) => {
    const entries = Object.entries(files).map(([path, content]) => [newPath(path), content]);
    return Object.fromEntries(entries.filter(([path]) => path !== undefined));
  };
  const entry = work.entry && newPath(work.entry);
  const borrowed = work.borrowed?.flatMap((path) => newPath(path) ?? []);
  return { files: moved(work.files), binary_files: moved(work.binary_files ?? {}), entry, folder: work.folder, borrowed };
}

/**
 * Why no file at `path` can be added, or else nothing. The server has the last word.
 * @param {Work} work
 * @param {string} path
 */
export function faultOfPath(work, path) {
  const others = pathsOf(work);
  if (others.includes(path)) return "There is a file with that name already.";
  if (path.split("/").some((name) => ["", ".", ".."].includes(name)) || /[\\\p{Cc}]/u.test(path)) {
    return "Give a name, with any folders before it, as in folder/name.";
  }
  if (others.some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`))) {
    return "A file and a folder cannot have the same name.";
  }
  return "";
}
