//! Answers that stream, break, stall or lose their reader.

use std::thread::sleep;
use std::time::Duration;

use crate::forwarding::gzip;
use crate::rig::bodies::{FIRST_EVENT, LAST_EVENT, MESSAGES, NEXT_EVENT};
use crate::rig::{Message, Mock, Proxy, Wire};

const KEEP_ALIVE: &str = ": keep-alive\n\n";
const CHUNKED_HEAD: &str =
    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";
const UNFRAMED_HEAD: &str = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n";

/// A proxy of its own, so that no connection is left over, and both ends of one request.
fn exchange(arguments: &[&str]) -> (Proxy, Wire, Wire) {
    let mock = Mock::manual();
    let proxy = Proxy::start(&mock.url(), arguments);
    let client = proxy.open(MESSAGES, "", "{}");
    (proxy, client, mock.next())
}

pub fn begin_answer(client: &mut Wire, upstream: &mut Wire) {
    upstream.start_stream();
    upstream.send_chunk(FIRST_EVENT);
    assert_eq!(client.read_head().unwrap().status(), 200);
    assert_eq!(client.read_chunk().unwrap(), FIRST_EVENT.as_bytes());
}

pub fn end_answer(client: &mut Wire, upstream: &mut Wire) {
    upstream.send_chunk(LAST_EVENT);
    upstream.send_chunk("");
    assert_eq!(client.read_stream(), (LAST_EVENT.into(), true));
}

fn assert_retryable(answer: &Message, status: u16) {
    assert_eq!((answer.status(), answer.header("x-should-retry")), (status, Some("true")));
    assert_eq!(answer.json()["type"], "error");
}

#[test]
fn each_chunk_arrives_before_the_next_is_sent() {
    let (_proxy, mut client, mut upstream) = exchange(&[]);
    begin_answer(&mut client, &mut upstream);
    for chunk in [KEEP_ALIVE, &NEXT_EVENT[..40], &NEXT_EVENT[40..]] {
        upstream.send_chunk(chunk);
        assert_eq!(client.read_chunk().unwrap(), chunk.as_bytes());
    }
    end_answer(&mut client, &mut upstream);
}

#[test]
fn a_hundred_streams_are_open_at_once() {
    let mock = Mock::manual();
    let proxy = Proxy::start(&mock.url(), &[]);
    let mut streams: Vec<_> = (0..100).map(|_| (proxy.open(MESSAGES, "", "{}"), mock.next())).collect();
    streams.iter_mut().for_each(|(client, upstream)| begin_answer(client, upstream));
    assert_eq!(proxy.stats()["open_requests"], 100);
    streams.iter_mut().rev().for_each(|(client, upstream)| end_answer(client, upstream));
    proxy.wait_until_idle();
}

#[test]
fn a_stream_that_ends_early_is_broken_however_it_ends() {
    let cut = format!("{CHUNKED_HEAD}{:x}\r\n{FIRST_EVENT}\r\n", FIRST_EVENT.len());
    for sent in [&cut, &format!("{cut}0\r\n\r\n"), &format!("{UNFRAMED_HEAD}{FIRST_EVENT}")] {
        let (proxy, mut client, mut upstream) = exchange(&[]);
        upstream.send(sent);
        drop(upstream);
        assert_eq!(client.read_head().unwrap().status(), 200);
        assert_eq!(client.read_stream(), (FIRST_EVENT.into(), false));
        assert_eq!(proxy.stats()["upstream_failures"], 1);
    }
}

#[test]
fn a_plain_body_that_ends_early_is_broken() {
    let (_proxy, mut client, mut upstream) = exchange(&[]);
    upstream.send("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{");
    drop(upstream);
    assert!(client.read_message().is_err());
}

#[test]
fn a_stream_that_closes_before_its_first_event_can_be_retried() {
    for sent in
        ["", CHUNKED_HEAD, &format!("{CHUNKED_HEAD}0\r\n\r\n"), &format!("{UNFRAMED_HEAD}{KEEP_ALIVE}")]
    {
        let (_proxy, mut client, mut upstream) = exchange(&[]);
        upstream.send(sent);
        drop(upstream);
        assert_retryable(&client.read_message().unwrap(), 502);
    }
}

#[test]
fn a_complete_but_empty_answer_passes() {
    let events = [KEEP_ALIVE, FIRST_EVENT, LAST_EVENT].concat();
    let no_length = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: 0\r\n\r\n";
    for (head, body) in [(UNFRAMED_HEAD, &*events), (UNFRAMED_HEAD, "data: [DONE]\n\n"), (no_length, "")] {
        let (_proxy, mut client, mut upstream) = exchange(&[]);
        upstream.send([head, body].concat());
        drop(upstream);
        let answer = client.read_message().unwrap();
        assert_eq!((answer.status(), answer.text()), (200, body));
    }
}

#[test]
fn a_compressed_stream_is_watched_and_passed_as_it_is() {
    for (events, is_whole) in [([FIRST_EVENT, LAST_EVENT], true), ([FIRST_EVENT, NEXT_EVENT], false)] {
        let (_proxy, mut client, mut upstream) = exchange(&[]);
        let packed = gzip(events.concat().as_bytes());
        upstream.send(UNFRAMED_HEAD.replace("Connection: close", "Content-Encoding: gzip"));
        upstream.send(&packed);
        drop(upstream);
        assert_eq!(client.read_head().unwrap().header("content-encoding"), Some("gzip"));
        assert_eq!(client.read_stream(), (packed, is_whole));
    }
}

#[test]
fn comments_without_end_are_not_held_without_end() {
    let (_proxy, mut client, mut upstream) = exchange(&[]);
    upstream.start_stream();
    upstream.send_chunk(KEEP_ALIVE.repeat(5000));
    assert_eq!(client.read_head().unwrap().status(), 200);
}

#[test]
fn data_puts_off_a_stall_and_keep_alives_do_not() {
    let (_proxy, mut client, mut upstream) = exchange(&["--stall-timeout", "2"]);
    begin_answer(&mut client, &mut upstream);
    let mut send_slowly = |upstream: &mut Wire, chunk: &str| {
        sleep(Duration::from_millis(100));
        upstream.send_chunk(chunk) && client.read_chunk().is_ok_and(|read| read == chunk.as_bytes())
    };
    assert!((0..25).all(|_| send_slowly(&mut upstream, NEXT_EVENT)));
    assert!(!(0..100).all(|_| send_slowly(&mut upstream, KEEP_ALIVE)));
    assert!(upstream.is_closed());
}

#[test]
fn a_stall_before_the_first_event_can_be_retried() {
    let exchanges = ["", UNFRAMED_HEAD].map(|sent| {
        let mut exchange = exchange(&["--stall-timeout", "1"]);
        exchange.2.send(sent);
        exchange
    });
    for (_proxy, mut client, mut upstream) in exchanges {
        assert_retryable(&client.read_message().unwrap(), 504);
        assert!(upstream.is_closed());
    }
}

#[test]
fn a_client_that_leaves_cancels_its_request_at_any_stage() {
    let stages: [fn(&mut Wire, &mut Wire); 3] =
        [|_, _| {}, |_, upstream| upstream.start_stream(), begin_answer];
    for reach_stage in stages {
        let (proxy, mut client, mut upstream) = exchange(&[]);
        reach_stage(&mut client, &mut upstream);
        drop(client);
        assert!(upstream.is_closed());
        proxy.wait_until_idle();
        assert_eq!(proxy.stats()["upstream_failures"], 0);
    }
}
