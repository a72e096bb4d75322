//! More clients, or more bytes, than there is room for.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::thread;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::rig::bodies::MESSAGES;
use crate::rig::{Home, Mock, Proxy};

fn proxy_with_files(upstream: &str, current: u64, maximum: u64) -> Proxy {
    let (home, limit) = (Home::new(), Rlimit { current: Some(current), maximum: Some(maximum) });
    let mut command = home.headroom(&["proxy", "--port", "0", "--upstream", upstream]);
    // SAFETY: one system call, which is safe between fork and exec.
    home.start(unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Nofile, limit)?)) })
}

#[test]
fn a_low_limit_on_files_is_raised() {
    let mock = Mock::manual();
    let proxy = proxy_with_files(&mock.url(), 64, 1024);
    let mut open: Vec<_> = (0..100).map(|_| (proxy.open(MESSAGES, "", "{}"), mock.next())).collect();
    for (client, upstream) in &mut open {
        upstream.send_answer("200 OK", "", "{}");
        assert_eq!(client.read_message().unwrap().status(), 200);
    }
}

#[test]
fn under_a_limit_that_cannot_be_raised_clients_wait_and_none_fails() {
    let mock = Mock::<()>::new(|mut wire, _| {
        while wire.read_message().is_ok() {
            thread::sleep(Duration::from_millis(50));
            wire.send_answer("200 OK", "", "{}");
        }
    });
    let proxy = proxy_with_files(&mock.url(), 128, 128);
    let mut clients: Vec<_> = (0..100).map(|_| proxy.open(MESSAGES, "", "{}")).collect();
    assert!(clients.iter_mut().all(|client| client.read_message().unwrap().status() == 200));
}

#[test]
fn idle_connections_make_room_and_a_busy_one_is_served_to_its_end() {
    let mock = Mock::manual();
    let proxy = proxy_with_files(&mock.url(), 128, 128);
    let (mut busy, mut upstream) = (proxy.open(MESSAGES, "", "{}"), mock.next());
    let _idle: Vec<_> = (0..60).map(|_| proxy.connect()).collect();
    assert_eq!(proxy.get("/health").status(), 200);
    upstream.send_answer("200 OK", "", "{}");
    assert_eq!(busy.read_message().unwrap().status(), 200);
}

#[test]
fn a_large_body_waits_for_room_and_a_small_one_does_not() {
    let mock = Mock::recording();
    let proxy = Proxy::start(&mock.url(), &[]);
    let announce = |length: &str| {
        let mut client = proxy.connect();
        client.send(format!(
            "POST /v1/files HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n{length}\r\n\r\n"
        ));
        client
    };
    let mut first = announce("Content-Length: 63000000");
    assert_eq!(first.read_head().unwrap().status(), 100);
    let mut second = announce("Content-Length: 3000000");
    assert_eq!(proxy.post(MESSAGES, "", "{}").status(), 200);
    second.0.get_ref().set_nonblocking(true).unwrap();
    assert!(second.0.read(&mut [0]).is_err(), "it was asked for its body");
    second.0.get_ref().set_nonblocking(false).unwrap();
    drop(first);

    let (body, mut chunked) = (vec![b'x'; 3_000_000], announce("Transfer-Encoding: chunked"));
    assert!(second.read_head().unwrap().status() == 100 && second.send(&body));
    assert!(
        chunked.read_head().unwrap().status() == 100 && chunked.send_chunk(&body) && chunked.send_chunk("")
    );
    assert!([second, chunked].iter_mut().all(|client| client.read_message().unwrap().status() == 200));
    assert_eq!([(); 3].map(|()| mock.next().body.len()), [2, body.len(), body.len()]);
}
