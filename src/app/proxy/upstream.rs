//! Connections to the upstream: pooled HTTP/1.1, with the system's certificates and `HTTPS_PROXY`.
//!
//! Nothing here follows a redirect, adds a header other than `Host`, or decodes an answer.

use std::error::Error;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::{Request, Response, Uri};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tower_service::Service;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Keeps a NAT from forgetting the connection while a model thinks.
const TCP_KEEPALIVE: Duration = Duration::from_secs(30);
/// Under the minute after which load balancers close an idle connection.
const IDLE_TIMEOUT: Duration = Duration::from_secs(50);
const MAX_IDLE_CONNECTIONS: usize = 8;

type Client = hyper_util::client::legacy::Client<HttpsConnector<Dialer>, Full<Bytes>>;

/// Connects on first use, since reading the certificates takes longer than all the rest of start-up.
#[derive(Default)]
pub struct Upstream {
    client: OnceCell<Client>,
}

impl Upstream {
    /// All requests must have the same scheme.
    pub async fn send(&self, request: Request<Full<Bytes>>) -> Result<Response<Incoming>> {
        let is_https = request.uri().scheme_str() == Some("https");
        let client = self.client.get_or_try_init(async || client(is_https)).await?;
        Ok(client.request(request).await?)
    }
}

fn client(is_https: bool) -> Result<Client> {
    let roots = if is_https { system_roots()? } else { RootCertStore::empty() };
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    let tls = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    tcp.set_keepalive(Some(TCP_KEEPALIVE));
    let tls = Arc::new(tls);
    let dialer = Dialer { tcp, tls: Arc::clone(&tls), proxies: is_https.then(|| Matcher::from_env().into()) };
    Ok(hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIMEOUT)
        .pool_max_idle_per_host(MAX_IDLE_CONNECTIONS)
        .http1_preserve_header_case(true)
        .build(HttpsConnector::from((dialer, tls))))
}

fn system_roots() -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    ensure!(!roots.is_empty(), "no CA certificates found; install ca-certificates, or check SSL_CERT_FILE");
    Ok(roots)
}

type Stream = MaybeHttpsStream<TokioIo<TcpStream>>;

/// Opens a connection, through a tunnel if the environment names a proxy for it.
#[derive(Clone)]
struct Dialer {
    tcp: HttpConnector,
    /// For a proxy that is itself reached by HTTPS.
    tls: Arc<ClientConfig>,
    proxies: Option<Arc<Matcher>>,
}

impl Dialer {
    async fn dial(mut self, destination: Uri) -> Result<Stream> {
        match self.proxies.as_ref().and_then(|proxies| proxies.intercept(&destination)) {
            Some(proxy) => self.tunnel(&proxy, destination).await.context("through HTTPS_PROXY"),
            None => Ok(MaybeHttpsStream::Http(self.tcp.call(destination).await?)),
        }
    }

    async fn tunnel(self, proxy: &Intercept, destination: Uri) -> Result<Stream> {
        ensure!(matches!(proxy.uri().scheme_str(), Some("http" | "https")), "SOCKS is not supported");
        let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpsConnector::from((self.tcp, self.tls)));
        if let Some(credential) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credential.clone());
        }
        Ok(tunnel.call(destination).await?)
    }
}

impl Service<Uri> for Dialer {
    type Response = Stream;
    type Error = Box<dyn Error + Send + Sync>;
    type Future = Pin<Box<dyn Future<Output = Result<Stream, Self::Error>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, destination: Uri) -> Self::Future {
        let dialer = self.clone();
        Box::pin(async move { Ok(dialer.dial(destination).await?) })
    }
}
