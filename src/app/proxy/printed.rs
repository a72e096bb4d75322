//! Finds a command's output where a host has printed it within JSON.

use serde::Deserialize;
use serde_json::value::RawValue;

/// The tool, what stands in each of its results before the output, and the output's key.
const FORMS: [(&str, &str, &str); 3] = [
    // Codex's scripts print the results of their calls.
    ("exec", "\"wall_time_seconds\":", "\"output\":"),
    ("wait", "\"wall_time_seconds\":", "\"output\":"),
    // Cline.
    ("run_commands", "{\"query\":", "\"result\":"),
];
/// The Responses API documents the output of `local_shell` as JSON.
const WRAPPED: (&str, &str, &str) = ("shell", "{\"output\":", "\"metadata\":");

/// Each output in what `tool` printed, as a JSON string and a slice of it.
pub fn outputs<'p>(tool: &str, printed: &'p str) -> Vec<&'p str> {
    if tool == WRAPPED.0 && printed.contains(WRAPPED.2) {
        return printed.strip_prefix(WRAPPED.1).and_then(string_at).into_iter().collect();
    }
    let Some((_, start, key)) = FORMS.iter().find(|(name, ..)| *name == tool) else { return Vec::new() };
    printed.split(start).skip(1).filter_map(|result| string_at(result.split_once(key)?.1)).collect()
}

fn string_at(json: &str) -> Option<&str> {
    let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(json)).ok()?.get();
    value.starts_with('"').then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_are_found_at_any_depth() {
        let printed = r#"[{"value":{"wall_time_seconds":1,"output":"a \"wall_time_seconds\":"}},{"output":"other"},
            {"wall_time_seconds": 2, "exit_code": 3, "output": "b"}, {"wall_time_seconds":3,"output":"cut"#;
        assert_eq!(outputs("exec", printed), [r#""a \"wall_time_seconds\":""#, r#""b""#]);
        assert!(outputs("bash", printed).is_empty());
    }
}
