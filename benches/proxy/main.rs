//! The figures of `headroom proxy`, against a mock upstream on loopback: `cargo bench --bench proxy`.
#![allow(clippy::unwrap_used)]

#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/proxy/rig/mod.rs"]
mod rig;

use std::process::Command;
use std::time::{Duration, Instant};

use headroom::app::proxy::Api;
use rig::bodies::{
    APIS, FIRST_EVENT, LAST_EVENT, MESSAGES, NEXT_EVENT, build_log, build_request, request, turn,
};
use rig::{ANSWER, Mock, Proxy, Wire};

const STARTS: usize = 30;
const STREAMS: usize = 100;
const EVENTS_PER_STREAM: usize = 100;
/// The first third fill the cache.
const REQUESTS: usize = 15_000;
/// The header that tells the mock how to answer.
const SCRIPT: &str = "x-script";

fn main() {
    let upstream = scripted_upstream();
    start_up(&upstream);
    for (api, path) in APIS {
        added_time(&upstream, api, path, 1, 300);
        added_time(&upstream, api, path, 100, 30);
    }
    streams();
    endurance(&upstream);
}

fn start_up(upstream: &Mock) {
    let start = || {
        let proxy = Proxy::start(&upstream.url(), &[]);
        assert_eq!(proxy.get("/health").status(), 200);
        proxy
    };
    let times = (0..STARTS).map(|_| timed(start)).collect();
    println!("time to healthy: {:.1} ms (median of {STARTS})", median_ms(times));
    println!("idle memory: {:.1} MB", resident_mb(&start()));
}

/// Compares requests of `results` build logs, 10 KB each, with the same sent straight to the mock.
fn added_time(upstream: &Mock, api: Api, path: &str, results: usize, rounds: usize) {
    let proxy = Proxy::start(&upstream.url(), &[]);
    let (mut direct, mut proxied) = (Wire::connect(upstream.address), proxy.connect());
    let (mut times, mut size_bytes) = ([const { Vec::new() }; 3], 0);
    for round in 0..rounds {
        let turns: Vec<_> = (0..results).map(|id| turn(api, id, build_log(round * results + id))).collect();
        let body = request(api, &turns);
        size_bytes = body.len();
        let round_trip = |wire: &mut Wire| {
            timed(|| {
                wire.send_post(path, "", &body);
                assert_eq!(wire.read_message().unwrap().text(), ANSWER);
            })
        };
        times[0].push(round_trip(&mut direct));
        times[1].push(round_trip(&mut proxied));
        times[2].push(round_trip(&mut proxied));
    }
    assert_eq!(proxy.stats()["results_shrunk"], rounds * results);
    let [direct, unseen, seen] = times.map(median_ms);
    println!(
        "added to {} KB at {path}: {:.2} ms seen, {:.2} ms unseen (direct: {direct:.2} ms; medians of {rounds}); then {:.1} MB",
        size_bytes / 1000,
        seen - direct,
        unseen - direct,
        resident_mb(&proxy),
    );
}

fn streams() {
    let mock = Mock::manual();
    let proxy = Proxy::start(&mock.url(), &[]);
    let open = |number| {
        let (mut client, mut upstream) = (proxy.open(MESSAGES, "", build_request(number)), mock.next());
        upstream.start_stream();
        upstream.send_chunk(FIRST_EVENT);
        client.read_head().and_then(|_| client.read_chunk()).unwrap();
        (client, upstream)
    };
    let mut streams: Vec<_> = (0..STREAMS).map(open).collect();
    let mut times = Vec::new();
    for _ in 0..EVENTS_PER_STREAM {
        times.push(timed(|| {
            assert!(streams.iter_mut().all(|(_, upstream)| upstream.send_chunk(NEXT_EVENT)));
            assert!(
                streams.iter_mut().all(|(client, _)| client.read_chunk().unwrap() == NEXT_EVENT.as_bytes())
            );
        }));
    }
    let memory_mb = resident_mb(&proxy);
    for (client, upstream) in &mut streams {
        assert!(upstream.send_chunk(LAST_EVENT) && upstream.send_chunk("") && client.read_stream().1);
    }
    println!(
        "{STREAMS} open streams: {memory_mb:.1} MB; one event on each takes {:.2} ms in all",
        median_ms(times)
    );
}

/// Every request has three results that the proxy has not seen.
fn endurance(upstream: &Mock) {
    let proxy = Proxy::start(&upstream.url(), &[]);
    println!("memory over {REQUESTS} requests, of which 1 in 5 is abandoned and 3 in 5 fail upstream:");
    for number in 1..=REQUESTS {
        let script = ["stream", "hang", "break", "close", "overloaded"][number % 5];
        let turns = [0, 1, 2].map(|id| turn(Api::Messages, id, build_log(number)));
        let mut client =
            proxy.open(MESSAGES, &format!("{SCRIPT}: {script}\r\n"), request(Api::Messages, &turns));
        match script {
            "hang" => assert_eq!(client.read_head().unwrap().status(), 200),
            "break" => assert!(client.read_message().is_err()),
            _ => assert_eq!(client.read_message().unwrap().status() == 200, script == "stream"),
        }
        drop(client);
        if number % 2500 == 0 {
            proxy.wait_until_idle();
            let cache_mb = proxy.stats()["cache_bytes"].as_f64().unwrap() / 1e6;
            println!(
                "  after {number:>5}: {:.1} MB, of which {cache_mb:.1} MB are cache",
                resident_mb(&proxy)
            );
        }
    }
}

fn scripted_upstream() -> Mock {
    Mock::new(|mut wire, _| {
        while let Ok(request) = wire.read_message() {
            match request.header(SCRIPT) {
                None => wire.send_answer("200 OK", "", ANSWER),
                Some("overloaded") => wire.send_answer("529 Overloaded", "", "{}"),
                Some("close") => return,
                Some(script) => {
                    wire.start_stream();
                    wire.send_chunk(FIRST_EVENT);
                    match script {
                        "stream" => assert!(wire.send_chunk(LAST_EVENT) && wire.send_chunk("")),
                        "hang" => assert!(wire.is_closed()),
                        _ => return,
                    }
                }
            }
        }
    })
}

/// Leaves out the time that dropping the result takes.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    let _result = work();
    started.elapsed()
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

fn resident_mb(proxy: &Proxy) -> f64 {
    let ps = Command::new("ps").args(["-o", "rss=", "-p", &proxy.child.id().to_string()]).output().unwrap();
    str::from_utf8(&ps.stdout).unwrap().trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}
