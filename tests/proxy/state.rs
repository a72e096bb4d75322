//! The store and the ledger, behind the proxy.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use assert_cmd::prelude::*;
use headroom::app::ledger;
use headroom::app::proxy::Api;
use serde_json::json;

use crate::rig::bodies::{ERROR, MESSAGES, build_log, build_request, request, turn};
use crate::rig::{Home, Mock, Proxy};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn counted_results(home: &Home) -> usize {
    let bytes = fs::read(home.path().join(".local/state/headroom/ledger-v1.jsonl")).unwrap_or_default();
    ledger::records(&bytes).filter(|record| record.interface == ledger::Interface::Proxy).count()
}

#[test]
fn each_result_counts_once() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    // The same output of two calls is two results.
    let turns = [1, 2, 3].map(|id| turn(Api::Messages, id, build_log("same")));
    let body = |length: usize| request(Api::Messages, &turns[..length]);

    proxy.post("/v1/messages/count_tokens", "", body(2));
    assert_eq!(counted_results(&proxy.home), 0);
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| proxy.post(MESSAGES, "", body(2))))));
    assert_eq!(mock.next().body, mock.next().body);
    assert_eq!(counted_results(&proxy.home), 2);
    assert_eq!(proxy.stats()["results_shrunk"], 2);

    let restarted = proxy.home.proxy(&mock.url(), &[], &[]);
    restarted.post(MESSAGES, "", body(3));
    assert_eq!(counted_results(&proxy.home), 3);
    let stats = restarted.stats();
    assert!(stats["results_shrunk"] == 1 && stats["tokens_saved"].as_u64() > Some(1000), "{stats}");
}

#[test]
fn a_cache_mark_that_moves_on_makes_no_new_result() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let mark = r#""cache_control":{"type":"ephemeral"},"#;
    let parts = json!([{"cache_control": {"type": "ephemeral"}, "type": "text", "text": build_log(1)}]);
    let marked = request(Api::Messages, &[turn(Api::Messages, 1, parts)]);
    proxy.post(MESSAGES, "", &marked);
    proxy.post(MESSAGES, "", marked.replace(mark, ""));
    assert_eq!(
        mock.next().text().split_once(mark).map(|(a, b)| [a, b].concat()).unwrap(),
        mock.next().text()
    );
    assert_eq!(counted_results(&proxy.home), 1);
}

#[test]
fn an_original_that_is_gone_is_saved_again_by_the_next_turn() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let next_turn = || {
        proxy.post(MESSAGES, "", build_request(1));
        mock.next().text().to_owned()
    };
    let first = next_turn();
    let id = &first.split_once("headroom show ").unwrap().1[..12];
    let path = proxy.home.path().join(format!(".cache/headroom/originals-v1/{id}.zst"));
    let expire = |path: &Path| File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    for lose in [expire, |path: &Path| fs::remove_file(path).unwrap()] {
        lose(&path);
        assert_eq!(next_turn(), first);
        proxy.home.headroom(&["show", id]).assert().success().stdout(build_log(1));
    }
    assert_eq!(counted_results(&proxy.home), 1);
}

#[test]
fn a_range_that_is_read_back_passes_even_without_its_call() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let forwarded = |output: &str| {
        let item =
            json!({"type": "function_call_output", "call_id": output.len().to_string(), "output": output});
        proxy.post("/v1/responses", "", json!({"previous_response_id": "r", "input": [item]}).to_string());
        mock.next().json()["input"][0]["output"].as_str().unwrap().to_owned()
    };
    let log = build_log(1);
    let range = format!("status 0\n{}", &log[1000..]);
    assert!(forwarded(&log).len() < 1000);
    assert_eq!(forwarded(&range), range);
    assert!(forwarded(&build_log(2)[1000..]).len() < 1000);
}

#[test]
fn stateless_writes_nothing_and_offers_no_recall() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &["--stateless"]);
    for _ in 0..2 {
        proxy.post(MESSAGES, "", build_request(1));
        let forwarded = mock.next();
        assert!(forwarded.body.len() < 1000 && forwarded.text().contains(ERROR));
        assert!(!forwarded.text().contains("headroom show"));
    }
    assert_eq!(proxy.stats()["results_shrunk"], 1);
    assert_eq!(fs::read_dir(proxy.home.path()).unwrap().count(), 0);
}

#[test]
fn no_credential_reaches_a_file() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    proxy.post("/v1/messages?key=hunter2", "X-Api-Key: hunter2\r\nCookie: hunter2\r\n", build_request(1));
    let files = files_in(proxy.home.path());
    assert!(!files.is_empty());
    for file in files {
        let bytes = fs::read(&file).unwrap();
        let bytes = zstd::decode_all(&*bytes).unwrap_or(bytes);
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"), "{file:?}");
    }
    assert_eq!(proxy.stop(), "");
}

#[test]
fn unwritable_folders_cost_a_warning_and_no_request() {
    let mock = Mock::recording();
    let folders = [("XDG_CACHE_HOME", "/dev/null"), ("XDG_STATE_HOME", "/dev/null")];
    let proxy = Home::new().proxy(&mock.url(), &[], &folders);
    for name in 0..3 {
        assert_eq!(proxy.post(MESSAGES, "", build_request(name)).status(), 200);
        assert!(mock.next().text().contains("headroom show "));
    }
    assert_eq!(proxy.stop().matches("warning: the original was not saved").count(), 1);
}
