#![no_main]

use headroom::app::agent::{hook, result};
use headroom::app::job::{Interface, Origin};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(Value::Object(mut request)) = serde_json::from_slice(data) else {
        let _ = hook::answer(data);
        return;
    };
    // The fuzzer must not choose files to read.
    request.remove("saved_path");
    let _ = hook::answer(&serde_json::to_vec(&request).unwrap());

    let field = |name: &str| request.get(name).and_then(Value::as_str).unwrap_or_default();
    let call = result::Call { tool: field("tool"), arguments: request.get("arguments") };
    let settings = headroom_fuzz::stateless();
    let shrink = |text: &str| result::shrink(&call, text, false, &settings, Origin::new(Interface::Proxy));
    if let Some((shrunk, _)) = shrink(field("text")) {
        assert!(!shrunk.is_empty() && shrink(&shrunk).is_none(), "a result was shrunk twice");
    }
});
