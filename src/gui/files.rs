//! The page's files, which are embedded in the program. Nothing is read from the disk.

macro_rules! embedded {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded!(
    "index.html" "style.css" "analysis.js" "app.js" "board.js" "board-view.js" "dom.js" "engine.js" "files.js"
    "graph.js" "hex.js" "host.js" "keyboard.js" "main.js" "marks.js" "move-list.js" "opponent.js" "panel.js"
    "review.js" "storage.js" "tree.js"
);

/// The media type and the text of the file at an address's `path`.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(_, text) = FILES.iter().find(|file| file.0 == name)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
