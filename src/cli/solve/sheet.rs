//! The lines of a table with tabs between its fields, as editors and spreadsheets save it.

use anyhow::{anyhow, ensure};
use csv::{ReaderBuilder, StringRecord};

/// A line of the table. A quoted line break makes it span several lines of the file.
pub struct Line {
    /// Where it begins in the file, from 1.
    pub number: u64,
    fields: StringRecord,
}

/// The lines that are not blank.
pub fn lines(text: &str) -> anyhow::Result<Vec<Line>> {
    // The reader counts only line feeds.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut builder = ReaderBuilder::new();
    builder.delimiter(b'\t').has_headers(false).flexible(true);
    let mut lines = Vec::new();
    for fields in builder.from_reader(text.as_bytes()).into_records() {
        let mut fields = fields?;
        // A record's position is that of the empty lines before it.
        let number = fields.position().map_or(0, |start| {
            let rest = text.bytes().skip(start.byte() as usize);
            start.line() + rest.take_while(|&byte| byte == b'\n').count() as u64
        });
        let holds_a_row = |field: &str| field.lines().skip(1).any(|line| line.contains('\t'));
        ensure!(
            !fields.iter().any(holds_a_row),
            "line {number}: a quote is not closed, and would take in the rows below it"
        );
        fields.trim();
        lines.extend((!fields.as_slice().is_empty()).then_some(Line { number, fields }));
    }
    Ok(lines)
}

impl Line {
    pub fn first_field(&self) -> &str {
        &self.fields[0]
    }

    pub fn has_one_field(&self) -> bool {
        self.fields.iter().skip(1).all(str::is_empty)
    }
}

/// The names of the columns, in lower case and with underscores for spaces.
pub struct Header(Vec<String>);

impl Header {
    /// Many programs put a `#` before their header. It is no part of the first name.
    pub fn new(line: &Line) -> Self {
        let mut names: Vec<_> = line.fields.iter().collect();
        names[0] = names[0].trim_start_matches('#');
        Self(names.into_iter().map(column_name).collect())
    }

    pub fn has(&self, column: &str) -> bool {
        self.0.iter().any(|name| name == column)
    }

    pub fn first_column(&self) -> &str {
        &self.0[0]
    }
}

pub fn column_name(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

/// A line whose fields are found by the names of their columns.
pub struct Row<'a> {
    pub header: &'a Header,
    pub line: &'a Line,
}

impl Row<'_> {
    /// Editors strip the tabs that end a line, so a field that is missing there is empty.
    pub fn required(&self, column: &str) -> anyhow::Result<&str> {
        let mut places = self.header.0.iter().enumerate().filter(|(_, name)| *name == column);
        let (index, _) =
            places.next().ok_or_else(|| anyhow!("the header names no '{column}' column"))?;
        ensure!(places.next().is_none(), "the header names two '{column}' columns");
        Ok(self.line.fields.get(index).unwrap_or_default())
    }

    /// None if there is no such column, or the field is empty.
    pub fn optional(&self, column: &str) -> anyhow::Result<Option<&str>> {
        let field = self.header.has(column).then(|| self.required(column)).transpose()?;
        Ok(field.filter(|field| !field.is_empty()))
    }

    /// The first field that lies beyond the last column, unless it opens a comment. It may show
    /// that the fields before it have slipped out of their columns.
    pub fn surplus(&self) -> Option<&str> {
        let mut beyond = self.line.fields.iter().skip(self.header.0.len());
        beyond.find(|field| !field.is_empty()).filter(|field| !field.starts_with('#'))
    }
}
