//! `toluene analyze`: the best moves of one position, or of each one in a stream of JSON lines.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::flags::seconds;
use super::is_colored;
use super::outputs::{check_outputs, save};
use super::position::PositionArgs;
use super::study_args::StudyArgs;
use crate::board::{Board, Color, Game};
use crate::engine::{Engine, Request};
use crate::lines::read_line;
use crate::record::{Reading, Selection};
use crate::study::BestMoves;

const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  toluene analyze game.sgf --after 12
  toluene analyze --size 11 a3 f6 --moves 8 --svg heat.svg
  echo '{"id": 1, "position": "a3 f6", "size": 11, "time": 0.5}' | toluene analyze --jsonl"#)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The most time for one position
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    time: Duration,
    /// The most moves to list
    #[arg(long, value_name = "N", default_value = "5")]
    moves: NonZero<usize>,
    /// Write a heat map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Answer each line of JSON on standard input with one line
    #[arg(long, conflicts_with_all = ["PositionArgs", "svg"])]
    jsonl: bool,
    #[command(flatten)]
    engine: StudyArgs,
}

/// One line of input, without its `id`. What it leaves out is taken from the flags.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Query {
    /// The text of a record, and never the name of a file. Empty text is an empty board.
    position: String,
    size: Option<Value>,
    game: Option<NonZero<usize>>,
    after: Option<usize>,
    to_move: Option<String>,
    time: Option<f64>,
    simulations: Option<NonZero<u64>>,
    moves: Option<NonZero<usize>>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let mut engine = args.engine.engine()?;
    if args.jsonl {
        return serve(args, &mut engine);
    }
    let game = args.position.record()?.game;
    check_outputs(args.position.file(), &[args.svg.as_ref()])?;
    let request = Request::new().time(args.time);
    let best = weigh(&mut engine, game.board(), game.to_move(), request, args.moves);
    let svg = save(args.svg.as_deref(), || best.svg());
    if args.json {
        writeln!(io::stdout(), "{:#}", best.json())?;
    } else {
        write!(io::stdout(), "{}", best.text(is_colored()))?;
    }
    svg
}

fn weigh(
    engine: &mut Engine,
    board: &Board,
    mover: Color,
    request: Request<'_>,
    count: NonZero<usize>,
) -> BestMoves {
    let report = engine.analyze(board, mover, request);
    BestMoves::new(board, report, count.get())
}

fn serve(args: &Args, engine: &mut Engine) -> anyhow::Result<()> {
    let mut input = io::stdin().lock();
    for number in 1_u64.. {
        let Some(line) = read_line(&mut input, MAX_LINE_BYTES)? else { break };
        let (text, mut id) = (line.trim_start_matches('\u{feff}').trim(), Value::Null);
        let result = if line.trim_end_matches('\n').len() > MAX_LINE_BYTES {
            Err(anyhow!("the line is longer than {MAX_LINE_BYTES} bytes"))
        } else if text.is_empty() {
            continue;
        } else {
            read_query(text, &mut id).and_then(|query| query.answer(args, engine))
        };
        let mut reply = result.unwrap_or_else(
            |error| json!({ "version": 1, "line": number, "error": format!("{error:#}") }),
        );
        reply["id"] = id;
        writeln!(io::stdout(), "{reply}")?;
    }
    Ok(())
}

/// Sets `id` even if the rest of the line is wrong.
fn read_query(text: &str, id: &mut Value) -> anyhow::Result<Query> {
    let mut fields: serde_json::Map<String, Value> =
        serde_json::from_str(text).context("the line is not a JSON object")?;
    *id = fields.remove("id").unwrap_or_default();
    Ok(serde_path_to_error::deserialize(Value::from(fields))?)
}

impl Query {
    fn answer(self, args: &Args, engine: &mut Engine) -> anyhow::Result<Value> {
        let size = self.size.map(|size| size.to_string().trim_matches('"').parse()).transpose()?;
        let selection = Selection { game: self.game.map(NonZero::get), after: self.after, size };
        let (game, moves) = if self.position.trim().is_empty() {
            (Game::new(size.unwrap_or_default()), 0)
        } else {
            let reading =
                Reading::of_text(&self.position, selection).map(Reading::without_resignation);
            let Reading { record, moves, .. } = reading.context("cannot read the position")?;
            (record.game, moves)
        };
        let after = self.after.unwrap_or_default();
        ensure!(after <= moves, "after is {after}, but the game has {moves} moves");
        let mover = self.to_move.map_or(Ok(game.to_move()), |word| word.parse())?;
        let time = self.time.map_or(Ok(args.time), |time| seconds(&time.to_string()));
        let time = time.map_err(|advice| anyhow!("time: {advice}"))?;
        let mut request = Request::new().time(time);
        if let Some(simulations) = self.simulations {
            request = request.simulations(simulations.get());
        }
        Ok(weigh(engine, game.board(), mover, request, self.moves.unwrap_or(args.moves)).json())
    }
}
