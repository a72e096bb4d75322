//! The answers that the proxy gives itself. None of them can be taken for a model's.

use http_body_util::{Either, Full};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};
use serde_json::json;

use super::coding::MAX_BODY_BYTES;
use super::provider::Provider;
use super::relay::Relay;

pub type Reply = Response<Either<Full<Bytes>, Relay>>;

pub fn json(status: StatusCode, json: Bytes) -> Reply {
    let mut reply = Response::new(Either::Left(json.into()));
    *reply.status_mut() = status;
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    reply
}

/// Why a request gets no answer from upstream.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn too_large() -> Self {
        let megabytes = MAX_BODY_BYTES / 1_000_000;
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the request body is larger than {megabytes} MB"))
    }

    /// An error in the shape that the provider's clients parse.
    pub fn into_reply(self, provider: Option<Provider>) -> Reply {
        let message = format!("headroom proxy: {}", self.message);
        let is_retryable = self.status.is_server_error();
        let body = if provider == Some(Provider::Anthropic) {
            let kind = match self.status {
                StatusCode::FORBIDDEN => "permission_error",
                StatusCode::NOT_FOUND => "not_found_error",
                StatusCode::PAYLOAD_TOO_LARGE => "request_too_large",
                StatusCode::GATEWAY_TIMEOUT => "timeout_error",
                _ if is_retryable => "api_error",
                _ => "invalid_request_error",
            };
            json!({"type": "error", "error": {"type": kind, "message": message}})
        } else {
            let kind = if is_retryable { "server_error" } else { "invalid_request_error" };
            json!({"error": {"message": message, "type": kind, "param": null, "code": null}})
        };
        let mut reply = json(self.status, body.to_string().into());
        if is_retryable {
            // Both providers' SDKs obey this header.
            reply.headers_mut().insert("x-should-retry", HeaderValue::from_static("true"));
        }
        reply
    }
}
