//! Headers, statuses and bodies that pass as they are.

use std::io::{Read, Write};

use crate::rig::bodies::{MESSAGES, build_request};
use crate::rig::{ANSWER, Mock, Proxy};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn end_to_end_headers_arrive_in_their_case_and_order() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&format!("{}/router/v1", mock.url()), &[]);
    let kept =
        "X-Api-Key: k\r\nanthropic-beta: a\r\nanthropic-beta: b\r\nAccept-Encoding: br\r\nX-Name: Zoë\r\n";
    let dropped = "Connection: keep-alive, X-Hop\r\nX-Hop: 1\r\nProxy-Authorization: p\r\nTE: trailers\r\n";
    let answer = proxy.post("/v1/messages?beta=true&a=%2f", &format!("{dropped}{kept}"), build_request(1));
    assert_eq!(answer.text(), ANSWER);

    let seen = mock.next();
    assert_eq!(seen.start, "POST /router/v1/messages?beta=true&a=%2f HTTP/1.1");
    let headers: String = seen.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    assert_eq!(headers, format!("{kept}Content-Length: {}\r\nHost: {}\r\n", seen.body.len(), mock.address));
    assert!(seen.body.len() < 1000);
}

#[test]
fn what_is_not_understood_goes_through_untouched() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let body = build_request(1).into_bytes();
    for (path, headers, body) in [
        ("/v1/embeddings", "", &body[..]),
        (MESSAGES, "", &body[..body.len() - 1]),
        (MESSAGES, "", b"\xff\xfe{"),
        (MESSAGES, "", b""),
        (MESSAGES, "Content-Encoding: br\r\n", &body),
        (MESSAGES, "Content-Encoding: gzip\r\n", &body),
        (MESSAGES, "Content-Encoding: gzip\r\n", &gzip(br#"{"messages":[]}"#)),
        (MESSAGES, "Content-Digest: sha-256=:AA==:\r\n", &body),
    ] {
        assert_eq!(proxy.post(path, headers, body).text(), ANSWER);
        assert_eq!(mock.next().body, body, "{path} {headers}");
    }
    assert_eq!(proxy.get("/v1/models?limit=1").text(), ANSWER);
    let seen = mock.next();
    assert_eq!((&*seen.start, seen.headers.len()), ("GET /v1/models?limit=1 HTTP/1.1", 1));
}

#[test]
fn compressed_and_chunked_requests_are_rewritten_like_plain_ones() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let body = build_request(1).into_bytes();
    proxy.post(MESSAGES, "", &body);
    let plain = mock.next().body;

    proxy.post(MESSAGES, "Content-Encoding: zstd\r\n", zstd::encode_all(&*body, 3).unwrap());
    let seen = mock.next();
    assert_eq!(seen.header("content-encoding"), Some("zstd"));
    assert_eq!(zstd::decode_all(&*seen.body).unwrap(), plain);

    proxy.post(MESSAGES, "Content-Encoding: GZIP\r\n", gzip(&body));
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&*mock.next().body).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain);

    let mut client = proxy.connect();
    client.send("POST /v1/messages HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n");
    client.send("Expect: 100-continue\r\n\r\n");
    assert_eq!(client.read_head().unwrap().status(), 100);
    assert!(body.chunks(999).chain([&[][..]]).all(|chunk| client.send_chunk(chunk)));
    assert_eq!(mock.next().body, plain);
}

#[test]
fn errors_and_redirects_pass_as_they_are() {
    let (mock, elsewhere) = (Mock::manual(), Mock::recording());
    let proxy = Proxy::start(&mock.url(), &[]);
    let headers =
        format!("Location: {}\r\nRetry-After: 7\r\nContent-Type: text/event-stream\r\n", elsewhere.url());
    for status in ["307 Temporary Redirect", "401 Unauthorized", "429 Slow Down", "529 Overloaded"] {
        let mut client = proxy.open(MESSAGES, "", "{}");
        mock.next().send_answer(status, &format!("Connection: close\r\n{headers}"), "not now");
        let answer = client.read_message().unwrap();
        assert_eq!((&*answer.start, answer.text()), (&*format!("HTTP/1.1 {status}"), "not now"));
        let seen: String =
            answer.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        assert_eq!(seen, format!("{headers}Content-Length: 7\r\n"));
    }
    assert!(elsewhere.is_untouched());
}

#[test]
fn a_disabled_proxy_only_forwards() {
    let mock = Mock::recording();
    let proxy = crate::rig::Home::new().proxy(&mock.url(), &[], &[("HEADROOM_DISABLE", "1")]);
    proxy.post(MESSAGES, "", build_request(1));
    assert_eq!(mock.next().text(), build_request(1));
}
