//! Requests that the adapters of 0.1.0 sent from inside the real hosts, with long texts shortened.

use serde_json::{Value, json};

use crate::CONFIG;
use crate::sandbox::{Sandbox, id_in, stdout};

const HOSTS: [&str; 3] = ["opencode", "pi", "claude-code"];
const ERROR: &str = "error[E0308]: mismatched types";

pub fn recorded(host: &str, name: &str) -> Value {
    let path = format!("{}/tests/agents/payloads/{host}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap()[name].take()
}

/// A recorded request, with the file that its host had saved.
fn with_saved_log(sandbox: &Sandbox, host: &str, name: &str) -> Value {
    let line =
        |step| if step == 1000 { format!("{ERROR}\n") } else { format!("   Compiling part-{step} v1.0.0\n") };
    sandbox.write("saved.log", (1..=6000).map(line).collect::<String>());
    let mut request = recorded(host, name);
    assert!(request["saved_path"].is_string() && !request["text"].as_str().unwrap().contains(ERROR));
    request["saved_path"] = json!(sandbox.path("saved.log"));
    request
}

#[test]
fn the_error_that_a_host_cut_comes_back_with_the_status() {
    for (host, name, ending) in [
        ("opencode", "long-failure", "[headroom: exit status 3; 6000 lines"),
        ("pi", "long-failure", "Command exited with code 3"),
        ("claude-code", "long-success", "[headroom: 6000 lines"),
    ] {
        let sandbox = Sandbox::new();
        let mut request = with_saved_log(&sandbox, host, name);
        let text = sandbox.shrunk(&request).unwrap();
        assert!(text.len() < 1000 && text.contains(ERROR), "{text}");
        assert!(text.lines().last().unwrap().starts_with(ending), "{text}");
        assert!(!text.contains("Full output"), "the notice of the cut is no longer true: {text}");
        sandbox.headroom(&["show", &id_in(&text)]).assert().stdout(sandbox.read("saved.log"));

        let shown_tokens = headroom::estimate_tokens(request["text"].as_str().unwrap().as_bytes());
        let counted = sandbox.stats(&[])["tokens_before"].as_u64().unwrap() as usize;
        assert!((shown_tokens * 9 / 10..=shown_tokens).contains(&counted), "{counted} of {shown_tokens}");

        request["text"] = json!(text);
        assert_eq!(sandbox.shrunk(&request), None, "a second adapter leaves it alone");
    }
}

#[test]
fn without_a_store_the_hosts_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "store.enabled = false");
    let text = sandbox.shrunk(&with_saved_log(&sandbox, "opencode", "long-failure")).unwrap();
    assert!(text.ends_with("saved.log]\n"), "{text}");
}

#[test]
fn without_the_saved_file_the_notice_of_the_cut_stays() {
    let sandbox = Sandbox::new();
    for unusable in ["missing", "."] {
        let mut request = recorded("pi", "long-failure");
        request["saved_path"] = json!(sandbox.path(unusable));
        let text = sandbox.shrunk(&request).unwrap();
        assert!(text.contains("]\n\n[Showing lines 4295-6000 of 6000") && text.ends_with("code 3"), "{text}");
    }
}

#[test]
fn a_saved_file_that_lacks_the_ending_is_not_used() {
    let sandbox = Sandbox::new();
    let request = with_saved_log(&sandbox, "opencode", "long-failure");
    sandbox.write("saved.log", &sandbox.read("saved.log")[..65_536]);
    let text = sandbox.shrunk(&request).unwrap();
    assert!(text.starts_with("...output truncated...") && text.contains("part-6000"), "{text}");
}

#[test]
fn claude_codes_failures_say_what_it_dropped() {
    let sandbox = Sandbox::new();
    let text = sandbox.shrunk(&recorded("claude-code", "failure")).unwrap();
    assert!(text.len() < 1500 && text.starts_with("Exit code 3\n") && text.contains(ERROR), "{text}");
    assert!(text.contains("dropped the middle of this output;"), "{text}");

    let mut request = recorded("claude-code", "long-failure");
    let text = sandbox.shrunk(&request).unwrap();
    assert!(text.contains("dropped the end") && text.contains("2>&1 | headroom"), "{text}");
    request["text"] = json!(text);
    assert_eq!(sandbox.shrunk(&request), None);
}

#[test]
fn a_read_stays_whole_until_it_passes_a_limit_and_then_keeps_its_numbers() {
    for host in HOSTS {
        let (sandbox, request) = (Sandbox::new(), recorded(host, "read"));
        assert_eq!(sandbox.shrunk(&request), None);
        sandbox.write(CONFIG, "agents.limits = { read = 40 }");
        let text = sandbox.shrunk(&request).unwrap();
        let hint = text.lines().find(|line| line.contains("read them with offset and limit")).unwrap();
        let text = text.replace(&format!("{hint}\n"), "");

        let whole = request["text"].as_str().unwrap();
        let (header, _) = whole.split_once("<content>\n").unwrap_or_default();
        let header_lines = if header.is_empty() { 0 } else { 3 };
        let mut original = whole.lines().skip(header_lines).zip(1..);
        let body: Vec<_> =
            text.lines().skip(header_lines).take_while(|line| !line.starts_with("[headroom")).collect();
        assert!((10..40).contains(&body.len()) && text.starts_with(header), "{text}");
        // A marker may follow the line above the gap.
        for line in body.join("\n").replace(" [… ", "\n[… ").lines() {
            let (expected, number) = original.next().unwrap();
            let Some(marker) = line.strip_prefix("[… lines ").or(line.strip_prefix("[… line ")) else {
                assert_eq!(line, expected, "{text}");
                continue;
            };
            let range: Vec<usize> =
                marker.split([':', ']']).next().unwrap().split('-').map(|end| end.parse().unwrap()).collect();
            assert_eq!(range[0], number, "{text}");
            original.by_ref().take(range[range.len() - 1] - number).for_each(drop);
        }
        assert_eq!(host == "opencode", text.ends_with("]\n\n(End of file - total 1100 lines)\n</content>"));
    }
}

#[test]
fn chosen_ranges_and_show_pass_whatever_the_limits() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "agents.limits = { read = 10, bash = 10 }");
    for host in HOSTS {
        assert_eq!(sandbox.shrunk(&recorded(host, "read-range")), None);
        assert_eq!(sandbox.shrunk(&recorded(host, "show")), None);
    }
}

#[test]
fn every_hit_is_kept() {
    for host in HOSTS {
        let request = recorded(host, "grep");
        let whole = request["text"].as_str().unwrap();
        let text = Sandbox::new().shrunk(&request).unwrap_or(whole.to_owned());
        assert_eq!(text.matches("pub fn").count(), whole.matches("pub fn").count(), "{text}");
        assert_eq!(text.contains("(Results truncated."), host == "opencode");
    }
}

#[test]
fn a_sessions_stats_count_its_results_and_what_it_read_back() {
    let sandbox = Sandbox::new();
    let request = recorded("opencode", "mcp");
    let text = sandbox.shrunk(&request).unwrap();
    assert!(text.contains(ERROR));
    sandbox.shrunk(&recorded("claude-code", "mcp")).unwrap();
    let session = request["session"].as_str().unwrap();
    let shown = sandbox.headroom(&["show", &id_in(&text), "1-5"]).env("HEADROOM_SESSION", session).assert();
    let read_back = headroom::estimate_tokens(stdout(&shown).as_bytes());

    let stats = sandbox.hook(&json!({ "v": 1, "event": "stats", "session": session }))["stats"].take();
    assert!(stats["summary"].as_str().unwrap().ends_with("%) in 1 compression"), "{stats}");
    assert_eq!(stats["lines"][2], format!("~{read_back} tokens read back"));
    assert!(stats["lines"][3].as_str().unwrap().ends_with(" overhead"), "{stats}");
}
