//! Which headers pass, and which bind the body.

use hyper::HeaderMap;
use hyper::header::{CONNECTION, HeaderName};

/// These describe one connection (RFC 9110, 7.6.1), or are answered here.
const HOP_BY_HOP: &[&str] = &[
    "connection",
    "expect",
    "host",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];
const BODY_DIGESTS: &[&str] =
    &["content-digest", "content-md5", "digest", "repr-digest", "x-amz-content-sha256"];

/// The end-to-end headers, in their order.
pub fn end_to_end(headers: &HeaderMap) -> HeaderMap {
    let listed =
        || headers.get_all(CONNECTION).iter().flat_map(|list| list.as_bytes().split(|&byte| byte == b','));
    let passes = |name: &HeaderName| {
        !HOP_BY_HOP.contains(&name.as_str())
            && !listed().any(|listed| listed.trim_ascii().eq_ignore_ascii_case(name.as_ref()))
    };
    headers
        .iter()
        .filter(|(name, _)| passes(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

/// Whether a changed body would contradict a header.
pub fn seal_the_body(headers: &HeaderMap) -> bool {
    BODY_DIGESTS.iter().any(|&name| headers.contains_key(name))
}
