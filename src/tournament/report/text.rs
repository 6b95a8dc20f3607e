//! An event's progress and summary in words.

use std::fmt;

use super::table::{crosstable_text, name_width, title};
use crate::tournament::{Elo, Ending, EngineSummary, GameResult, Hypothesis, SprtState, Summary};

const LISTED_FORFEITS: usize = 10;

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [winner, loser] = [self.winner, !self.winner].map(|color| &self.side(color).name);
        let cause = self.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        write!(
            f,
            "Game {} ({}): {winner} as {} beats {loser} in {} moves by {}{cause}",
            self.game,
            self.conditions(),
            self.winner,
            self.moves().len(),
            self.ending,
        )
    }
}

impl Summary {
    /// The score so far, in one line.
    pub fn score_line(&self) -> String {
        let [first, second] = &self.engines[..] else {
            let score = |one: &EngineSummary| format!("{} {}/{}", one.name, one.wins, one.games);
            return self.engines.iter().map(score).collect::<Vec<_>>().join(", ");
        };
        let elo = self.elo.map(|elo| format!(", Elo {}", elo_text(elo))).unwrap_or_default();
        let llr = self.sprt.map(|sprt| format!(", LLR {:.2}", sprt.llr)).unwrap_or_default();
        format!("{} {}-{} {}{llr}{elo}", first.name, first.wins, second.wins, second.name)
    }
}

fn elo_text(Elo { estimate, low, high }: Elo) -> String {
    if high == f64::INFINITY {
        format!("{low:+.0} or more (95%)")
    } else if low == f64::NEG_INFINITY {
        format!("{high:+.0} or less (95%)")
    } else {
        format!("{estimate:+.0} (95%: {low:+.0} to {high:+.0})")
    }
}

fn sprt_text(sprt: &SprtState) -> String {
    let (elo0, elo1) = (sprt.test.elo0, sprt.test.elo1);
    let verdict = match sprt.accepted {
        Some(Hypothesis::H0) => format!("H0 accepted ({elo0:+} Elo rather than {elo1:+})"),
        Some(Hypothesis::H1) => format!("H1 accepted ({elo1:+} Elo rather than {elo0:+})"),
        None => format!("undecided between {elo0:+} and {elo1:+} Elo"),
    };
    let SprtState { llr, lower_bound, upper_bound, .. } = sprt;
    let pairs = sprt.pairs.count();
    format!(
        "{verdict} after {pairs} pairs; LLR {llr:.2}, bounds {lower_bound:.2} and {upper_bound:.2}"
    )
}

/// The report that `toluene match` prints.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_scores(f, self)?;
        write_repeats(f, self)?;
        write_engines(f, self)?;
        write_conduct(f, self)?;
        write_forfeits(f, self)
    }
}

fn write_scores(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    let [first, second] = &summary.engines[..] else {
        return f.write_str(&crosstable_text(summary));
    };
    let pairs = summary.pairs;
    writeln!(f, "{}", title(summary))?;
    if let Some(score) = summary.score {
        writeln!(f, "Score    {}-{} ({:.1}%)", first.wins, second.wins, 100.0 * score)?;
    }
    if let Some(elo) = summary.elo {
        writeln!(f, "Pairs    {} won, {} split, {} lost", pairs.won, pairs.split, pairs.lost)?;
        writeln!(f, "Elo      {}", elo_text(elo))?;
    }
    if let Some(sprt) = &summary.sprt {
        writeln!(f, "SPRT     {}", sprt_text(sprt))?;
    }
    Ok(())
}

fn write_repeats(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    if summary.repeated_games > 0 {
        let repeats = summary.repeated_games;
        writeln!(
            f,
            "Repeats  {repeats} of the games copied an earlier one, so the interval may be too narrow"
        )?;
    }
    Ok(())
}

fn write_engines(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    let width = name_width(summary);
    writeln!(
        f,
        "\n{:width$}    Wins  as Black  as White  Forfeits    s/move   longest    s/game",
        "Engine"
    )?;
    for engine in &summary.engines {
        writeln!(
            f,
            "{:width$}{:8}{:10}{:10}{:10}{:10.4}{:10.4}{:10.3}",
            engine.name,
            engine.wins,
            engine.wins_as_black,
            engine.wins_as_white,
            engine.forfeits,
            engine.seconds_per_move,
            engine.longest_move_seconds,
            engine.seconds_per_game,
        )?;
    }
    Ok(())
}

/// What a long run is searched for. A folder of version 1 records none of it.
fn write_conduct(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    let has_memory = summary.engines.iter().any(|engine| engine.memory.peaks().count() > 0);
    if !has_memory && !summary.swap && summary.clocks.is_empty() {
        return Ok(());
    }
    let width = name_width(summary);
    let heading = "Swaps   Flagged   Illegal   Crashes  Restarts   s spare  Peak MB by quarter";
    writeln!(f, "\n{:width$}   {heading}", "Engine")?;
    for engine in &summary.engines {
        write!(f, "{:width$}{:8}", engine.name, engine.swaps)?;
        for ending in [Ending::Time, Ending::IllegalMove, Ending::Crash] {
            write!(f, "{:10}", engine.forfeits_by_ending.get(&ending).unwrap_or(&0))?;
        }
        let spare = engine.least_spare_seconds.map_or("-".into(), |spare| format!("{spare:.3}"));
        write!(f, "{:10}{spare:>10}", engine.restarts)?;
        engine.memory.peaks().try_for_each(|bytes| write!(f, "  {:.1}", bytes as f64 / 1e6))?;
        writeln!(f)?;
    }
    Ok(())
}

fn write_forfeits(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    writeln!(f)?;
    for forfeit in summary.forfeits.iter().take(LISTED_FORFEITS) {
        let (engine, game, ending) = (&forfeit.engine, forfeit.game, forfeit.ending);
        writeln!(f, "{engine} forfeited game {game} by {ending}: {}", forfeit.cause)?;
    }
    match summary.forfeits.len().saturating_sub(LISTED_FORFEITS) {
        0 => Ok(()),
        more => writeln!(f, "... and {more} more, which --json lists"),
    }
}
