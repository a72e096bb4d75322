//! What changes in a request, and what never does.

use std::sync::LazyLock;

use headroom::app::config::Settings;
use headroom::app::proxy::{Api, Rewriter};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::rig::bodies::{APIS, ERROR, MESSAGES, build_log, last_result, request, turn, turn_of};
use crate::rig::{Mock, Proxy};

static REWRITER: LazyLock<Rewriter> = LazyLock::new(|| Rewriter::new(Settings::default()));

fn rewrite(api: Api, body: &str) -> Option<String> {
    REWRITER.rewrite(api, body.as_bytes(), true).body.map(|body| String::from_utf8(body).unwrap())
}

/// The result as it is forwarded.
fn shrunk(api: Api, turns: &[String]) -> Option<Value> {
    Some(last_result(api, &serde_json::from_str(&rewrite(api, &request(api, turns))?).unwrap()).clone())
}

#[test]
fn every_byte_around_a_result_is_kept() {
    let log = Value::from(build_log("around"));
    let odd = format!(
        r#"{{ "n":1.0e2 , "big":12345678901234567890123, "role" : "user", "content":{log}, "s":"\u00e9\/" }}"#
    );
    let halved = r#"{"role":"user","content":"half a pair: \ud83d"}"#;
    for (api, _) in APIS {
        let body = |result: &Value| {
            format!("\r\n{}\n", request(api, &[odd.clone(), turn(api, 1, result.clone()), halved.into()]))
        };
        let result = shrunk(api, &[turn(api, 1, log.clone())]).unwrap();
        assert!(result.as_str().is_some_and(|text| text.contains(ERROR) && text.len() < 1000), "{result}");
        assert_eq!(rewrite(api, &body(&log)).unwrap(), body(&result));
    }
}

#[test]
fn only_the_text_parts_of_a_result_change() {
    let log = build_log("parts");
    for (api, kind) in [(Api::Messages, "text"), (Api::Chat, "text"), (Api::Responses, "input_text")] {
        let parts = |text: &Value| {
            json!([
                {"type": "image", "source": {"data": log}, "text": log},
                {"type": kind, "text": text, "cache_control": {"type": "ephemeral"}},
                {"type": kind, "text": "short"},
            ])
        };
        let text = shrunk(api, &[turn(api, 1, &*log)]).unwrap();
        assert_eq!(shrunk(api, &[turn(api, 1, parts(&log.clone().into()))]).unwrap(), parts(&text));
    }
}

#[test]
fn a_custom_tool_and_a_result_without_its_call_are_shrunk() {
    let call = json!({"type": "custom_tool_call", "call_id": "c", "name": "run", "input": "make"});
    let output = json!({"type": "custom_tool_call_output", "call_id": "c", "output": build_log("custom")});
    for turn in [format!("{call},{output}"), output.to_string()] {
        assert!(shrunk(Api::Responses, &[turn]).unwrap().as_str().unwrap().contains(ERROR));
    }
}

#[test]
fn output_that_a_codex_script_prints_as_json_is_shrunk_in_place() {
    let printed = |output: &Value| {
        let result =
            format!(r#"{{"chunk_id":"a1","wall_time_seconds":0.10,"exit_code":3,"output":{output}}}"#);
        Value::from(format!(r#"[{result}, {{"status":"fulfilled","value":{result}}}]"#))
    };
    let log = Value::from(build_log("script"));
    let run = |command: &str| {
        let script = format!("text(await tools.exec_command({{cmd: '{command}'}}));");
        let call = json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": script});
        let output = json!({"type": "custom_tool_call_output", "call_id": "c", "output": printed(&log)});
        shrunk(Api::Responses, &[format!("{call},{output}")])
    };
    let direct = shrunk(Api::Responses, &[turn(Api::Responses, 1, log.clone())]).unwrap();
    assert_eq!(run("cargo build"), Some(printed(&direct)));
    assert_eq!(run("headroom show 3f9a1c2e07b4"), None);
}

#[test]
fn a_result_that_the_models_script_parses_passes_whole() {
    let log = Value::from(build_log("caller"));
    for (api, caller, is_shrunk) in [
        (Api::Messages, json!({"type": "code_execution_20250825", "tool_id": "s"}), false),
        (Api::Messages, json!({"type": "direct"}), true),
        (Api::Responses, json!({"type": "program", "caller_id": "p"}), false),
        (Api::Responses, json!({"type": "direct"}), true),
    ] {
        let turn =
            turn(api, 1, log.clone()).replacen(r#""name":"#, &format!(r#""caller":{caller},"name":"#), 1);
        assert_eq!(shrunk(api, &[turn]).is_some(), is_shrunk, "{caller}");
    }
}

#[test]
fn the_shell_tools_of_responses_are_shrunk_and_judged_by_their_commands() {
    let log = build_log("shell");
    let is_short = |text: &Value| text.as_str().is_some_and(|text| text.contains(ERROR) && text.len() < 1000);
    let shell = |commands: Value, environment: &str| {
        let call = json!({"type": "shell_call", "call_id": "c", "action": {"commands": commands}, "environment": {"type": environment}});
        let output = json!([{"stdout": log, "stderr": log, "outcome": {"type": "exit", "exit_code": 3}}]);
        let output = json!({"type": "shell_call_output", "call_id": "c", "output": output});
        shrunk(Api::Responses, &[format!("{call},{output}")])
    };
    let output = shell(json!(["make"]), "local").unwrap()[0].take();
    assert!(is_short(&output["stdout"]) && is_short(&output["stderr"]), "{output}");
    assert!(
        output["stdout"].as_str().unwrap().contains("exit status 3") && output["outcome"]["exit_code"] == 3
    );
    assert_eq!(shell(json!(["make", "cat .env"]), "local"), None);
    assert_eq!(shell(json!(["make"]), "container_reference"), None);

    let local = |command: &str, output: &str| {
        let call = json!({"type": "local_shell_call", "id": "l", "call_id": "c", "action": {"command": ["sh", "-c", command]}});
        shrunk(
            Api::Responses,
            &[format!("{call},{}", json!({"type": "local_shell_call_output", "id": "c", "output": output}))],
        )
    };
    assert!(is_short(&local("make", &log).unwrap()) && local("env", &log).is_none());
    let wrapped =
        local("make", &format!(r#"{{"output":{},"metadata":{{"exit_code":3}}}}"#, json!(log))).unwrap();
    assert!(is_short(&serde_json::from_str::<Value>(wrapped.as_str().unwrap()).unwrap()["output"]));
}

#[test]
fn a_failed_status_is_an_error() {
    for (api, key) in [(Api::Messages, r#""tool_use_id":"#), (Api::Responses, r#""output":"#)] {
        let hits: String = (0..300).map(|line| format!("src/deep/folder/name.rs:{line}:a hit\n")).collect();
        let search = turn_of(api, "c", "grep", &json!({}), &hits.into());
        let complaint = search.replace(key, &format!(r#""status":"failed",{key}"#));
        assert!(shrunk(api, &[search]).is_some() && shrunk(api, &[complaint]).is_none());
    }
}

#[test]
fn output_that_comes_through_wait_is_judged_by_its_script() {
    let (api, log) = (Api::Responses, Value::from(build_log("wait")));
    for (command, is_shrunk) in [("make", true), ("cat .env", false)] {
        let script = json!(format!("text(await tools.exec_command({{cmd: '{command}'}}))"));
        let running =
            json!([{"type": "input_text", "text": "Script running with cell ID 4\nWall time 10 seconds\n"}]);
        let turns = [
            turn_of(api, "a", "exec", &script, &running),
            turn_of(api, "b", "wait", &json!({"cell_id": "4"}), &log),
        ];
        assert_eq!(shrunk(api, &turns).is_some(), is_shrunk);
    }
}

#[test]
fn a_read_depends_on_what_came_before_it_and_on_nothing_after() {
    let body = |index| {
        (0..8).map(|step| format!("    total += rate({index}, {step}) * {index}\n")).collect::<String>()
    };
    let name = |index| {
        [(70, "settle_refund"), (130, "close_books")]
            .iter()
            .find(|(at, _)| *at == index)
            .map_or("adjust", |named| named.1)
    };
    let file = Value::from(
        (0..200)
            .map(|index| format!("def {}_{index}(total):\n{}\n", name(index), body(index)))
            .collect::<String>(),
    );
    for (api, _) in APIS {
        let asked = |text| json!({"role": "user", "content": text}).to_string();
        let read = |id| turn_of(api, id, "Read", &json!({"file_path": "ledger.py"}), &file);
        for (question, wanted, other) in [("Why is the refund short?", 70, 130), ("Close the books", 130, 70)]
        {
            let mut turns = vec![asked(question), read("a")];
            let text = shrunk(api, &turns).unwrap().as_str().unwrap().to_owned();
            assert!(text.contains(&body(wanted)) && !text.contains(&body(other)), "{text}");

            let first = rewrite(api, &request(api, &turns)).unwrap();
            turns.extend([asked("Now settle_refund and close_books"), read("b")]);
            let restarted = Rewriter::new(Settings::default());
            let second = restarted.rewrite(api, request(api, &turns).as_bytes(), true).body.unwrap();
            assert!(second.starts_with(first.strip_suffix("]}").unwrap().as_bytes()));
            assert_eq!(shrunk(api, &turns).unwrap(), file, "a repeated read is whole");
        }
    }
}

#[test]
fn the_call_decides_even_when_its_id_is_used_again() {
    let log = Value::from(build_log("call"));
    for (api, _) in APIS {
        let build = turn_of(api, "same", "bash", &json!({"command": "make"}), &log);
        let show = turn_of(api, "same", "bash", &json!({"command": "headroom show 3f9a1c2e07b4"}), &log);
        let range = turn_of(api, "same", "read", &json!({"path": "build.log", "offset": 40}), &log);
        assert_eq!(shrunk(api, &[build.clone(), show.clone()]).unwrap(), log);
        assert_eq!(shrunk(api, &[build.clone(), range]).unwrap(), log);
        assert_ne!(shrunk(api, &[show, build]).unwrap(), log);
    }
}

#[test]
fn a_rewritten_request_is_not_rewritten_again() {
    for (api, _) in APIS {
        let once = rewrite(api, &request(api, &[turn(api, 1, build_log("twice"))])).unwrap();
        assert_eq!(rewrite(api, &once), None);
    }
}

#[test]
fn deep_nesting_is_no_obstacle() {
    let deep =
        format!(r#"{{"role":"user","content":"","x":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for (api, _) in APIS {
        let body = rewrite(api, &request(api, &[deep.clone(), turn(api, 1, build_log("deep"))])).unwrap();
        assert!(body.contains(&deep));
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_request_is_left_alone_or_stays_json(api in 0..3usize, at in 0..500usize, from_end: bool, byte: u8) {
        let api = APIS[api].0;
        let mut body = request(api, &[turn(api, 1, build_log("damaged"))]).into_bytes();
        let at = if from_end { body.len() - 1 - at } else { at };
        body[at] = byte;
        if let Some(rewritten) = REWRITER.rewrite(api, &body, true).body {
            prop_assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&rewritten).is_ok());
            prop_assert!(rewritten.len() < body.len());
        }
    }
}

#[test]
fn each_of_fifty_turns_extends_the_one_before_across_restarts() {
    let mock = Mock::recording();
    for (api, path) in APIS {
        let mut proxy = Proxy::start(&mock.url(), &[]);
        let (mut turns, mut previous) = (Vec::new(), String::new());
        for number in 1..=50 {
            match number {
                20 => proxy = proxy.home.proxy(&mock.url(), &[], &[]),
                // Not even a store that has become unwritable changes a byte.
                45 => proxy = proxy.home.proxy(&mock.url(), &[], &[("XDG_CACHE_HOME", "/dev/null")]),
                _ => {}
            }
            turns.push(turn(api, number, if number % 5 == 0 { "ok".into() } else { build_log(number) }));
            proxy.post(path, "", request(api, &turns));
            let forwarded = mock.next();
            assert!(forwarded.text().starts_with(&previous), "turn {number} of {api:?}");
            previous = forwarded.text().strip_suffix("]}").unwrap().to_owned();
        }
        assert_eq!(previous.matches("headroom show ").count(), 40);
    }
}

#[test]
fn a_json_log_loses_nine_tenths_and_no_error() {
    let failure = |row: usize| (row % 67 == 13).then(|| format!("payment {row} failed: connection refused"));
    let rows = (0..400).map(|row| {
        json!({
            "timestamp": format!("2025-03-01T10:{:02}:{:02}Z", row / 60, row % 60),
            "level": if failure(row).is_some() { "ERROR" } else { "INFO" },
            "service": (["api", "billing", "search"][row % 3]),
            "message": failure(row).unwrap_or_else(|| format!("request {row} served")),
            "latency_ms": 20 + row * 7 % 31,
        })
    });
    let log = Value::from_iter(rows).to_string();
    let mock = Mock::recording();
    let turn = turn_of(Api::Messages, "c", "mcp__logs__query", &json!({}), &log.clone().into());
    Proxy::start(&mock.url(), &[]).post(MESSAGES, "", request(Api::Messages, &[turn]));
    let forwarded = mock.next().json();
    let result = last_result(Api::Messages, &forwarded).as_str().unwrap();
    assert!(result.len() * 10 <= log.len(), "{result}");
    assert!((0..400).filter_map(failure).all(|message| result.contains(&message)), "{result}");
}

#[test]
fn noheadroom_gets_its_messages_back_and_nothing_goes_upstream() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &["--host", "127.0.0.1", "--mode", "token", "--no-cache"]);
    let log = Value::from(build_log("pi"));
    let turn = |tool| turn_of(Api::Chat, tool, "pi_tool_result", &json!({"originalToolName": tool}), &log);
    let body = request(Api::Chat, &[turn("edit"), turn("bash")]);
    let answer = proxy.post("/v1/compress", "", &body).json();

    let mut expected: Value = serde_json::from_str(&body).unwrap();
    expected["messages"][4]["content"] = last_result(Api::Chat, &answer).clone();
    assert_eq!(answer["messages"], expected["messages"]);
    assert!(last_result(Api::Chat, &answer).as_str().unwrap().contains(ERROR));
    let figure = |name: &str| answer[name].as_f64().unwrap();
    assert!(figure("tokens_saved") > 1000.0);
    assert_eq!(figure("tokens_saved"), figure("tokens_before") - figure("tokens_after"));
    assert!((figure("compression_ratio") - figure("tokens_after") / figure("tokens_before")).abs() < 1e-9);

    assert_eq!(proxy.post("/v1/compress", "", r#"{"messages":[]}"#).json()["tokens_saved"], 0);
    let refusal = proxy.post("/v1/compress", "", r#"{"messages":7}"#);
    assert!(refusal.status() == 400 && refusal.json()["error"]["message"].is_string());
    assert!(mock.is_untouched());
}
