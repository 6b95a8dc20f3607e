//! `savesgf`, `loadsgf` and `exec`.

use std::fs;

use crate::process::Process;

#[test]
fn a_saved_game_loads_whole_or_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    engine.all(
        "boardsize 3 2; play-game c1 swap-pieces b1 resign; savesgf \"my game.sgf\"; boardsize 9",
    );
    for (moves, stones) in [("0", ".../..."), ("1", "..B/..."), ("2", "../../W."), ("", ".B/../W.")]
    {
        engine.ok(&format!("loadsgf \"my game.sgf\" {moves}"));
        assert_eq!(engine.stones(), stones);
    }
    assert!(
        fs::read_to_string(folder.path().join("my game.sgf")).unwrap().contains("RE[B+Resign]")
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_loaded_game_keeps_its_names_and_setup_stones() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.sgf");
    fs::write(&path, "(;SZ[2]PB[Ada]AB[a1];W[b1];B[b2])").unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    engine.all("loadsgf a.sgf 1; play b a2; savesgf a.sgf; loadsgf a.sgf");
    assert_eq!(engine.stones(), "BW/B.");
    assert!(fs::read_to_string(path).unwrap().contains("PB[Ada]RE[B+]"));
}

#[test]
fn a_script_saved_on_windows_runs_another() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), b"\xef\xbb\xbfboardsize 2\r\n\r\n# caf\xe9\r\nexec b")
        .unwrap();
    fs::write(folder.path().join("b"), "# old line end\rplay W B2").unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    assert_eq!(engine.ok("exec a"), "");
    assert_eq!(engine.stones(), "../.W");
}

#[test]
fn large_records_load_and_a_resignation_is_not_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    for (side, corner) in [(14, "n14"), (19, "s19")] {
        let record = format!("(;GM[11]SZ[{side}];B[{corner}];W[resign])");
        fs::write(folder.path().join("large.sgf"), record).unwrap();
        engine.all("loadsgf large.sgf; param_mohex max_games 20; reg_genmove w");
        assert!(engine.stones().ends_with('B'));
        engine.ok("undo");
        assert!(!engine.stones().contains('B'));
    }
}

#[test]
fn saving_spares_the_open_database_and_read_only_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    engine.all("dfpn-open-db a.db; savesgf kept.sgf");
    assert!(engine.fails("savesgf ./a.db").contains("open database"));
    let kept = folder.path().join("kept.sgf");
    let mut permissions = fs::metadata(&kept).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&kept, permissions).unwrap();
    assert!(engine.fails("savesgf kept.sgf").contains("not a writable"));
}

#[test]
fn a_loaded_file_is_replaced_only_by_its_own_game() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("g.sgf");
    fs::write(&file, "(;GM[11]SZ[5];B[c3]C[keep me])").unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    engine.all("loadsgf g.sgf; play w a1; savesgf ./g.sgf; clear_board");
    assert!(engine.fails("savesgf g.sgf").contains("it is the input"));
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains("keep me") && text.contains("W[a1]"), "{text}");
}
