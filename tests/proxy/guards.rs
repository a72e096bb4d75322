//! Requests that the proxy refuses. Every address in them is a mock of ours or reserved for examples.

use crate::rig::bodies::MESSAGES;
use crate::rig::{ANSWER, Mock, Proxy};

const MAX_BODY_BYTES: usize = 64_000_000;

#[test]
fn web_pages_foreign_hosts_and_websockets_are_refused() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &["--allow-host", "sidecar"]);
    let status =
        |path: &str, headers: &str| proxy.ask(&format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n")).status();
    for (headers, expected) in [
        ("Host: site.example:8788", 403),
        ("Host: 192.0.2.7", 403),
        ("Accept: */*", 403),
        ("Host: localhost\r\nOrigin: https://site.example", 403),
        ("Host: localhost\r\nOrigin: null", 403),
        ("Host: localhost\r\nSec-Fetch-Site: cross-site", 403),
        ("Host: localhost\r\nConnection: Upgrade\r\nUpgrade: WebSocket", 426),
    ] {
        assert_eq!(["/v1/responses", "/stats"].map(|path| status(path, headers)), [expected; 2], "{headers}");
    }
    assert!(mock.is_untouched());
    for headers in ["Host: 127.0.0.1:1", "Host: [::1]:8788\r\nSec-Fetch-Mode: cors", "Host: sidecar:8788"] {
        assert_eq!(status("/v1/models", headers), 200, "{headers}");
    }
}

#[test]
fn a_request_cannot_choose_its_upstream() {
    let (mock, other) = (Mock::recording(), Mock::recording());
    let proxy = Proxy::start(&mock.url(), &[]);
    let (address, url) = (other.address, other.url());
    let ask = |target: String| {
        let headers = format!("Host: {address}\r\nX-Forwarded-Host: {address}\r\nX-Headroom-Base-Url: {url}");
        proxy.ask(&format!("{target} HTTP/1.1\r\n{headers}\r\n\r\n"))
    };
    assert_eq!(ask(format!("GET {url}/v1/models")).status(), 400);
    assert_eq!(ask(format!("CONNECT {address}")).status(), 400);
    for path in ["/v1/models".into(), format!("//{address}/v1/models"), format!("/@{address}/")] {
        assert_eq!(ask(format!("GET {path}")).text(), ANSWER);
        assert_eq!(mock.next().start, format!("GET {path} HTTP/1.1"));
    }
    assert!(other.is_untouched());
}

#[test]
fn an_oversized_body_is_refused_from_its_head_in_the_apis_shape() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let refusal = |path: &str| {
        let length = MAX_BODY_BYTES + 1;
        let answer = proxy
            .ask(&format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"));
        assert_eq!((answer.status(), answer.header("x-should-retry")), (413, None));
        assert!(answer.json()["error"]["message"].as_str().unwrap().contains("64 MB"));
        answer.json()
    };
    let (anthropic, openai) = (refusal(MESSAGES), refusal("/v1/responses"));
    assert!(anthropic["type"] == "error" && anthropic["error"]["type"] == "request_too_large");
    assert!(openai["type"].is_null() && openai["error"]["type"] == "invalid_request_error");
    assert!(mock.is_untouched());
}

#[test]
fn a_body_that_stalls_is_not_forwarded() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &["--stall-timeout", "1"]);
    let answer = proxy.ask("POST /v1/messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{");
    assert!(answer.status() == 408 && mock.is_untouched());
}

#[test]
fn the_limit_holds_for_chunks_and_after_decompression() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let body = vec![0; MAX_BODY_BYTES + 1];
    // A client that reads only once it has written everything still gets the answer.
    assert_eq!(proxy.post(MESSAGES, "", &body).status(), 413);
    let mut client = proxy.connect();
    client.send("POST /v1/messages HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n");
    assert!(body.chunks(1 << 20).all(|chunk| client.send_chunk(chunk)));
    assert_eq!(client.read_message().unwrap().status(), 413);

    let post_packed =
        |body| proxy.post(MESSAGES, "Content-Encoding: zstd\r\n", zstd::bulk::compress(body, 1).unwrap());
    assert_eq!(post_packed(&body).status(), 413);
    assert!(mock.is_untouched());
    assert_eq!(post_packed(&body[1..]).status(), 200);
}
