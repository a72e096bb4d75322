//! An adapter of 0.1.0 that is still installed. `tests/hosts/run released` runs its real code.

use predicates::str::is_match;

use crate::recorded::recorded;
use crate::sandbox::Sandbox;

#[test]
fn its_requests_get_replies_that_it_reads_rightly() {
    for (host, name) in
        [("opencode", "mcp"), ("claude-code", "mcp"), ("claude-code", "failure"), ("pi", "long-failure")]
    {
        let request = recorded(host, name);
        let reply = Sandbox::new().hook(&request);
        assert!(reply["settings"]["threshold_bytes"].is_number() && reply["shrunk"]["summary"].is_string());
        // It puts this text in the result's place as it is.
        let (before, after) = (request["text"].as_str().unwrap(), reply["shrunk"]["text"].as_str().unwrap());
        let is_true = |line: &str| {
            line.starts_with("[headroom") || before.contains(line.split("[… ").next().unwrap().trim())
        };
        assert!(after.len() < before.len() && after.lines().all(is_true), "{after}");
    }
}

#[test]
fn doctor_says_to_install_again_and_its_receipt_still_restores_the_settings() {
    let (sandbox, settings) = (Sandbox::new(), r#"{"plugin":["./plugins/headroom/opencode-tui.tsx"]}"#);
    let hash = blake3::hash(settings.as_bytes());
    let insertion = format!(r#"{{"made_file":false,"had_list":true,"hash":"{hash}","added":[[11,48]]}}"#);
    let receipt =
        format!(r#"{{"v":1,"binary":"headroom","new_folders":2,"insertions":{{"tui.json":{insertion}}}}}"#);
    sandbox.write(".config/opencode/tui.json", settings);
    sandbox.write(".config/opencode/plugins/headroom/receipt.json", receipt);
    sandbox.write(".config/opencode/plugins/headroom/hook.ts", "export const BINARY = \"headroom\";\n");
    let advice = is_match("FAIL +opencode .*another release; run `headroom install opencode`").unwrap();
    sandbox.headroom(&["doctor"]).assert().code(1).stdout(advice);
    for arguments in [&["install", "opencode"][..], &["doctor"], &["uninstall", "opencode"]] {
        sandbox.headroom(arguments).assert().success();
    }
    assert_eq!(sandbox.read(".config/opencode/tui.json"), r#"{"plugin":[]}"#);
    assert!(!sandbox.path(".config/opencode/plugins").exists());
}
