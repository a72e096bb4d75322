//! Whose API a request is for.

use hyper::header::AUTHORIZATION;
use hyper::http::request::Parts;

use super::api::{Api, Endpoint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
}

impl Provider {
    /// `None` rather than a guess, which would hand a credential to a stranger.
    pub fn of(request: &Parts) -> Option<Self> {
        let path = request.uri.path();
        let authorization = request.headers.get(AUTHORIZATION).map(|value| value.as_bytes());
        // Vertex's clients send Anthropic's headers with Google's token.
        if path.contains("/publishers/") {
            return None;
        }
        if request.headers.contains_key("anthropic-version")
            || request.headers.get("x-api-key").is_some_and(|key| key.as_bytes().starts_with(b"sk-ant-"))
            || authorization.is_some_and(|value| value.starts_with(b"Bearer sk-ant-"))
        {
            return Some(Self::Anthropic);
        }
        match Endpoint::of(path).map(|endpoint| endpoint.api) {
            Some(Api::Messages) => path.contains("/v1/messages").then_some(Self::Anthropic),
            Some(Api::Chat | Api::Responses) => Some(Self::OpenAi),
            None if path.starts_with("/v1/messages/") => Some(Self::Anthropic),
            None => (path.starts_with("/v1/") && authorization.is_some()).then_some(Self::OpenAi),
        }
    }
}
