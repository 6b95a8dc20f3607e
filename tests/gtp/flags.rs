//! The command line, and what goes to each stream.

use std::fs;

use crate::process::run;

#[test]
fn flags_set_up_the_engine_in_silence() {
    let folder = tempfile::tempdir().unwrap();
    let args = ["--boardsize=2x1", "--swap", "--name", "MoHex", "--seed", "-1", "--seed", "3"];
    let output = run(folder.path(), &args, "name\nplay b a1\nall_legal_moves");
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "= MoHex\n\n= \n\n=  resign swap-pieces b1\n\n"
    );
    assert!(output.status.success() && output.stderr.is_empty());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_seed_repeats_a_game() {
    let script = format!("param_mohex max_games 200\n{}", "genmove b\ngenmove w\n".repeat(4));
    let game = |seed| run(".".as_ref(), &["--seed", seed], &script).stdout;
    let first = game("5");
    assert_eq!(first, game("5"));
    // The network is sure enough of its opening that two seeds may share one.
    assert!(["6", "7", "8", "9"].into_iter().any(|seed| game(seed) != first));
}

#[test]
fn a_level_is_set_by_its_flag_and_checked() {
    let output = run(".".as_ref(), &["--level", "3"], "param_mohex");
    assert!(String::from_utf8_lossy(&output.stdout).contains("] level 3\n"));
    for args in [&["--level=0"][..], &["--level=11"], &["--level=3", "--player=alphabeta"]] {
        assert_eq!(run(".".as_ref(), args, "").status.code(), Some(2), "{args:?}");
    }
}

#[test]
fn a_failing_config_names_its_line_and_exits_with_1() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.htp"), "name\nparam_mohex max_gmes 5").unwrap();
    let output = run(folder.path(), &["--config", "a.htp"], "name\n");
    assert_eq!((output.status.code(), output.stdout), (Some(1), vec![]));
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("a.htp, line 2: unknown parameter 'max_gmes'")
    );
}

#[test]
fn an_ignored_setting_is_warned_of_once_in_the_chosen_log() {
    let folder = tempfile::tempdir().unwrap();
    let warnings = |bytes: &[u8]| String::from_utf8_lossy(bytes).matches("lazy_delete").count();
    let on_stderr = |args: &[&str]| {
        warnings(&run(folder.path(), args, &"param_mohex lazy_delete 1\n".repeat(2)).stderr)
    };
    assert_eq!(on_stderr(&["--quiet"]), 0);
    assert_eq!(on_stderr(&["--logfile-name", "log", "--use-logfile=0"]), 1);
    assert!(!folder.path().join("log").exists());
    assert_eq!(on_stderr(&["--logfile-name", "log", "--logfile-level", "config"]), 0);
    assert_eq!(warnings(&fs::read(folder.path().join("log")).unwrap()), 1);
}

#[test]
fn each_of_mohexs_log_levels_is_known() {
    let folder = tempfile::tempdir().unwrap();
    for (place, level) in
        ["all", "finer", "fine", "config", "info", "warning", "severe", "off"].iter().enumerate()
    {
        let args = ["--logfile-name", level, "--logfile-level", level];
        assert!(run(folder.path(), &args, "name").status.success(), "{level}");
        let log = fs::read_to_string(folder.path().join(level)).unwrap();
        assert_eq!(log.contains("name = Toluene"), place < 3, "{level}: {log}");
    }
}
