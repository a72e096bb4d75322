//! Starting, failing to start, and stopping.

use std::net::TcpStream;

use assert_cmd::prelude::*;
use predicates::prelude::*;
use predicates::str::contains;
use rustix::process::Signal;

use crate::rig::bodies::MESSAGES;
use crate::rig::{Home, Mock, Proxy, wait_until};
use crate::streams::{begin_answer, end_answer};

#[test]
fn it_is_healthy_on_loopback_without_asking_upstream() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    assert!(proxy.address.ip().is_loopback());
    assert_eq!(proxy.get("/health").json()["status"], "healthy");
    assert!(mock.is_untouched());
}

#[test]
fn mistakes_at_the_start_name_their_cure() {
    let mock = Mock::recording();
    let (url, port) = (mock.url(), mock.address.port().to_string());
    let start = |upstream: &str, arguments: &[&str]| {
        Home::new().headroom(&["proxy", "--upstream", upstream]).args(arguments).assert()
    };
    start(&url, &["--host", "0.0.0.0"]).code(2).stderr(contains("--allow-remote"));
    start(&url, &["--port", &port]).code(2).stderr(contains("own address"));
    start(&Mock::recording().url(), &["--port", &port])
        .code(1)
        .stderr(contains("in use").and(contains("--port")));
    start(&url.replace("//", "//me:hunter2@"), &[])
        .code(2)
        .stderr(contains("password").and(contains("hunter2").not()));
}

#[test]
fn an_unreachable_upstream_is_named_once_and_no_credential_is() {
    // A connected socket keeps its port from other tests, and accepts nothing on it.
    let holder = TcpStream::connect(Mock::recording().address).unwrap();
    let closed = holder.local_addr().unwrap().to_string();
    let proxy = Proxy::start(&format!("http://{closed}"), &[]);
    for _ in 0..2 {
        let answer = proxy.post("/v1/responses?key=hunter2", "Authorization: Bearer hunter2\r\n", "{}");
        let message = answer.json()["error"]["message"].to_string();
        assert_eq!(answer.status(), 502);
        assert!(
            message.contains(&closed) && message.contains("refused") && !message.contains("hunter2"),
            "{message}"
        );
    }
    let stderr = proxy.stop();
    assert!(stderr.matches(&closed).count() == 1 && !stderr.contains("hunter2"), "{stderr}");
}

#[test]
fn a_signal_drains_and_a_second_one_does_not_wait() {
    for signals_twice in [false, true] {
        let mock = Mock::manual();
        let proxy = Proxy::start(&mock.url(), &[]);
        let (mut idle, mut client, mut upstream) =
            (proxy.connect(), proxy.open(MESSAGES, "", "{}"), mock.next());
        begin_answer(&mut client, &mut upstream);
        proxy.signal(Signal::TERM);
        assert!(idle.is_closed());
        wait_until("the port is free", || TcpStream::connect(proxy.address).is_err());
        if signals_twice {
            proxy.signal(Signal::INT);
            assert_eq!(client.read_stream(), (Vec::new(), false));
        } else {
            end_answer(&mut client, &mut upstream);
        }
        assert_eq!(proxy.finish().0.success(), !signals_twice);
    }
}
