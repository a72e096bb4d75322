//! One request, from its head to the start of its answer.
//!
//! When a client leaves, hyper drops the future of its exchange, and with it the upstream request.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Either};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::CONTENT_LENGTH;
use hyper::http::request::Parts;
use hyper::{Method, Request, Response, StatusCode, Version};
use serde_json::json;
use tokio::time::timeout;

use super::api::{Api, Endpoint};
use super::budget::{self, Budget, Room};
use super::coding::{Coding, MAX_BODY_BYTES};
use super::guard::Guard;
use super::monitor::{Monitor, OpenRequest};
use super::provider::Provider;
use super::relay::{Break, Relay};
use super::reply::{self, Refusal, Reply};
use super::rewrite::Rewriter;
use super::route::{self, BaseUrl};
use super::upstream::Upstream;
use super::{compress, headers};
use crate::app::config::Mode;
use crate::app::config::Settings;

pub struct Config {
    pub address: SocketAddr,
    pub guard: Guard,
    /// `None` for each API's own provider.
    pub upstream: Option<BaseUrl>,
    pub stall_timeout: Duration,
    /// `None` to shrink nothing.
    pub settings: Option<Settings>,
}

/// How long the rest of a refused body is read and dropped. Closing a connection with unread input
/// resets it, and a client that is still writing would never see our answer.
const MAX_LINGER: Duration = Duration::from_secs(10);

pub struct Proxy {
    guard: Guard,
    base_url: Option<BaseUrl>,
    stall_timeout: Duration,
    rewriter: Option<Rewriter>,
    budget: Budget,
    upstream: Upstream,
    pub monitor: Arc<Monitor>,
}

impl Proxy {
    pub fn new(config: Config) -> Self {
        let is_silent = config.settings.as_ref().is_some_and(|settings| settings.mode == Mode::Silent);
        Self {
            guard: config.guard,
            base_url: config.upstream,
            stall_timeout: config.stall_timeout,
            rewriter: config.settings.map(Rewriter::new),
            budget: Budget::new(config.stall_timeout),
            upstream: Upstream::default(),
            monitor: Monitor::new(is_silent).into(),
        }
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        let (head, mut body) = request.into_parts();
        let provider = Provider::of(&head);
        let reply =
            self.dispatch(head, &mut body).await.unwrap_or_else(|refusal| refusal.into_reply(provider));
        if !body.is_end_stream() {
            tokio::spawn(timeout(MAX_LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
        }
        reply
    }

    async fn dispatch(self: Arc<Self>, head: Parts, body: &mut Incoming) -> Result<Reply, Refusal> {
        self.guard.admit(&head)?;
        let json = match (&head.method, head.uri.path()) {
            (&Method::GET | &Method::HEAD, "/health") => {
                json!({"status": "healthy", "version": env!("CARGO_PKG_VERSION")}).to_string().into()
            }
            (&Method::GET, "/stats") => {
                self.monitor.stats(self.rewriter.as_ref().map_or(0, Rewriter::cache_bytes)).to_string().into()
            }
            (&Method::POST, "/v1/compress") => {
                let (coding, body) = (Coding::of(&head.headers), self.budget.read(body).await?);
                let (json, room) =
                    self.rewrite(coding, body, move |proxy, body| proxy.compress(coding, body)).await?;
                budget::holding(json.into(), room)
            }
            _ => return self.forward(head, body).await,
        };
        Ok(reply::json(StatusCode::OK, json))
    }

    async fn forward(self: Arc<Self>, mut head: Parts, body: &mut Incoming) -> Result<Reply, Refusal> {
        let endpoint = Endpoint::of(head.uri.path()).filter(|_| head.method == Method::POST);
        head.uri = route::destination(self.base_url.as_ref(), &head)?;
        let request = self.monitor.open_request();
        let (mut body, mut room) = self.budget.read(body).await?;
        if let Some((endpoint, coding)) = endpoint.zip(Coding::of(&head.headers))
            && !headers::seal_the_body(&head.headers)
        {
            let shrink = move |proxy: &Self, body| proxy.shrink_encoded(endpoint, coding, body);
            (body, room) = self.rewrite(Some(coding), (body, room), shrink).await?;
        }
        head.version = Version::HTTP_11;
        head.headers = headers::end_to_end(&head.headers);
        if let Some(length) = head.headers.get_mut(CONTENT_LENGTH) {
            *length = body.len().into();
        }
        let (mut answer, body) = self.send(head, budget::holding(body, room), &request).await?.into_parts();
        let mut relay = Relay::new(body, self.stall_timeout, request);
        if endpoint.is_some() {
            relay.watch_events(&answer).await?;
        }
        answer.version = Version::HTTP_11;
        answer.headers = headers::end_to_end(&answer.headers);
        Ok(Response::from_parts(answer, Either::Right(relay)))
    }

    /// Runs `work` on another thread, so that it holds up no stream. If the client leaves meanwhile,
    /// the body's room stays taken until the work has ended.
    async fn rewrite<T: Send + 'static>(
        self: &Arc<Self>,
        coding: Option<Coding>,
        (body, room): (Bytes, Room),
        work: impl FnOnce(&Self, Bytes) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<(T, Room), Refusal> {
        let turn =
            self.budget.room_to_rewrite((coding == Some(Coding::Identity)).then_some(body.len())).await;
        let proxy = Arc::clone(self);
        let worker = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            Ok((work(&proxy, body)?, room))
        });
        worker
            .await
            .map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "rewriting the request failed"))?
    }

    async fn send(
        &self,
        head: Parts,
        body: Bytes,
        request: &OpenRequest,
    ) -> Result<Response<Incoming>, Refusal> {
        let server = head.uri.authority().map(ToString::to_string).unwrap_or_default();
        let sending = self.upstream.send(Request::from_parts(head, body.into()));
        let refusal = match timeout(self.stall_timeout, sending).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => Refusal::new(
                StatusCode::BAD_GATEWAY,
                format!("no answer from the upstream {server}: {error:#}"),
            ),
            Err(_) => Break::Stalled(self.stall_timeout).into(),
        };
        request.report_failure(&refusal.message);
        Err(refusal)
    }

    /// The body to forward, in the coding that it came in.
    fn shrink_encoded(&self, endpoint: Endpoint, coding: Coding, body: Bytes) -> Result<Bytes, Refusal> {
        let shrunk = decode(coding, body.clone())?.and_then(|decoded| self.shrink(endpoint, &decoded));
        Ok(shrunk.and_then(|shrunk| coding.encode(shrunk).ok()).map_or(body, Bytes::from))
    }

    fn compress(&self, coding: Option<Coding>, body: Bytes) -> Result<String, Refusal> {
        let body = decode(coding.ok_or_else(compress::malformed)?, body)?.ok_or_else(compress::malformed)?;
        compress::answer(
            &body,
            self.shrink(Endpoint { api: Api::Chat, reaches_model: true }, &body).as_deref(),
        )
    }

    fn shrink(&self, endpoint: Endpoint, body: &[u8]) -> Option<Vec<u8>> {
        let rewritten = self.rewriter.as_ref()?.rewrite(endpoint.api, body, endpoint.reaches_model);
        self.monitor.count(&rewritten);
        rewritten.body
    }
}

/// `None` for a body that is not in its coding.
fn decode(coding: Coding, body: Bytes) -> Result<Option<Bytes>, Refusal> {
    match coding.decode(body) {
        Ok(decoded) if decoded.len() > MAX_BODY_BYTES => Err(Refusal::too_large()),
        decoded => Ok(decoded.ok()),
    }
}

impl From<Break> for Refusal {
    fn from(failure: Break) -> Self {
        let status = match failure {
            Break::Stalled(_) => StatusCode::GATEWAY_TIMEOUT,
            Break::Closed => StatusCode::BAD_GATEWAY,
        };
        Self::new(status, failure.to_string())
    }
}
