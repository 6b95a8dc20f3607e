//! Works out the reply to one request.

use std::time::Duration;

use serde_json::{Value, json};
use web_time::Instant;

use super::query::{Action, Turns};
use super::{Defaults, Query, Reply, records};
use crate::board::{Color, Game};
use crate::control::{Control, StopFlag};
use crate::engine::{Engine, FULL_STRENGTH, Request};
use crate::knowledge::Verdict;
use crate::knowledge::inferior::FillKind;
use crate::solver::{Progress, SolveRequest};
use crate::study::{
    BestMoves, ExplainRequest, Explanation, PositionStudy, Review, ReviewRequest, rounded, strings,
};

const MAX_TURNS: usize = 1001;

/// One request in the hands of one engine.
pub struct Answer<'a> {
    pub query: &'a Query,
    pub engine: &'a mut Engine,
    pub defaults: &'a Defaults,
    pub stop: &'a StopFlag,
    /// Takes each report of progress.
    pub report: &'a mut dyn FnMut(Value),
}

impl Answer<'_> {
    pub fn reply(&mut self) -> Reply {
        let query = self.query;
        match query.action {
            Action::Read => return records::read(query),
            Action::Write => return records::write(query),
            Action::Cancel => return Err("there is no other request to cancel".into()),
            _ => self.configure(),
        }
        let record = query.reading()?.record;
        let (game, time) = (&record.game, query.time(self.defaults)?);
        let mover = query.to_move.as_ref().map_or(Ok(game.to_move()), |word| word.parse())?;
        let turned = (mover != game.to_move()).then(|| Game::from_setup(*game.board(), mover));
        let game = turned.as_ref().unwrap_or(game);
        match (query.action, &query.turns) {
            (Action::Analyze, Some(turns)) => self.analyze_turns(game, turns),
            (Action::Analyze, None) => self.analyze(game, mover, query.progress()?),
            (Action::Move, _) => self.choose_move(game, mover, time),
            (Action::Solve, _) => self.solve(game, mover, time),
            (Action::Knowledge, _) => self.knowledge(game, mover, time),
            (Action::Explain, _) => {
                let request = ExplainRequest::new().time(time).depth(0).stop_on(self.stop);
                Ok(Explanation::new(self.engine.solver_mut(), game.board(), mover, &request)?
                    .json())
            }
            _ => {
                let request = ReviewRequest::new().time(time).swap_rule(self.swap_rule());
                let is_wanted = query.progress()?.is_some();
                let mut count = |done, positions| {
                    if is_wanted {
                        (self.report)(json!({ "done": done, "positions": positions }));
                    }
                };
                let request = request.stop_on(self.stop).on_progress(&mut count);
                Ok(Review::new(record, self.engine, request)?.json())
            }
        }
    }

    fn swap_rule(&self) -> bool {
        self.query.swap.unwrap_or(self.defaults.swap)
    }

    /// Sets the threads and the rules, so that none inherits from the one before.
    fn configure(&mut self) {
        let (query, allow_swap) = (self.query, self.swap_rule());
        let is_counted = query.simulations.or(query.nodes).is_some();
        let threads =
            if is_counted { self.defaults.threads_when_counted } else { self.defaults.threads };
        let settings = self.engine.settings_mut();
        (settings.search.cpu.num_threads, settings.solve.threads) = (threads, threads);
        settings.game.allow_swap = allow_swap;
    }

    fn analyze(&mut self, game: &Game, mover: Color, progress: Option<Duration>) -> Reply {
        let query = self.query;
        let count = query.moves.map_or(self.defaults.moves, Into::into);
        let study = PositionStudy {
            mover,
            flags: Control::default().or_flag(self.stop),
            simulations: query.simulations.map(Into::into),
            moves: query.restriction(game.board())?,
            swap_rule: self.swap_rule(),
            finds_every_win: query.all_wins == Some(true),
            progress_interval: progress.unwrap_or(Duration::MAX),
            ..PositionStudy::new(game, query.time(self.defaults)?, count)
        };
        if study.finds_every_win && !study.moves.is_empty() {
            return Err("`all_wins` excludes `allow` and `avoid`".into());
        }
        let json = |best: &BestMoves| {
            let mut object = best.json();
            if query.priors == Some(true) {
                object["priors"] = best.priors();
            }
            object
        };
        let mut report = |best: &BestMoves| {
            if progress.is_some() {
                (self.report)(json(best));
            }
        };
        Ok(json(&study.run(self.engine, &mut report)))
    }

    fn analyze_turns(&mut self, game: &Game, turns: &Turns) -> Reply {
        let last = game.moves().len();
        let count = if let Turns::Listed(turns) = turns { turns.len() } else { last + 1 };
        if self.query.to_move.is_some() {
            return Err("`turns` takes each player from the game, so it excludes `to_move`".into());
        } else if count > MAX_TURNS {
            return Err(format!("a request may have {MAX_TURNS} turns, not {count}").into());
        }
        let turns =
            if let Turns::Listed(turns) = turns { turns.clone() } else { (0..=last).collect() };
        if let Some(turn) = turns.iter().find(|&&turn| turn > last) {
            return Err(format!("there is no turn {turn}: the game has {last} moves").into());
        }
        let (mut replies, is_watched) = (Vec::new(), self.query.progress()?.is_some());
        for turn in turns {
            if self.stop.is_raised() {
                break;
            }
            let (mut earlier, next) = (game.clone(), game.moves().get(turn));
            (turn..last).for_each(|_| _ = earlier.undo());
            let mover = next.map_or(earlier.to_move(), |&(color, _)| color);
            let mut reply = self.analyze(&earlier, mover, None)?;
            reply["turn"] = turn.into();
            if is_watched {
                (self.report)(reply.clone());
            }
            replies.push(reply);
        }
        Ok(json!({ "turns": replies }))
    }

    fn choose_move(&mut self, game: &Game, mover: Color, time: Duration) -> Reply {
        let mut request = Request::new().stop_on(self.stop).time(time);
        if let Some(simulations) = self.query.simulations {
            request = request.simulations(simulations.get());
        }
        let request = request.moves(self.query.restriction(game.board())?);
        let request = match self.query.level {
            Some(level) if (1..=FULL_STRENGTH).contains(&level) => request.level(level),
            Some(_) => return Err(format!("level: give a number from 1 to {FULL_STRENGTH}").into()),
            None => request,
        };
        let decision = self.engine.choose_move(game, mover, request);
        let value = decision.report.value;
        let value = if decision.action.is_swap() { value.for_opponent() } else { value };
        let can_be_swapped = self.swap_rule() && game.can_be_swapped(mover);
        let value = if can_be_swapped { value.under_swap() } else { value };
        Ok(json!({
            "move": decision.action.to_string(),
            "to_move": mover.to_string(),
            "win_rate": rounded(value.win_rate()),
            "proved": value.is_proved(),
        }))
    }

    fn solve(&mut self, game: &Game, mover: Color, time: Duration) -> Reply {
        let (board, started, interval) = (game.board(), Instant::now(), self.query.progress()?);
        let control = Control::default().or_flag(self.stop).or_after(time);
        let limit = self.query.nodes.map_or(u64::MAX, Into::into);
        let interval = interval.unwrap_or(Duration::MAX);
        let mut report = |progress: &Progress| {
            (self.report)(json!({ "nodes": progress.nodes, "line": strings(&progress.line) }));
        };
        let solver = self.engine.solver_mut();
        let request = SolveRequest::new().within(&control).nodes(limit).progress_interval(interval);
        let solution = solver.solve(board, mover, request.on_progress(&mut report));
        let mut object = json!({
            "size": board.size().to_string(),
            "to_move": mover.to_string(),
            "winner": solution.winner.map(|winner| winner.to_string()),
            "winning_move": solution.winning_move.map(|cell| cell.to_string()),
            "main_line": strings(&solution.main_line),
            "nodes": solution.nodes,
        });
        if self.query.all_wins == Some(true) {
            let request = SolveRequest::new().within(&control).progress_interval(interval);
            let request =
                request.nodes(limit.saturating_sub(solution.nodes)).on_progress(&mut report);
            let moves = solver.winning_moves(board, mover, request);
            object["nodes"] = (solution.nodes + moves.nodes).into();
            object["winning_moves"] = strings(moves.winning).into();
            object["losing_moves"] = strings(moves.losing).into();
            object["open_moves"] = strings(moves.open).into();
        }
        object["seconds"] = rounded(started.elapsed().as_secs_f32());
        Ok(object)
    }

    fn knowledge(&mut self, game: &Game, mover: Color, time: Duration) -> Reply {
        let (board, control) = (game.board(), Control::default().or_flag(self.stop).or_after(time));
        let analysis =
            self.engine.analyzer().analyze_board(board, mover, FillKind::Lasting, &control);
        let analysis = analysis.ok_or("the position was not analysed in time")?;
        let must_play = match analysis.verdict {
            Verdict::Open(choices) if !choices.threat_carrier.is_empty() => Some(choices.must_play),
            _ => None,
        };
        let [black, white] = analysis.fill.captured.map(strings);
        Ok(json!({
            "dead": strings(analysis.fill.dead),
            "captured": { "black": black, "white": white },
            "must_play": must_play.map(strings),
        }))
    }
}
