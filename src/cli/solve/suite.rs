//! Lists of positions to solve: the openings of a board, and suites in TSV.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, bail, ensure};

use super::sheet::{self, Header, Line, Row, column_name};
use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::cli::position::{board_with, words};
use crate::files::read_text;

const MAX_BYTES: u64 = 16 << 20;
/// The columns whose values never begin with `#`.
const TYPED_COLUMNS: [&str; 9] = [
    "size",
    "width",
    "height",
    "black_first_move",
    "black",
    "white",
    "to_move",
    "winner",
    "some_winning_moves",
];

/// A position, and what is known about it beforehand.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub board: Board,
    pub mover: Color,
    pub winner: Option<Color>,
    /// Not necessarily all of them.
    pub winning_moves: CellSet,
}

impl Case {
    pub fn new(name: String, board: Board, mover: Color) -> Self {
        Self { name, board, mover, winner: None, winning_moves: CellSet::EMPTY }
    }

    pub fn opening(size: Size, cell: Cell) -> Self {
        let board = Board::new(size).with(Color::Black, cell);
        Self::new(format!("{size} {cell}"), board, Color::White)
    }
}

/// Keeps the rows that have one of some values in a column.
#[derive(Clone)]
pub struct Filter {
    column: String,
    values: String,
}

impl FromStr for Filter {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let (column, values) = word.split_once('=').ok_or("give COLUMN=VALUE, as in size=7")?;
        Ok(Self { column: column_name(column), values: values.to_owned() })
    }
}

impl Filter {
    fn keeps(&self, row: &Row<'_>, case: &Case) -> anyhow::Result<bool> {
        let mut values = self.values.split(',').map(str::trim);
        if self.column == "size" {
            let sizes: Vec<Size> = values.map(str::parse).collect::<Result<_, _>>()?;
            return Ok(sizes.contains(&case.board.size()));
        }
        let field = row.required(&self.column)?;
        Ok(values.any(|value| value.eq_ignore_ascii_case(field)))
    }
}

/// The rows that pass every filter. The whole file is checked before anything is solved.
pub fn read(path: &Path, filters: &[Filter]) -> anyhow::Result<Vec<Case>> {
    let cases = || parse(&read_text(path, MAX_BYTES)?, filters);
    cases().with_context(|| path.display().to_string())
}

fn parse(text: &str, filters: &[Filter]) -> anyhow::Result<Vec<Case>> {
    let lines = sheet::lines(text)?;
    let start = header_index(&lines).context(
        "no header names the columns 'size' and 'winner'; a suite has tabs between its fields",
    )?;
    let mut header = Header::new(&lines[start]);
    // The lines above the header are a title, but sorting a sheet can put rows there.
    if let Some(line) =
        lines[..start].iter().find(|line| case(&Row { header: &header, line }).is_ok())
    {
        bail!("line {}: a row comes before the header", line.number);
    }
    let mut cases = Vec::new();
    for line in &lines[start + 1..] {
        // Suites that are joined into one file each bring their header.
        if is_header(line) {
            if !is_marked(line) || is_marked(&lines[start]) {
                header = Header::new(line);
            }
            continue;
        }
        let row = Row { header: &header, line };
        let case = match case(&row) {
            Err(_) if is_marked(line) && line.has_one_field() => continue,
            Err(_) if is_commented_out(&row) => {
                log::warn!("line {} of the suite is skipped as a comment", line.number);
                continue;
            }
            case => case.with_context(|| format!("line {}", line.number))?,
        };
        let kept: Vec<_> =
            filters.iter().map(|filter| filter.keeps(&row, &case)).collect::<Result<_, _>>()?;
        cases.extend((!kept.contains(&false)).then_some(case));
    }
    match (cases.is_empty(), filters.is_empty()) {
        (true, true) => bail!("the suite has no rows"),
        (true, false) => bail!("no row passes the filter"),
        (false, _) => Ok(cases),
    }
}

/// A comment above the header may name columns too, so one that starts with `#` counts only if no
/// plain header follows it.
fn header_index(lines: &[Line]) -> Option<usize> {
    let first = lines.iter().position(is_header)?;
    let first_unmarked = (first..lines.len()).find(|&index| !is_marked(&lines[index]));
    first_unmarked.filter(|&index| is_header(&lines[index])).or(Some(first))
}

fn is_header(line: &Line) -> bool {
    let header = Header::new(line);
    header.has("winner") && (header.has("size") || header.has("width"))
}

fn is_marked(line: &Line) -> bool {
    line.first_field().starts_with('#')
}

/// For a line that is no valid row. In a column of names, `#3` is a name, so its row is faulty.
fn is_commented_out(row: &Row<'_>) -> bool {
    row.line.first_field().strip_prefix('#').is_some_and(|rest| {
        TYPED_COLUMNS.contains(&row.header.first_column())
            || rest.chars().next().is_none_or(|next| next.is_whitespace() || next == '#')
    })
}

fn case(row: &Row<'_>) -> anyhow::Result<Case> {
    if let Some(field) = row.surplus() {
        bail!("'{field}' lies beyond the header's last column");
    }
    let mut case = position(row)?;
    if let Some(name) = row.optional("puzzle")? {
        case.name = name.lines().collect::<Vec<_>>().join(" ");
    }
    case.winner =
        row.optional("winner")?.filter(|&word| word != "?").map(str::parse).transpose()?;
    for word in words(row.optional("some_winning_moves")?.unwrap_or_default()) {
        let cell = word.parse()?;
        ensure!(case.board.empty_cells().contains(cell), "{cell} is not a legal move");
        case.winning_moves.insert(cell);
    }
    Ok(case)
}

fn position(row: &Row<'_>) -> anyhow::Result<Case> {
    let size: Size = if row.optional("width")?.is_some() || !row.header.has("size") {
        format!("{}x{}", row.required("width")?, row.required("height")?).parse()?
    } else {
        row.required("size")?.parse()?
    };
    let is_opening = row.optional("black_first_move")?.is_some()
        || row.header.has("black_first_move") && !row.header.has("black");
    if !is_opening {
        let board = board_with(size, [row.required("black")?, row.required("white")?])?;
        let name = format!("line {}", row.line.number);
        return Ok(Case::new(name, board, row.required("to_move")?.parse()?));
    }
    let mover = row.optional("to_move")?.map(str::parse::<Color>).transpose()?;
    ensure!(
        row.optional("black")?.or(row.optional("white")?).is_none() && mover != Some(Color::Black),
        "a black_first_move is the only stone, and White is to move after it"
    );
    let cell = row.required("black_first_move")?.parse()?;
    Board::new(size).place(Color::Black, cell)?;
    Ok(Case::opening(size, cell))
}
