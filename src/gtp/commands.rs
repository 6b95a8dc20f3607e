//! The one table of commands. It gives dispatch, `list_commands`, `help`, HexGui's analyze list and
//! the manual. A new topic is a file in `handlers` and its lines here.

use std::sync::LazyLock;

use super::Session;
use super::call::{Call, DONE, Reply};
use super::handlers::knowledge::{self, Kind};
use super::handlers::{
    admin, book, files, game, kata, kata_analysis, network, rules, search, settings, solver, time,
};

type Handler = fn(&mut Session, &Call<'_>) -> Reply;

#[rustfmt::skip]
fn table() -> Vec<Command> {
    let mut table = vec![
        command("name", |session, _| Ok(session.name.clone()), "The engine's name."),
        command("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into()), "The engine's version."),
        command("protocol_version", |_, _| Ok("2".into()), "The version of GTP."),
        command("list_commands", admin::list_commands, "The name of every command."),
        command("known_command NAME", admin::known_command, "Whether there is such a command."),
        command("help [COMMAND]", admin::help, "What a command does, or what they all do."),
        command("hexgui-analyze_commands", admin::analyze_commands, "The entries of HexGui's Analyze window."),
        command("gogui-interrupt", |_, _| DONE, "Does nothing; it tells clients that `# interrupt` is understood."),
        command("quit", admin::quit, "Ends the process."),

        command("boardsize WIDTH [HEIGHT]", game::boardsize, "Starts a game on a board of 1 to 19 cells a side."),
        command("clear_board", game::clear_board, "Starts a game on the same board."),
        command("komi POINTS", admin::komi, "Accepts any number, to no effect: GTP requires it, but Hex has no points."),
        command("play COLOR MOVE", game::play, "Plays a cell, `swap-pieces`, `swap`, `swap-sides`, `pass` or `resign`, in turn or not."),
        command("play-game [MOVE...]", game::play_game, "Starts a game with these moves, in turn from Black."),
        command("undo", game::undo, "Takes back the last move."),
        command("showboard", game::showboard, "Draws the board.").in_hexgui("string/Show Board", ""),
        command("final_score", game::final_score, "`B+` or `W+` once a chain is complete, and `cannot score` before."),
        command("all_legal_moves [COLOR]", game::all_legal_moves, "`resign`, the swap if the engine could make it, and the empty cells."),

        command("genmove COLOR", search::genmove, "Chooses a move, plays it and charges the clock.").searches(),
        command("reg_genmove COLOR", search::reg_genmove, "Chooses a move, starting again from the seed, and does not play it.").searches(),
        command("gogui-gfx-analyze [COLOR]", search::analyze, "Streams graphics until an interrupt, the next command or a proof.").searches().in_hexgui("string/Analyze until Stopped", "%m"),
        command("mohex-find-top-moves COLOR [COUNT]", search::top_moves, "Searches, and lists the best moves (10 by default) as `cell rank@win-rate`.").searches().in_hexgui("pspairs/Find Top Moves", "%m"),
        command("mohex-values", search::values, "The last search's moves as `cell win-rate@visits`; `W` and `L` are proofs.").in_hexgui("pspairs/Last Search: Values", ""),
        command("mohex-prior-values", search::priors, "The last search's moves as `cell prior`.").in_hexgui("pspairs/Last Search: Priors", ""),
        command("mohex-get-pv [COLOR]", search::best_line, "The last search's best line, from the first move of COLOR.").in_hexgui("var/Last Search: Best Line", "%m"),

        command("book-open FILE", book::open, "Plays from this book, in place of the embedded ones.").in_hexgui("none/Book: Open", "%f"),
        command("book-close", book::close, "Plays without a book. `param_book use_book 1` brings back the embedded ones.").in_hexgui("none/Book: Close", ""),
        command("book-scores [COLOR]", book::scores, "The book's moves, best first, as `cell win-rate@simulations`; `W` and `L` are proofs.").in_hexgui("pspairs/Book: Scores", "%m"),

        command("dfpn-solve-state [COLOR]", solver::solve_state, "The winner with COLOR to move, or `empty` after an interrupt or `timelimit`.").searches().in_hexgui("string/Solver: Solve", "%m"),
        command("dfpn-solver-find-winning [COLOR]", solver::find_winning, "Every winning move. If it is stopped first, it fails and names the moves still open.").searches().in_hexgui("plist/Solver: Find Winning Moves", "%m"),
        command("dfpn-get-pv [COLOR]", solver::main_line, "The main line of a solved position.").in_hexgui("var/Solver: Main Line", "%m"),
        command("dfpn-get-bounds [COLOR]", solver::bounds, "The moves that the solver has met, as `cell W`, `cell L` or `cell proof:disproof`.").in_hexgui("pspairs/Solver: Bounds", "%m"),
        command("dfpn-get-work [COLOR]", solver::work, "The same moves as `cell nodes`.").in_hexgui("pspairs/Solver: Work", "%m"),
        command("dfpn-clear-tt", solver::clear_table, "Empties the solver's table, but not its database.").in_hexgui("none/Solver: Clear Table", ""),
        command("dfpn-open-db FILE", solver::open_database, "Opens or creates a database of solved positions, in place of any that is open.").in_hexgui("none/Solver: Open Database", "%f"),
        command("dfpn-close-db", solver::close_database, "Saves and closes the database.").in_hexgui("none/Solver: Close Database", ""),
        command("dfs-solve-state [COLOR]", solver::solve_state, "The same as `dfpn-solve-state`.").searches(),
        command("dfs-solver-find-winning [COLOR]", solver::find_winning, "The same as `dfpn-solver-find-winning`.").searches(),
        command("dfs-clear-tt", solver::clear_table, "The same as `dfpn-clear-tt`."),

        command("vc-build COLOR", knowledge::build, "The filled and inferior cells with COLOR to move, and `cell x` for other moves that need not be tried.").searches().in_hexgui("inferior/Knowledge: All", "%m"),
        command("vc-get-mustplay COLOR", knowledge::must_play, "The filled cells, and `cell x` for each move that loses to a connection.").searches().in_hexgui("inferior/Knowledge: Must-Play", "%m"),
        command("compute-inferior COLOR", |session, call| knowledge::inferior_cells(session, call, ""), "The filled and inferior cells, found without connections.").in_hexgui("inferior/Knowledge: Inferior Cells", "%m"),
        command("compute-fillin COLOR", |session, call| knowledge::inferior_cells(session, call, "f"), "Only the dead, captured and permanently inferior cells.").in_hexgui("inferior/Knowledge: Fill-In", "%m"),
        command("compute-vulnerable COLOR", |session, call| knowledge::inferior_cells(session, call, "iv"), "Only the vulnerable moves, with their killers.").in_hexgui("inferior/Knowledge: Vulnerable", "%m"),
        command("compute-reversible COLOR", |session, call| knowledge::inferior_cells(session, call, "ir"), "Only the reversible moves, with their reversers.").in_hexgui("inferior/Knowledge: Reversible", "%m"),
        command("compute-dominated COLOR", |session, call| knowledge::inferior_cells(session, call, "id"), "Only the dominated moves, with better ones.").in_hexgui("inferior/Knowledge: Dominated", "%m"),
        command("vc-between-cells-full COLOR FROM TO", |session, call| knowledge::between(session, call, Kind::Full), "The connections between two cells or edges that hold with the opponent moving first.").searches().in_hexgui("vc/Connections: Fulls Between", "%c %P"),
        command("vc-between-cells-semi COLOR FROM TO", |session, call| knowledge::between(session, call, Kind::Semi), "The connections between two cells or edges that need the first move.").searches().in_hexgui("vc/Connections: Semis Between", "%c %P"),
        command("vc-connected-to-full COLOR FROM", |session, call| knowledge::connected_to(session, call, Kind::Full), "The edges and cells that have a full connection to a cell or edge.").searches().in_hexgui("plist/Connections: Fulls To", "%c %p"),
        command("vc-connected-to-semi COLOR FROM", |session, call| knowledge::connected_to(session, call, Kind::Semi), "The edges and cells that have a semi connection to a cell or edge.").searches().in_hexgui("plist/Connections: Semis To", "%c %p"),
        command("eval-net COLOR", network::value, "The network's win rate for COLOR to move, without search.").in_hexgui("string/Evaluation: Network Value", "%m"),
        command("eval-net-cells COLOR", network::policy, "The network's policy, as `cell share`.").in_hexgui("pspairs/Evaluation: Network Policy", "%m"),
        command("eval-twod COLOR", knowledge::two_distance, "Each cell's two-distances to both edges, added.").in_hexgui("pspairs/Evaluation: Two-Distance", "%c"),
        command("eval-resist [COLOR]", knowledge::resistance, "The logarithms of White's resistance over Black's, of White's and of Black's.").searches().in_hexgui("string/Evaluation: Resistance", ""),
        command("eval-resist-cells [COLOR]", knowledge::currents, "The current through each cell, by which moves are ordered.").searches().in_hexgui("pspairs/Evaluation: Currents", ""),

        command("time_settings MAIN PERIOD STONES", time::time_settings, "Sets both clocks, in seconds, and lets them govern."),
        command("kata-time_settings KIND [NUMBER...]", time::kata_time_settings, "The same for other kinds of clock, as in `fischer 300 5`."),
        command("kgs-time_settings KIND [NUMBER...]", time::kata_time_settings, "The same as `kata-time_settings`."),
        command("kata-list_time_settings", time::kinds, "The kinds of clock."),
        command("time_left [COLOR [SECONDS [STONES]]]", time::time_left, "Shows the clocks, or sets one."),

        command("kata-analyze [COLOR] [INTERVAL] [OPTION...]", kata_analysis::analyze, "Streams the moves every INTERVAL hundredths of a second, until the next command.").searches(),
        command("lz-analyze [COLOR] [INTERVAL] [OPTION...]", kata_analysis::analyze, "The same with win rates and priors in ten-thousandths.").searches(),
        command("kata-genmove_analyze [COLOR] [INTERVAL] [OPTION...]", kata_analysis::genmove, "`genmove` with such a stream, which ends in `play MOVE`.").searches(),
        command("lz-genmove_analyze [COLOR] [INTERVAL] [OPTION...]", kata_analysis::genmove, "The same in the form of `lz-analyze`.").searches(),
        command("stop", |_, _| DONE, "Does nothing but end `kata-analyze` or `lz-analyze`, as any command does."),
        command("genmove_debug COLOR", kata::genmove_debug, "`genmove`, with a summary of the search on standard error.").searches(),
        command("kata-raw-nn SYMMETRY", kata::raw_network, "The network's value and policy for the player to move. An odd SYMMETRY turns the board; `all` gives all eight."),
        command("kata-set-param NAME VALUE", kata::set_param, "Changes a parameter of KataGo's, or a setting by its key."),
        command("kata-get-param NAME", kata::get_param, "Its value."),
        command("kata-list-params", kata::list_params, "The parameters of KataGo's that are understood."),
        command("set_position [COLOR CELL...]", kata::set_position, "Starts a game from these stones, with Black to move."),
        command("rectangular_boardsize WIDTH HEIGHT", game::boardsize, "The same as `boardsize`."),
        command("clear_cache", kata::clear_cache, "Forgets the tree, the evaluations and the solver's table."),
        command("printsgf [FILE]", kata::printsgf, "The game as SGF; with a FILE, the same as `savesgf`."),

        command("gogui-rules_game_id", |_, _| Ok("Hex".into()), "`Hex`."),
        command("gogui-rules_board", game::showboard, "The same as `showboard`."),
        command("gogui-rules_board_size", rules::board_size, "The side of the board; for a rectangle, its width and height."),
        command("gogui-rules_legal_moves", rules::legal_moves, "The empty cells, or nothing once the game is over."),
        command("gogui-rules_side_to_move", rules::side_to_move, "`black` or `white`."),
        command("gogui-rules_final_result", rules::final_result, "`black` or `white` once a chain is complete, and `unknown` before."),
        command("gogui-rules_captured_count", |_, _| Ok("0 0".into()), "`0 0`, since no stone is ever taken."),

        command("loadsgf FILE [MOVES] [GAME]", files::loadsgf, "Loads the main line of a record (SGF, a HexWorld link or a list of moves), or only its first moves. GAME picks one of several, from 1."),
        command("savesgf FILE", files::savesgf, "Saves the game as SGF."),
        command("exec FILE", files::exec, "Runs a file of commands, all or none.").searches(),
    ];
    for (group, has_effect) in settings::groups() {
        let usage = format!("{group} [KEY VALUE]");
        table.push(if has_effect {
            let entry = format!("param/Settings: {}", group.trim_start_matches("param_"));
            command(&usage, settings::param, "Lists this group of settings, or changes one.").in_hexgui(&entry, "")
        } else {
            command(&usage, settings::param, "Accepts MoHex's keys, to no effect.")
        });
    }
    table
}

pub static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(table);

pub struct Command {
    /// The name and the arguments: optional from the first `[`, and repeated if `...` follows.
    pub usage: String,
    pub doc: &'static str,
    /// Whether it may run long enough for `# interrupt` to be meant for it.
    pub searches: bool,
    /// Its line in HexGui's analyze list.
    pub analyze_entry: Option<String>,
    handler: Handler,
}

fn command(usage: &str, handler: Handler, doc: &'static str) -> Command {
    Command { usage: usage.to_owned(), doc, searches: false, analyze_entry: None, handler }
}

impl Command {
    fn searches(self) -> Self {
        Self { searches: true, ..self }
    }

    /// Lists the command as `type/Label`, to be sent with `args`, where `%m` is the side to move.
    fn in_hexgui(self, type_and_label: &str, args: &str) -> Self {
        let entry = format!("{type_and_label}/{} {args}", self.name());
        Self { analyze_entry: Some(entry.trim_end().to_owned()), ..self }
    }

    pub fn name(&self) -> &str {
        self.usage.split_once(' ').map_or(&self.usage, |(name, _)| name)
    }

    /// Whether its first argument names a file.
    pub fn takes_file(&self) -> bool {
        self.usage.split(' ').nth(1).is_some_and(|first| first.trim_matches(['[', ']']) == "FILE")
    }

    pub fn run(&self, session: &mut Session, call: &Call<'_>) -> Reply {
        let args = self.usage.split(' ').skip(1);
        let required = args.clone().take_while(|arg| !arg.starts_with('[')).count();
        if call.args.len() < required {
            return Err(format!("too few arguments; usage: {}", self.usage).into());
        }
        match call.args.get(args.count()).filter(|_| !self.usage.contains("...")) {
            Some(extra) => Err(format!("unexpected '{extra}'; usage: {}", self.usage).into()),
            None => (self.handler)(session, call),
        }
    }
}

pub fn find(name: &str) -> Reply<&'static Command> {
    let command = COMMANDS.iter().find(|command| command.name() == name);
    Ok(command.ok_or_else(|| format!("unknown command: {name}"))?)
}
