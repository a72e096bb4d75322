//! Where a request goes: to `--upstream`, or else to one of two fixed providers.
//!
//! A request supplies a path and a query, never a scheme, host or port.

use std::net::SocketAddr;

use hyper::http::request::Parts;
use hyper::http::uri::PathAndQuery;
use hyper::{StatusCode, Uri};

use super::guard;
use super::provider::Provider;
use super::reply::Refusal;

/// An HTTP or HTTPS URL with no credential and no query.
#[derive(Clone, Debug)]
pub struct BaseUrl(Uri);

impl BaseUrl {
    fn of(provider: Provider) -> Self {
        Self(Uri::from_static(match provider {
            Provider::Anthropic => "https://api.anthropic.com",
            Provider::OpenAi => "https://api.openai.com/v1",
        }))
    }

    /// An error never repeats `text`.
    pub fn parse(text: &str, own_address: SocketAddr) -> Result<Self, &'static str> {
        const EXPECTED: &str = "expected a URL that starts with http:// or https://";
        let url: Uri = text.parse().map_err(|_| EXPECTED)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (url.scheme_str(), url.authority()) else {
            return Err(EXPECTED);
        };
        if authority.as_str().contains('@') || url.query().is_some() {
            return Err("the URL cannot hold a user, password or query; the agent sends its own key");
        }
        let host = authority.host();
        if host.is_empty() || (authority.port().is_none() && authority.as_str() != host) {
            return Err("expected a host, and a port of at most 65535");
        }
        let own_ip = own_address.ip();
        let is_own_host = match guard::ip_address(host) {
            Some(ip) => ip == own_ip || (ip.is_loopback() && own_ip.is_unspecified()),
            None => guard::is_loopback(host) && (own_ip.is_loopback() || own_ip.is_unspecified()),
        };
        if is_own_host && scheme == "http" && authority.port_u16().unwrap_or(80) == own_address.port() {
            return Err("that is the proxy's own address; name the server behind it");
        }
        Ok(Self(url))
    }

    fn join(&self, request: &Uri) -> Option<Uri> {
        let (base, rest) = (self.0.path().trim_end_matches('/'), request.path_and_query()?.as_str());
        // Routers publish their URL with /v1, which clients send as well.
        let base = base.strip_suffix("/v1").filter(|_| rest.starts_with("/v1/")).unwrap_or(base);
        let mut parts = self.0.clone().into_parts();
        parts.path_and_query = Some(PathAndQuery::try_from(format!("{base}{rest}")).ok()?);
        Uri::from_parts(parts).ok()
    }
}

pub fn destination(upstream: Option<&BaseUrl>, request: &Parts) -> Result<Uri, Refusal> {
    let base = upstream.cloned().or_else(|| Provider::of(request).map(BaseUrl::of)).ok_or_else(|| {
        Refusal::new(StatusCode::NOT_FOUND, "no provider is known for this path; name one with --upstream")
    })?;
    base.join(&request.uri).ok_or_else(|| Refusal::new(StatusCode::URI_TOO_LONG, "the URL is too long"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn base(url: &str) -> Result<BaseUrl, &'static str> {
        BaseUrl::parse(url, ([127, 0, 0, 1], 8788).into())
    }

    fn routed(upstream: Option<&str>, path: &str, headers: &[(&str, &str)]) -> Option<String> {
        let request = headers
            .iter()
            .fold(hyper::Request::post(path), |request, &(name, value)| request.header(name, value));
        let upstream = upstream.map(|url| base(url).unwrap());
        destination(upstream.as_ref(), &request.body(()).unwrap().into_parts().0)
            .ok()
            .map(|url| url.to_string())
    }

    #[test]
    fn each_api_goes_to_its_own_provider() {
        let (anthropic, openai) = (Some("https://api.anthropic.com"), Some("https://api.openai.com"));
        for (path, header, provider) in [
            ("/v1/messages?beta=true", ("host", "elsewhere.example"), anthropic),
            ("/v1/messages/count_tokens", ("x-api-key", "k"), anthropic),
            ("/v1/models", ("anthropic-version", "2023-06-01"), anthropic),
            ("/v1/chat/completions", ("authorization", "Bearer sk-ant-k"), anthropic),
            ("/v1/chat/completions", ("x-forwarded-host", "elsewhere.example"), openai),
            ("/v1/files", ("x-api-key", "sk-ant-k"), anthropic),
            ("/v1/responses", ("authorization", "Bearer k"), openai),
            ("/v1/models", ("authorization", "Bearer k"), openai),
            ("/v1/models", ("x-goog-api-key", "k"), None),
            ("/v1beta/models/m:generateContent", ("authorization", "Bearer k"), None),
        ] {
            assert_eq!(routed(None, path, &[header]), provider.map(|origin| format!("{origin}{path}")));
        }
        assert_eq!(routed(None, "/responses", &[]).unwrap(), "https://api.openai.com/v1/responses");
    }

    #[test]
    fn a_path_is_appended_to_the_upstream() {
        for (upstream, path, expected) in [
            (
                "http://router.example:4000/",
                "/v1/messages?a=%2F",
                "http://router.example:4000/v1/messages?a=%2F",
            ),
            ("https://router.example/api/v1/", "/v1/responses", "https://router.example/api/v1/responses"),
            ("https://router.example/api/v1", "/responses", "https://router.example/api/v1/responses"),
            ("http://router.example", "//other.example/x", "http://router.example//other.example/x"),
        ] {
            assert_eq!(routed(Some(upstream), path, &[]).unwrap(), expected);
        }
    }

    #[test]
    fn unusable_upstreams_are_refused() {
        for url in [
            "router.example",
            "ftp://a",
            "http://u:p@a",
            "http://a/?key=k",
            "http://a:70000",
            "http://localhost:8788",
        ] {
            assert!(base(url).is_err(), "{url}");
        }
        assert!(base("http://[::1]:8788").is_ok());
    }
}
