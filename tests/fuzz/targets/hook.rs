#![no_main]

use headroom::app::agent::conversation::{Call, History, Output};
use headroom::app::agent::hook;
use headroom::app::agent::hosts::HOSTS;
use headroom::app::agent::result::Treatment;
use headroom::app::job::{Interface, Origin};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(Value::Object(mut request)) = serde_json::from_slice(data) else {
        let _ = hook::answer(None, data);
        return;
    };
    // The fuzzer must not choose files to read or folders to write in.
    request.remove("saved_path");
    let state = std::env::var("XDG_STATE_HOME").unwrap();
    let transcript = format!("{state}/session-state/chats/events.jsonl");
    let lines = request.get("transcript").and_then(Value::as_array).into_iter().flatten();
    std::fs::create_dir_all(format!("{state}/session-state/chats")).unwrap();
    std::fs::write(&transcript, lines.map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    for (key, value) in [("transcript_path", &*transcript), ("cwd", &state), ("sessionId", "chats")] {
        request.insert(key.into(), json!(value));
    }
    for host in HOSTS.map(Some).into_iter().chain([None]) {
        let Ok(reply) = hook::answer(host, &*serde_json::to_vec(&request).unwrap()) else { continue };
        let reply: Value = serde_json::from_slice(&reply).unwrap();
        if let Some(path) = reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"].as_str() {
            assert!(path.starts_with(&state));
            std::fs::remove_file(path).unwrap();
        }
    }

    let field = |name: &str| request.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
    let arguments = request.get("arguments").cloned().unwrap_or_default();
    let call = Call { tool: field("tool"), arguments, said: field("said") };
    let Some(treatment) = Treatment::of(&call, &History::default(), None, &headroom_fuzz::stateless()) else {
        return;
    };
    let shrink =
        |text| treatment.shrink(&Output { text, ..Output::default() }, Origin::new(Interface::Proxy));
    if let Some((shrunk, _)) = shrink(field("text")) {
        assert!(!shrunk.is_empty() && shrink(shrunk).is_none(), "a result was shrunk twice");
    }
});
