//! Listens, serves each connection, and drains when told to stop.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::timeout;

use super::exchange::{Config, Proxy};
use crate::app::config::Mode;
use crate::app::failure::note;
use crate::app::unix::{self, StopSignals};

/// Further clients wait until one leaves.
const MAX_CONNECTIONS: u32 = 480;
/// The files that are open besides two sockets for each connection: the store's, and idle upstreams.
const OTHER_FILES: u32 = 48;
/// What a connection reads at once, and so the longest head of a request.
const MAX_BUFFER_BYTES: usize = 64 * 1024;
/// A new connection is not closed to make room, as its request may be on its way.
const FIRST_REQUEST_TIME: Duration = Duration::from_secs(1);
/// For rewrites and name look-ups. Further work waits its turn.
const MAX_WORKER_THREADS: usize = 4;
/// As much as the engine has when it runs as a filter, on the main thread.
const WORKER_STACK_BYTES: usize = 8 * 1024 * 1024;
/// Longer than clients keep an idle connection, so that it is they who close it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Unless there is room, connections close as soon as they serve no request.
#[derive(Clone, Copy, PartialEq)]
enum State {
    HasRoom,
    Crowded,
    Stopping,
}

/// Runs until SIGTERM or SIGINT, and then until open requests have ended or a second signal comes.
pub fn serve(config: Config) -> Result<()> {
    unix::use_built_in_resolver();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(MAX_WORKER_THREADS)
        .thread_stack_size(WORKER_STACK_BYTES)
        .build()?;
    let served = runtime.block_on(listen(config));
    // A name look-up cannot be cancelled, and is not worth waiting for.
    runtime.shutdown_background();
    served
}

async fn listen(config: Config) -> Result<()> {
    let mut stop = StopSignals::new()?;
    let listener = bind(config.address).await?;
    if config.settings.as_ref().is_none_or(|settings| settings.mode == Mode::Normal) {
        note(format_args!("proxy listening on http://{}", listener.local_addr()?));
    }
    let proxy = Arc::new(Proxy::new(config));
    let files = unix::raise_open_file_limit(2 * MAX_CONNECTIONS + OTHER_FILES);
    let max_connections = (files.saturating_sub(OTHER_FILES) / 2).max(1);
    let (places, state) =
        (Arc::new(Semaphore::new(max_connections as usize)), watch::Sender::new(State::HasRoom));
    loop {
        tokio::select! {
            () = stop.next() => break,
            accepted = accept(&listener, &places, &state) => match accepted {
                Ok((socket, place)) => {
                    tokio::spawn(serve_connection(Arc::clone(&proxy), socket, place, state.subscribe()));
                }
                Err(error) => {
                    proxy.monitor.warn(format_args!("cannot accept a connection: {error}"));
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    drop(listener);
    state.send_replace(State::Stopping);
    tokio::select! {
        _ = places.acquire_many(max_connections) => Ok(()),
        () = stop.next() => bail!("stopped before all requests had ended"),
    }
}

async fn bind(address: SocketAddr) -> Result<TcpListener> {
    match TcpListener::bind(address).await {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("{address} is already in use; stop what listens there, or choose another --port")
        }
        bound => bound.with_context(|| format!("cannot listen on {address}")),
    }
}

async fn accept(
    listener: &TcpListener,
    places: &Arc<Semaphore>,
    state: &watch::Sender<State>,
) -> Result<(TcpStream, OwnedSemaphorePermit)> {
    let (socket, _) = listener.accept().await?;
    if let Ok(place) = Arc::clone(places).try_acquire_owned() {
        return Ok((socket, place));
    }
    state.send_replace(State::Crowded);
    let place = Arc::clone(places).acquire_owned().await?;
    state.send_replace(State::HasRoom);
    Ok((socket, place))
}

async fn serve_connection(
    proxy: Arc<Proxy>,
    socket: TcpStream,
    _place: OwnedSemaphorePermit,
    state: watch::Receiver<State>,
) {
    // This fails only if the client has gone already.
    let _ = socket.set_nodelay(true);
    let service = service_fn(move |request| {
        let reply = Arc::clone(&proxy).answer(request);
        async { Ok::<_, Infallible>(reply.await) }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIMEOUT)
            .max_buf_size(MAX_BUFFER_BYTES)
            .preserve_header_case(true)
            .auto_date_header(false)
            .serve_connection(TokioIo::new(socket), service)
    );
    // On an error, either the client left or the relay has reported why it broke off.
    tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = place_is_wanted(state) => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn place_is_wanted(mut state: watch::Receiver<State>) {
    let _ = timeout(FIRST_REQUEST_TIME, state.wait_for(|&state| state == State::Stopping)).await;
    let _ = state.wait_for(|&state| state != State::HasRoom).await;
}
