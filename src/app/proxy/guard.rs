//! Keeps web pages away from the proxy, and lets no request name its own destination.
//!
//! A page can send requests to loopback, or point a name of its own there. A browser then gives it
//! away by `Origin`, `Sec-Fetch-Site` or that name in `Host`.

use std::net::IpAddr;

use hyper::header::{HOST, ORIGIN, UPGRADE};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{Method, StatusCode};

use super::reply::Refusal;

pub struct Guard {
    /// Whether `Host` may be any IP address.
    pub allows_remote: bool,
    /// The names that `Host` may have, besides `localhost`.
    pub names: Vec<String>,
}

impl Guard {
    pub(super) fn admit(&self, request: &Parts) -> Result<(), Refusal> {
        let headers = &request.headers;
        let refuse = |status, message: &str| Err(Refusal::new(status, message));
        if request.method == Method::CONNECT
            || request.uri.authority().is_some()
            || !request.uri.path().starts_with('/')
        {
            return refuse(
                StatusCode::BAD_REQUEST,
                "use this address as the API's base URL, not as HTTP_PROXY",
            );
        }
        let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        if !host.is_some_and(|host| self.answers_to(host.host())) {
            return refuse(StatusCode::FORBIDDEN, "foreign Host refused; --allow-host NAME admits a name");
        }
        if headers.contains_key(ORIGIN) || headers.get("sec-fetch-site").is_some_and(|site| site != "none") {
            return refuse(StatusCode::FORBIDDEN, "requests from web pages are refused");
        }
        // On this status Codex turns to HTTP at once.
        if headers.get(UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket")) {
            return refuse(StatusCode::UPGRADE_REQUIRED, "WebSocket is not supported; use HTTP");
        }
        Ok(())
    }

    fn answers_to(&self, host: &str) -> bool {
        is_loopback(host)
            || (self.allows_remote && ip_address(host).is_some())
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}

/// `host` is written as in a URL.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost") || ip_address(host).is_some_and(|address| address.is_loopback())
}

pub fn ip_address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remote_use_admits_addresses_but_only_listed_names() {
        let hosts = ["LocalHost", "[::1]", "192.0.2.7", "Sidecar", "localhost.example"];
        let local = Guard { allows_remote: false, names: Vec::new() };
        let remote = Guard { allows_remote: true, names: vec!["sidecar".into()] };
        assert_eq!(hosts.map(|host| local.answers_to(host)), [true, true, false, false, false]);
        assert_eq!(hosts.map(|host| remote.answers_to(host)), [true, true, true, true, false]);
    }
}
