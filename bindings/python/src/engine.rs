//! The engine behind `toluene.Engine`.

use parking_lot::Mutex;
use pyo3::prelude::*;
use toluene::board::{Cell, CellSet};
use toluene::engine::{self, Report, Request, Settings};
use toluene::solver::SolveRequest;
use toluene::study::{self, ExplainRequest, ReviewRequest};

use crate::game::Game;
use crate::long_call::{LongCall, Stop};
use crate::network::Network;
use crate::results::{Analysis, Explanation, MoveMap, Review, Solution, name, names};
use crate::{duration, value_error};

/// It does one thing at a time. A second call is refused, because one from a callback would wait
/// for ever.
#[pyclass(frozen, module = "toluene._native")]
pub struct Engine(Mutex<engine::Engine>);

impl Engine {
    fn with<T>(&self, work: impl FnOnce(&mut engine::Engine) -> PyResult<T>) -> PyResult<T> {
        let busy = "the engine is busy; give each thread an engine of its own";
        let engine = self.0.try_lock();
        work(&mut *engine.ok_or_else(|| pyo3::exceptions::PyRuntimeError::new_err(busy))?)
    }

    fn long<T: Send>(
        &self,
        py: Python<'_>,
        stop: Option<&Stop>,
        work: impl FnOnce(&mut engine::Engine, &LongCall) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        LongCall::run(py, stop, |call| self.with(|engine| work(engine, call)))
    }
}

/// With a limit in simulations alone, `max_time` does not apply.
fn request(call: &LongCall, time: Option<f64>, simulations: Option<u64>) -> PyResult<Request<'_>> {
    let mut request = Request::new().stop_on(&call.stop);
    if let Some(simulations) = simulations {
        request = request.simulations(simulations).time(std::time::Duration::MAX);
    }
    Ok(match time {
        Some(seconds) => request.time(duration(seconds)?),
        None => request,
    })
}

fn solve_request(
    call: &LongCall,
    time: Option<f64>,
    nodes: Option<u64>,
) -> PyResult<SolveRequest<'_>> {
    let request = SolveRequest::new().stop_on(&call.stop).nodes(nodes.unwrap_or(u64::MAX));
    Ok(request.time(time.map_or(Ok(std::time::Duration::MAX), duration)?))
}

fn group_of(key: &str) -> PyResult<&'static str> {
    Settings::group_of(key).ok_or_else(|| value_error(format!("there is no setting '{key}'")))
}

#[pymethods]
impl Engine {
    #[new]
    fn new(network: Option<&Network>, seed: u64) -> Self {
        let mut engine = engine::Engine::new(Settings::default(), seed);
        if let Some(network) = network {
            engine.set_network(network.0.clone());
        }
        Self(Mutex::new(engine))
    }

    fn get(&self, key: &str) -> PyResult<String> {
        self.with(|engine| engine.settings().get(group_of(key)?, key).map_err(value_error))
    }

    fn set(&self, key: &str, value: &str) -> PyResult<()> {
        self.with(|engine| {
            engine.settings_mut().set(group_of(key)?, key, value).map_err(value_error)
        })
    }

    fn analyze(
        &self,
        game: &Bound<'_, Game>,
        time: Option<f64>,
        simulations: Option<u64>,
        moves: Option<Vec<String>>,
        on_progress: Option<Py<PyAny>>,
        stop: Option<&Stop>,
    ) -> PyResult<Analysis> {
        let (board, mover) = game.borrow().position();
        let empty_cell = |word: &String| {
            let cell = word.parse::<Cell>().map_err(value_error)?;
            let is_empty = board.empty_cells().contains(cell);
            is_empty.then_some(cell).ok_or_else(|| value_error(format!("{cell} is no empty cell")))
        };
        if moves.as_ref().is_some_and(Vec::is_empty) {
            return Err(value_error("moves is empty; give None to search all"));
        }
        let moves = moves.iter().flatten().map(empty_cell).collect::<PyResult<CellSet>>()?;
        self.long(game.py(), stop, |engine, call| {
            let mut request = request(call, time, simulations)?.moves(moves);
            let mut observer = on_progress.as_ref().map(|callback| {
                |report: &Report| {
                    call.call_back(|py| callback.call1(py, (Analysis::new(&board, report),)));
                }
            });
            if let Some(observer) = &mut observer {
                request = request.on_progress(observer);
            }
            Ok(Analysis::new(&board, &engine.analyze(&board, mover, request)))
        })
    }

    fn choose_move(
        &self,
        game: &Bound<'_, Game>,
        time: Option<f64>,
        simulations: Option<u64>,
        stop: Option<&Stop>,
    ) -> PyResult<String> {
        let played = game.borrow().0.game.clone();
        self.long(game.py(), stop, |engine, call| {
            let request = request(call, time, simulations)?;
            Ok(engine.choose_move(&played, played.to_move(), request).action.to_string())
        })
    }

    fn solve(
        &self,
        game: &Bound<'_, Game>,
        time: Option<f64>,
        nodes: Option<u64>,
        stop: Option<&Stop>,
    ) -> PyResult<Solution> {
        let (board, mover) = game.borrow().position();
        self.long(game.py(), stop, |engine, call| {
            let found = engine.solver_mut().solve(&board, mover, solve_request(call, time, nodes)?);
            Ok(Solution {
                winner: name(found.winner),
                winning_move: name(found.winning_move),
                main_line: names(found.main_line),
                nodes: found.nodes,
                seconds: found.elapsed.as_secs_f64(),
            })
        })
    }

    fn winning_moves(
        &self,
        game: &Bound<'_, Game>,
        time: Option<f64>,
        nodes: Option<u64>,
        stop: Option<&Stop>,
    ) -> PyResult<MoveMap> {
        let (board, mover) = game.borrow().position();
        self.long(game.py(), stop, |engine, call| {
            let request = solve_request(call, time, nodes)?;
            let found = engine.solver_mut().winning_moves(&board, mover, request);
            let [winning, losing, open] = [found.winning, found.losing, found.open].map(names);
            Ok(MoveMap { winning, losing, open })
        })
    }

    fn review(
        &self,
        game: &Bound<'_, Game>,
        time: f64,
        threshold: f32,
        swap_rule: bool,
    ) -> PyResult<Review> {
        if !(0.0..=1.0).contains(&threshold) {
            return Err(value_error(format!("threshold must be from 0 to 1, not {threshold}")));
        }
        let record = game.borrow().0.clone();
        self.long(game.py(), None, |engine, call| {
            let request = ReviewRequest::new().time(duration(time)?).stop_on(&call.stop);
            let request = request.threshold(threshold).swap_rule(swap_rule);
            Ok(Review::new(&study::Review::new(record, engine, request).map_err(value_error)?))
        })
    }

    fn explain(&self, game: &Bound<'_, Game>, time: f64) -> PyResult<Explanation> {
        let (board, mover) = game.borrow().position();
        self.long(game.py(), None, |engine, call| {
            let request = ExplainRequest::new().time(duration(time)?).stop_on(&call.stop);
            let why = study::Explanation::new(engine.solver_mut(), &board, mover, &request);
            let why = why.map_err(value_error)?;
            let (winner, text) = (why.winner().to_string(), why.text(false).to_string());
            Ok(Explanation { winner, key: name(why.key()), text, svg: why.svg() })
        })
    }
}
