//! The APIs whose requests are rewritten, known by their paths.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Anthropic Messages.
    Messages,
    /// OpenAI Chat Completions.
    Chat,
    /// OpenAI Responses.
    Responses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub api: Api,
    /// False where tokens are only counted, so that none are saved yet.
    pub reaches_model: bool,
}

/// How paths end. What comes before is a router's own affair.
const ENDPOINTS: &[(&str, Api, bool)] = &[
    ("/messages", Api::Messages, true),
    ("/messages/count_tokens", Api::Messages, false),
    ("/count-tokens:rawPredict", Api::Messages, false),
    (":rawPredict", Api::Messages, true),
    (":streamRawPredict", Api::Messages, true),
    ("/chat/completions", Api::Chat, true),
    ("/responses", Api::Responses, true),
    ("/responses/compact", Api::Responses, true),
    ("/responses/input_tokens", Api::Responses, false),
];

impl Endpoint {
    pub fn of(path: &str) -> Option<Self> {
        // OpenAI's threads have messages of another form, and so have Vertex's other publishers.
        if path.contains("/threads/") || (path.ends_with("awPredict") && !path.contains("/anthropic/")) {
            return None;
        }
        let found = ENDPOINTS.iter().find(|(end, ..)| path.ends_with(end));
        found.map(|&(_, api, reaches_model)| Self { api, reaches_model })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_is_ignored_and_other_messages_are_not_anthropics() {
        let api = |path: &str| Endpoint::of(path).map(|endpoint| endpoint.api);
        assert_eq!(api("/anthropic/v1/messages"), Some(Api::Messages));
        assert_eq!(api("/backend-api/codex/responses"), Some(Api::Responses));
        assert_eq!(api("/api/messages"), Some(Api::Messages));
        let vertex = |publisher| {
            format!("/v1/projects/p/locations/l/publishers/{publisher}/models/m:streamRawPredict")
        };
        assert_eq!(
            [vertex("anthropic"), vertex("mistralai")].map(|path| api(&path)),
            [Some(Api::Messages), None]
        );
        assert_eq!(api("/v1/threads/thread_1/messages"), None);
        assert_eq!(api("/v1/messages/batches"), None);
    }
}
