//! An HTTPS upstream with a certificate made here, reached directly and through a tunnel.

use std::io::{self, BufReader};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::{fs, thread};

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::rig::bodies::MESSAGES;
use crate::rig::{ANSWER, Home, Message, Mock, Wire};

/// The mock, and its certificate as PEM.
fn https_mock() -> (Mock<Message>, String) {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "ring is the only provider that is built")]
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![made.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    let mock = Mock::new(move |wire, report| {
        let session = ServerConnection::new(Arc::clone(&config)).unwrap();
        let mut wire = Wire(BufReader::new(StreamOwned::new(session, wire.0.into_inner())));
        while let Ok(request) = wire.read_message() {
            report(request);
            wire.send_answer("200 OK", "", ANSWER);
        }
    });
    (mock, made.cert.pem())
}

/// Reports each CONNECT, and joins it to `destination` whatever it asks for.
fn tunnel_to(destination: SocketAddr) -> Mock<Message> {
    Mock::new(move |mut wire, report| {
        report(wire.read_head().unwrap());
        wire.send("HTTP/1.1 200 OK\r\n\r\n");
        let (near, far) = (wire.0.into_inner(), TcpStream::connect(destination).unwrap());
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &near, &mut &far));
            scope.spawn(|| io::copy(&mut &far, &mut &near));
        });
    })
}

fn post(mock: &Mock<Message>, trusted: &str, variables: &[(&str, &str)]) -> Message {
    let home = Home::new();
    let file = home.path().join("trusted.pem");
    fs::write(&file, trusted).unwrap();
    let variables = [variables, &[("SSL_CERT_FILE", file.to_str().unwrap())]].concat();
    home.proxy(&format!("https://localhost:{}", mock.address.port()), &[], &variables)
        .post(MESSAGES, "", "{}")
}

#[test]
fn only_a_trusted_certificate_gets_the_request() {
    let (mock, certificate) = https_mock();
    for (trusted, cause) in [(&*https_mock().1, "invalid peer certificate"), ("", "SSL_CERT_FILE")] {
        let answer = post(&mock, trusted, &[]);
        assert!(answer.status() == 502 && answer.text().contains(cause), "{}", answer.text());
    }
    assert!(mock.is_untouched());
    assert_eq!(post(&mock, &certificate, &[]).text(), ANSWER);
}

#[test]
fn https_proxy_and_no_proxy_are_honoured() {
    let (mock, certificate) = https_mock();
    let tunnel = tunnel_to(mock.address);
    let url = format!("http://me:pw@{}", tunnel.address);
    assert_eq!(post(&mock, &certificate, &[("HTTPS_PROXY", &url)]).text(), ANSWER);
    let connect = tunnel.next();
    assert_eq!(connect.start, format!("CONNECT localhost:{} HTTP/1.1", mock.address.port()));
    assert_eq!(connect.header("proxy-authorization"), Some("Basic bWU6cHc="));
    assert_eq!(mock.next().header("proxy-authorization"), None);

    assert_eq!(post(&mock, &certificate, &[("HTTPS_PROXY", &url), ("NO_PROXY", "localhost")]).text(), ANSWER);
    assert!(tunnel.is_untouched());
}
