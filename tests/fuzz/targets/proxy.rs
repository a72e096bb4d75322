#![no_main]

use headroom::app::proxy::{Api, Rewriter};
use serde_json::Value;

/// Whether two documents differ in nothing but strings under the keys that hold a result's text.
fn differ_only_in_text(before: &Value, after: &Value, key: &str) -> bool {
    match (before, after) {
        (Value::String(_), Value::String(_))
            if ["content", "text", "output", "stdout", "stderr"].contains(&key) =>
        {
            true
        }
        (Value::Array(before), Value::Array(after)) => {
            before.len() == after.len()
                && before.iter().zip(after).all(|(a, b)| differ_only_in_text(a, b, key))
        }
        (Value::Object(before), Value::Object(after)) => {
            before.keys().eq(after.keys())
                && before.iter().all(|(key, a)| differ_only_in_text(a, &after[key], key))
        }
        _ => before == after,
    }
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for api in [Api::Messages, Api::Chat, Api::Responses] {
        let rewriter = Rewriter::new(headroom_fuzz::stateless());
        let Some(rewritten) = rewriter.rewrite(api, body, true).body else { continue };
        assert_eq!(rewriter.rewrite(api, body, true).body.as_ref(), Some(&rewritten), "the cache changed it");
        if let Ok(before) = serde_json::from_slice(body) {
            assert!(differ_only_in_text(&before, &serde_json::from_slice(&rewritten).unwrap(), ""));
        }
    }
});
