//! A large file is cut to what the agent is after, and says how to get the rest.

use serde_json::{Value, json};

use crate::install::tree;
use crate::sandbox::Sandbox;
use crate::{ROUNDING, result, source};

fn read() -> Value {
    result("Read", json!({ "file_path": "ledger.rs" }), &source())
}

#[test]
fn the_request_the_description_and_recent_calls_each_bring_a_body() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.shrunk(&read()).unwrap().contains(ROUNDING));
    let cat = json!({ "command": "cat ledger.rs", "description": "Look at settleRefund for Zebedee" });
    let mut requests = vec![result("Bash", cat, &source())];
    for (field, value) in [
        ("requests", json!(["Zebedee asks why settle_refund loses a cent", "Go on"])),
        ("said", json!("The refund is settled here, Zebedee.")),
        ("calls", json!([{ "tool": "Grep", "arguments": { "pattern": "settle_refund|Zebedee" } }])),
    ] {
        requests.push(read());
        requests.last_mut().unwrap()[field] = value;
    }
    for request in requests {
        let text = sandbox.shrunk(&request).unwrap();
        assert!(text.contains(ROUNDING) && text.contains("fn adjust_120"), "{text}");
    }
    assert!(!tree(&sandbox.path("")).values().any(|text| text.contains("Zebedee")), "the focus was stored");
}

#[test]
fn a_cut_file_names_the_way_to_a_range_with_the_hosts_own_tool() {
    for (tool, arguments, way) in [
        ("Read", json!({ "file_path": "a.rs" }), "offset and limit"),
        ("str_replace_based_edit_tool", json!({ "command": "view", "path": "a.rs" }), "view_range"),
        ("bash", json!({ "command": "cat a.rs" }), "sed -n"),
    ] {
        let text = Sandbox::new().shrunk(&result(tool, arguments, &source())).unwrap();
        let hint = text.lines().next().unwrap();
        assert!(headroom::is_marker(hint.as_bytes()) && hint.contains(way), "{hint}");
    }
}

#[test]
fn only_a_second_read_of_all_of_the_same_file_is_whole() {
    let (sandbox, mut request) = (Sandbox::new(), read());
    for (tool, arguments, is_whole) in [
        ("Read", json!({ "file_path": "ledger.rs" }), true),
        ("Bash", json!({ "command": "cat ledger.rs" }), true),
        ("Read", json!({ "file_path": "other.rs" }), false),
        ("Read", json!({ "file_path": "ledger.rs", "limit": 20 }), false),
        ("Edit", json!({ "file_path": "ledger.rs" }), false),
    ] {
        request["calls"] = json!([{ "tool": tool, "arguments": arguments }, { "tool": "Glob" }]);
        assert_eq!(sandbox.shrunk(&request).is_none(), is_whole, "{tool} {arguments}");
    }
}
