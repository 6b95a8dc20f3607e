use super::super::store::{ABOUT, PROOFS, REDB_FORMAT, REDB_FORMAT_OFFSETS};
use super::*;

/// Why `path` is refused, both as a database and as a source, having checked that it is unchanged.
fn refusal(path: &Path) -> DatabaseFault {
    // Windows lets nobody read a locked file.
    let before = fs::read(path).ok();
    let error = Database::open(path).unwrap_err();
    assert_eq!(Source::open(path).err().as_ref(), Some(&error));
    assert!(fs::read(path).ok() == before, "{error}, and the file was changed");
    error.fault
}

fn edit(path: &Path, edit: impl FnOnce(&redb::WriteTransaction)) {
    let file = redb::Database::create(path).unwrap();
    let transaction = file.begin_write().unwrap();
    edit(&transaction);
    transaction.commit().unwrap();
}

#[test]
fn foreign_newer_and_locked_files_are_refused_untouched() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("game.sgf"), "(;GM[11])").unwrap();
    assert_eq!(refusal(&path("game.sgf")), DatabaseFault::Foreign);
    edit(&path("other.db"), |change| drop(change.open_table(PROOFS).unwrap()));
    assert_eq!(refusal(&path("other.db")), DatabaseFault::Foreign);
    assert_eq!(Database::open(folder.path()).unwrap_err().fault, DatabaseFault::Foreign);

    let database = filled(&folder, "a.db", &[]);
    assert_eq!(refusal(&path("a.db")), DatabaseFault::Locked);
    for name in ["a.db", "game.sgf"] {
        assert_eq!(database.export(path(name)).unwrap_err().fault, DatabaseFault::InTheWay);
    }
    let mut export = exported(&database);
    assert_eq!(Database::open(path("a.proofs")).unwrap_err().fault, DatabaseFault::IsExport);
    export[export::MAGIC.len()] = 2;
    fs::write(path("a.proofs"), export).unwrap();
    assert_eq!(database.merge(&[path("a.proofs")]).unwrap_err().fault, DatabaseFault::Version(2));
    drop(database);

    edit(&path("a.db"), |change| drop(change.open_table(ABOUT).unwrap().insert("format", 2)));
    assert_eq!(refusal(&path("a.db")), DatabaseFault::Version(2));
}

#[test]
fn another_redb_format_is_named_with_the_way_to_keep_its_proofs() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.db");
    drop(filled(&folder, "a.db", &entries(1, 3)));
    let mut bytes = fs::read(&path).unwrap();
    assert_eq!(REDB_FORMAT_OFFSETS.map(|offset| bytes[offset]), [REDB_FORMAT; 2]);
    for version in [REDB_FORMAT - 1, REDB_FORMAT + 1] {
        for offset in REDB_FORMAT_OFFSETS {
            bytes[offset] = version;
        }
        fs::write(&path, &bytes).unwrap();
        let fault = refusal(&path);
        assert_eq!(fault, DatabaseFault::StorageVersion(version));
        assert!(fault.to_string().contains("keep the file, run `toluene db export`"), "{fault}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it reads an open database")]
fn a_damaged_database_is_refused_untouched_unless_no_proof_was_hit() {
    let (folder, entries) = (tempdir().unwrap(), entries(7, 300));
    let path = folder.path().join("damaged.db");
    let database = filled(&folder, "a.db", &entries);
    database.checkpoint().unwrap();
    let crashed = fs::read(&database.path).unwrap();
    drop(database);
    let closed = fs::read(folder.path().join("a.db")).unwrap();

    let (mut rng, mut refused) = (seeded(7), 0);
    for round in 0..300 {
        let mut bytes = if round % 2 == 0 { closed.clone() } else { crashed.clone() };
        let end = if round % 3 == 0 { 320 } else { bytes.len() };
        let at = rng.random_range(4..end);
        if round % 5 == 0 {
            bytes.truncate(at);
        } else {
            bytes[at] ^= 1 << rng.random_range(0..8);
        }
        fs::write(&path, &bytes).unwrap();
        match Database::open(&path) {
            Ok(database) => assert_holds(&database, &entries),
            Err(error) => {
                let by_system = matches!(error.fault, DatabaseFault::Io(_));
                assert!(!by_system && fs::read(&path).unwrap() == bytes, "byte {at}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_proof_that_fails_its_checksum_is_missing_and_reported() {
    let (folder, entries) = (tempdir().unwrap(), entries(8, 1));
    let (board, mover, solved) = entries[0];
    drop(filled(&folder, "a.db", &entries));
    let position = Canonical::new(&board, mover);
    edit(&folder.path().join("a.db"), |change| {
        let unsealed = [position.encode(solved), vec![0; 4]].concat();
        change.open_table(PROOFS).unwrap().insert(&*position.key, &*unsealed).unwrap();
    });
    let database = filled(&folder, "a.db", &[]);
    assert_eq!(database.get(&board, mover), None);
    assert!(matches!(database.checkpoint().unwrap_err().fault, DatabaseFault::Damaged(_)));
}

#[test]
fn no_damaged_export_is_imported() {
    let folder = tempdir().unwrap();
    let (whole, path) =
        (exported(&filled(&folder, "a.db", &entries(9, 4))), folder.path().join("x"));
    let database = filled(&folder, "b.db", &[]);
    let flipped = (0..whole.len()).map(|at| {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << (at % 8);
        bytes
    });
    let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
    for bytes in flipped.chain(cut).chain([whole.repeat(2)]) {
        fs::write(&path, bytes).unwrap();
        let fault = database.merge(&[&path]).unwrap_err().fault;
        assert!(
            !matches!(fault, DatabaseFault::Io(_) | DatabaseFault::Contradiction(_)),
            "{fault}"
        );
    }
    assert_eq!(database.export(folder.path().join("b.proofs")), Ok(0));
}
