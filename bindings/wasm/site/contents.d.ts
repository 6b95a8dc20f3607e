/** The page's files, and a checksum of them. `cargo site` writes this as contents.js. */
declare const CONTENTS: { version: number; names: string[] };
