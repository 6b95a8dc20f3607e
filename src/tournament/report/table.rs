//! An event's cross-table as text, CSV and JSON.

use std::fmt;

use serde::Serialize;

use crate::tournament::{Elo, Format, Row, Summary};

pub(super) fn title(summary: &Summary) -> String {
    let who = match (&summary.engines[..], summary.format) {
        ([first, second], _) => format!("{} against {}", first.name, second.name),
        (engines, Format::Gauntlet) => format!("Gauntlet of {}", engines[0].name),
        (_, Format::Ladder) => "Ladder".to_owned(),
        (_, Format::RoundRobin) => "Round robin".to_owned(),
    };
    let swap = if summary.swap { " with swap" } else { "" };
    let clocks: Vec<_> = summary.clocks.iter().map(ToString::to_string).collect();
    let clocks =
        if clocks.is_empty() { String::new() } else { format!(", clock {}", clocks.join(", ")) };
    let Summary { size, games, planned_games, .. } = summary;
    format!("{who} on {size}{swap}{clocks}: {games} of {planned_games} games")
}

pub(super) fn name_width(summary: &Summary) -> usize {
    let widths = summary.engines.iter().map(|engine| engine.name.chars().count());
    widths.fold("Engine".len(), usize::max)
}

pub(super) fn crosstable_text(summary: &Summary) -> String {
    fmt::from_fn(|f| write_crosstable(f, summary)).to_string()
}

fn write_crosstable(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    let rows = summary.crosstable();
    let width = name_width(summary);
    let most_wins = summary.meetings.iter().flat_map(|meeting| meeting.wins).fold(0, usize::max);
    let cell = 2 * most_wins.to_string().len() + 3;
    writeln!(f, "{}\n", title(summary))?;
    write!(f, "    {:width$}    Elo    95% interval   Games    Wins", "Engine")?;
    (1..=rows.len()).try_for_each(|rank| write!(f, "{rank:cell$}"))?;
    writeln!(f)?;
    for (rank, Row { name, elo, games, wins, against }) in (1..).zip(rows) {
        let (estimate, interval) = match elo {
            None => ("-".into(), "-".into()),
            Some(_) if name == summary.engines[0].name => ("0".into(), "anchor".into()),
            Some(Elo { estimate, low, high }) => {
                (format!("{estimate:+.0}"), format!("{low:+.0} to {high:+.0}"))
            }
        };
        write!(f, "{rank:2}  {name:width$}{estimate:>7}{interval:>16}{games:8}{wins:8}")?;
        for score in against {
            let score = score.map_or(".".into(), |[wins, losses]| format!("{wins}-{losses}"));
            write!(f, "{score:>cell$}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}

fn crosstable_csv(summary: &Summary) -> csv::Result<Vec<u8>> {
    let rows = summary.crosstable();
    let mut csv = csv::Writer::from_writer(Vec::new());
    let columns = ["rank", "engine", "elo", "elo_low", "elo_high", "games", "wins"];
    let opponents = rows.iter().map(|row| format!("wins against {}", row.name));
    csv.write_record(columns.map(String::from).into_iter().chain(opponents))?;
    for (rank, row) in (1..).zip(&rows) {
        // A spreadsheet would run such a name as a formula.
        let guard = if row.name.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        let elo = row.elo.map_or(<[String; 3]>::default(), |elo| {
            [elo.estimate, elo.low, elo.high].map(|elo| format!("{elo:.1}"))
        });
        let wins: Vec<_> = row.against.iter().map(|score| score.map(|[wins, _]| wins)).collect();
        csv.serialize((rank, format!("{guard}{}", row.name), elo, row.games, row.wins, wins))?;
    }
    Ok(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

#[expect(clippy::missing_panics_doc, reason = "plain data is written to memory")]
impl Summary {
    /// The cross-table as CSV.
    pub fn to_csv(&self) -> String {
        let bytes = crosstable_csv(self).expect("every row has the header's length");
        String::from_utf8(bytes).expect("every field is text")
    }

    /// The whole summary as JSON, with the cross-table in it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Report<'a> {
            #[serde(flatten)]
            summary: &'a Summary,
            crosstable: Vec<Row>,
        }
        let report = Report { summary: self, crosstable: self.crosstable() };
        serde_json::to_string_pretty(&report).expect("a summary is plain data") + "\n"
    }
}
