//! The page of `toluene review --html`, from the same scripts as the analysis board.

const PAGE: &str = include_str!("../../web/report.html");
const STYLE: &str = include_str!("../../web/style.css");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 6] = [
    include_str!("../../web/dom.js"),
    include_str!("../../web/hex.js"),
    include_str!("../../web/board.js"),
    include_str!("../../web/marks.js"),
    include_str!("../../web/graph.js"),
    include_str!("../../web/report.js"),
];

/// One file with the style, the scripts and `data`.
pub fn self_contained(data: &serde_json::Value) -> String {
    // As one module they need no imports, each of which is a line of its own.
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // With no `<` in it, the data cannot end its element. It goes in last, so it is never searched.
    let data = data.to_string().replace('<', "\\u003c");
    PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &script).replacen("\"DATA\"", &data, 1)
}
