//! Lists of positions to solve: the openings of a board, and suites in TSV.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, anyhow, bail, ensure};

use crate::board::{Board, Cell, CellSet, Color, Size};
use crate::cli::position::{board_with, words};
use crate::files::read_text;

const MAX_BYTES: u64 = 16 << 20;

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
        Ok(Self { column: column.trim().to_lowercase(), values: values.to_owned() })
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
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..)
        .zip(text.split(['\n', '\r']).map(fields))
        .filter(|(_, fields)| !fields[0].starts_with('#') && !fields.concat().is_empty());
    // Any lines above the header are a title.
    let is_header = |fields: &[&str]| fields.iter().any(|name| name.eq_ignore_ascii_case("winner"));
    let (_, columns) = lines
        .find(|(_, fields)| is_header(fields))
        .context("no header names a 'winner' column; a suite is UTF-8 text with tabs")?;
    let mut cases = Vec::new();
    for (line, fields) in lines {
        let row = Row { columns: &columns, fields };
        let case = row.case(line).with_context(|| format!("line {line}"))?;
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

fn fields(line: &str) -> Vec<&str> {
    line.split('\t').map(|field| field.trim().trim_matches('"').trim()).collect()
}

struct Row<'a> {
    columns: &'a [&'a str],
    fields: Vec<&'a str>,
}

impl Row<'_> {
    /// Editors strip the tabs that end a line, so a field that is missing there is empty.
    fn get(&self, column: &str) -> Option<&str> {
        let is_named = |name: &&str| name.replace(' ', "_").eq_ignore_ascii_case(column);
        let index = self.columns.iter().position(is_named)?;
        Some(self.fields.get(index).copied().unwrap_or_default())
    }

    fn required(&self, column: &str) -> anyhow::Result<&str> {
        self.get(column).ok_or_else(|| anyhow!("the header names no '{column}' column"))
    }

    fn case(&self, line: usize) -> anyhow::Result<Case> {
        let size: Size = match self.get("width") {
            Some(width) => format!("{width}x{}", self.required("height")?).parse()?,
            None => self.required("size")?.parse()?,
        };
        let mut case = if let Some(word) = self.get("black_first_move") {
            let cell = word.parse()?;
            Board::new(size).place(Color::Black, cell)?;
            Case::opening(size, cell)
        } else {
            let board = board_with(size, [self.required("black")?, self.required("white")?])?;
            Case::new(format!("line {line}"), board, self.required("to_move")?.parse()?)
        };
        if let Some(name) = self.get("puzzle").filter(|name| !name.is_empty()) {
            name.clone_into(&mut case.name);
        }
        case.winner = match self.required("winner")? {
            "?" => None,
            word => Some(word.parse()?),
        };
        for word in words(self.get("some_winning_moves").unwrap_or_default()) {
            let cell = word.parse()?;
            ensure!(case.board.empty_cells().contains(cell), "{cell} is not a legal move");
            case.winning_moves.insert(cell);
        }
        Ok(case)
    }
}
