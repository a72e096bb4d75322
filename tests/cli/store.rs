use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use headroom::app::store::Id;
use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{ERROR, Sandbox, build_log, id_in, noise, stdout, wait_until};

fn file_of(sandbox: &Sandbox, id: &str) -> PathBuf {
    sandbox.store_folder().join(format!("{id}.zst"))
}

fn incomplete_files(sandbox: &Sandbox) -> Vec<fs::DirEntry> {
    let files = fs::read_dir(sandbox.store_folder()).into_iter().flatten().flatten();
    files.filter(|file| file.file_name().to_string_lossy().starts_with("incomplete-")).collect()
}

#[test]
fn small_and_large_originals_are_private_zstd_files_named_by_their_hash() {
    let sandbox = Sandbox::new();
    for original in [build_log("a"), noise("a", 2_500_000)] {
        let id = sandbox.store(original.clone());
        assert_eq!(id, Id::of(original.as_bytes()).to_string());
        assert!(
            zstd::decode_all(File::open(file_of(&sandbox, &id)).unwrap()).unwrap() == original.as_bytes()
        );
        assert!(stdout(&sandbox.headroom(&["show", &id]).assert().success()) == original);
        for path in [
            file_of(&sandbox, &id),
            sandbox.store_folder(),
            sandbox.path(".local/state/headroom/ledger-v1.jsonl"),
        ] {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        }
    }
    assert!(
        sandbox
            .read(".cache/headroom/CACHEDIR.TAG")
            .starts_with("Signature: 8a477f597d28d172789f06886806bc55")
    );
}

#[test]
fn a_large_pass_through_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.filter(&["--strip-progress"], "kept\n".repeat(300_000)).success();
    assert_eq!(fs::read_dir(sandbox.store_folder()).unwrap().count(), 0);
}

#[test]
fn an_expired_original_is_deleted_and_said_to_be_expired() {
    let sandbox = Sandbox::new();
    let id = sandbox.store(build_log("a"));
    File::open(file_of(&sandbox, &id))
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(25 * 3600))
        .unwrap();
    for _ in 0..2 {
        sandbox.headroom(&["show", &id]).assert().code(1).stdout("").stderr(contains("expired"));
        assert!(!file_of(&sandbox, &id).exists());
    }
}

#[test]
fn a_full_store_evicts_the_oldest() {
    let sandbox = Sandbox::new();
    sandbox.write(".config/headroom/config.toml", "store.max_mb = 1");
    let ids = ["a", "b", "c"].map(|seed| sandbox.store(noise(seed, 900_000)));
    sandbox.headroom(&["show", &ids[0]]).assert().code(1).stderr(contains("evicted"));
    for id in &ids[1..] {
        sandbox.headroom(&["show", id, "1"]).assert().success();
    }
}

#[test]
fn an_original_too_large_is_said_to_be_so() {
    let sandbox = Sandbox::new();
    sandbox.write(".config/headroom/config.toml", "store.max_mb = 1");
    let said = contains(ERROR).and(contains("too large")).and(contains("headroom show").not());
    sandbox.filter(&[], noise("a", 4_000_000) + ERROR).success().stdout(said);
    assert!(incomplete_files(&sandbox).is_empty());
}

#[test]
fn a_damaged_original_is_reported_and_mended_by_the_next_run() {
    let sandbox = Sandbox::new();
    let id = sandbox.store(build_log("a"));
    let sound = fs::read(file_of(&sandbox, &id)).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped, &sound[..sound.len() - 9], &sound[..57], b""] {
        fs::write(file_of(&sandbox, &id), damaged).unwrap();
        sandbox.headroom(&["show", &id]).assert().code(1).stderr(contains("damaged"));
        sandbox.store(build_log("a"));
        sandbox.headroom(&["show", &id]).assert().success().stdout(build_log("a"));
    }
}

#[test]
fn a_sweep_removes_what_a_killed_run_left_but_not_what_a_live_one_writes() {
    let sandbox = Sandbox::new();
    let mut live = sandbox.start(&[]);
    live.send(&noise("a", 1_500_000));
    wait_until("it writes", || {
        incomplete_files(&sandbox).iter().any(|file| file.metadata().unwrap().len() > 0)
    });
    sandbox.store(build_log("a"));
    assert_eq!(incomplete_files(&sandbox).len(), 1);
    drop(live);
    sandbox.headroom(&["show", "--list"]).assert().success();
    assert!(incomplete_files(&sandbox).is_empty());
}

#[test]
fn an_unusable_home_costs_one_warning_and_no_output() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for input in [build_log("a"), noise("a", 1_500_000) + ERROR] {
        let assert = sandbox.headroom(&["-q"]).env("HOME", sandbox.path("file")).write_stdin(input).assert();
        let one_warning =
            predicate::str::is_match("^headroom: warning: the original was not saved.*\n$").unwrap();
        assert.success().stdout(contains(ERROR).and(contains("headroom show").not())).stderr(one_warning);
    }
}

#[test]
fn a_home_that_is_no_absolute_path_is_not_written_to() {
    let sandbox = Sandbox::new();
    let assert = sandbox.headroom(&[]).env("HOME", ".").write_stdin(build_log("a")).assert();
    assert.success().stdout(contains(ERROR)).stderr(contains("set HOME").count(1));
    assert!(!sandbox.path(".cache").exists());
}

#[test]
fn a_limit_on_file_size_costs_one_warning_and_no_output() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("sh", &["-c", "ulimit -f 100; exec headroom -q"]);
    let assert = command.write_stdin(noise("a", 2_000_000) + ERROR).assert().success();
    assert.stdout(contains(ERROR).and(contains("headroom show").not())).stderr(contains("warning").count(1));
    assert!(incomplete_files(&sandbox).is_empty());
}

#[test]
fn two_hundred_filters_twenty_at_a_time_lose_nothing() {
    let sandbox = Sandbox::new();
    let run_ten = |worker| {
        for run in 0..10 {
            let log = format!("step {worker} {run}\n").repeat(400);
            let output = stdout(&sandbox.filter(&["-q"], log.clone()).success().stderr(""));
            sandbox.headroom(&["show", &id_in(&output)]).env("HEADROOM_LEDGER", "0").assert().stdout(log);
        }
    };
    std::thread::scope(|scope| (0..20).for_each(|worker| drop(scope.spawn(move || run_ten(worker)))));
    assert_eq!(sandbox.read(".local/state/headroom/ledger-v1.jsonl").lines().count(), 200);
    assert_eq!(sandbox.stats(&[])["runs"], 200);
    sandbox.headroom(&["show", "--clear"]).assert().stdout("Originals deleted: 200\n");
}
