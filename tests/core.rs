//! The core has no I/O, clock, thread or global mutable state, so that any program can drive it.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// The folders of `src` that are the core.
const CORE: &str = "certificate knowledge net search solver";
/// What lies in those folders but is not the core: it reads or writes files for it.
const TOOLS: [&str; 2] = ["knowledge/inferior/files.rs", "knowledge/inferior/generate/"];

/// A `static` may be a table that is computed once. It may not change after that.
const FORBIDDEN: &str = r"(?x)
    \b(Instant|SystemTime|File|PathBuf|stdin|stdout|stderr|thread_local|e?print(ln)?!)\b
    | \b(thread|fs|env|process|log|channel|std::net)::
    | \bcrate::(control|engine|files|lines)\b
    | \bstatic\ mut\b
    | \bstatic\ \w+:.*(Atomic|Mutex|RwLock)";

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn the_core_has_no_io_clock_thread_or_global_state() {
    let (src, forbidden) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Regex::new(FORBIDDEN).unwrap());
    assert!(forbidden.is_match("let started = Instant::now();"));
    let mut found = Vec::new();
    for path in CORE.split(' ').flat_map(|folder| sources(&src.join(folder))) {
        let name = path.strip_prefix(&src).unwrap().to_string_lossy().replace('\\', "/");
        if name.contains("tests") || TOOLS.iter().any(|tool| name.starts_with(tool)) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().map(str::trim).take_while(|line| *line != "mod tests {");
        // `toluene::solver` re-exports its drivers, which the core does not call.
        let code = lines.filter(|line| !line.starts_with("//") && !line.starts_with("pub use"));
        found.extend(
            code.filter(|line| forbidden.is_match(line)).map(|line| format!("{name}: {line}")),
        );
    }
    assert!(found.is_empty(), "{found:#?}");
}
