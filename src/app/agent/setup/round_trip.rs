//! Tries a binary as an adapter would use it.

use std::io::{Read, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::app::agent::hook;

/// As in `integrations/hook.ts`.
const TIMEOUT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(2);
const ERROR: &str = "error: linking with `cc` failed";

/// Sends a failing build's log through `binary`, and says how much it shrank. Nothing is stored or counted.
pub fn round_trip(binary: &str) -> Result<String> {
    let log: String = (1..=500).map(|step| format!("   Compiling part-{step} v1.0.0\n")).collect();
    let request = json!({ "v": hook::VERSION, "event": "result", "tool": "doctor", "text": log + ERROR });
    let reply: Value =
        serde_json::from_str(&ask(binary, &request)?).context("its reply is not headroom's")?;
    let (Some(text), Some(summary)) = (reply["shrunk"]["text"].as_str(), reply["shrunk"]["summary"].as_str())
    else {
        bail!("it did not shrink a build log");
    };
    ensure!(text.contains(ERROR), "it left out a build's error; check the `drop` rules and limits");
    Ok(summary.to_owned())
}

/// Files stand in for pipes, so that nothing can block past the timeout.
fn ask(binary: &str, request: &Value) -> Result<String> {
    let (mut stdin, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(request.to_string().as_bytes())?;
    stdin.rewind()?;
    let mut child = Command::new(binary)
        .arg("hook")
        .envs([("HEADROOM_STORE", "0"), ("HEADROOM_LEDGER", "0"), ("HEADROOM_THRESHOLD", "0")])
        .stdin(stdin)
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > TIMEOUT {
            child.kill().and_then(|()| child.wait())?;
            bail!("no reply within {} s", TIMEOUT.as_secs());
        }
        std::thread::sleep(POLL);
    };
    let mut reply = String::new();
    output.rewind()?;
    output.read_to_string(&mut reply)?;
    ensure!(status.success(), "{}", reply.lines().next().map_or(status.to_string(), str::to_owned));
    Ok(reply)
}
