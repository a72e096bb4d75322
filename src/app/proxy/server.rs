//! Listens, serves each connection, and drains when told to stop.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Config;
use super::exchange::Proxy;
use crate::app::config::Mode;
use crate::app::failure::note;
use crate::app::unix::StopSignals;

/// Further clients wait until one leaves. With two sockets each, these fit the usual 1,024 files.
const MAX_CONNECTIONS: usize = 480;
/// For rewrites and name look-ups. Further work waits its turn.
const MAX_WORKER_THREADS: usize = 4;
/// As much as the engine has when it runs as a filter, on the main thread.
const WORKER_STACK_BYTES: usize = 8 * 1024 * 1024;
/// Longer than clients keep an idle connection, so that it is they who close it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Runs until SIGTERM or SIGINT, and then until open requests have ended or a second signal comes.
pub fn serve(config: Config) -> Result<()> {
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
    let (places, connections) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), GracefulShutdown::new());
    loop {
        tokio::select! {
            () = stop.next() => break,
            accepted = accept(&listener, &places) => match accepted {
                Ok((socket, place)) => spawn_connection(&proxy, &connections, socket, place),
                Err(error) => {
                    proxy.monitor.warn(format_args!("cannot accept a connection: {error}"));
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    drop(listener);
    tokio::select! {
        () = connections.shutdown() => Ok(()),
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
) -> Result<(TcpStream, OwnedSemaphorePermit)> {
    let place = Arc::clone(places).acquire_owned().await?;
    Ok((listener.accept().await?.0, place))
}

fn spawn_connection(
    proxy: &Arc<Proxy>,
    connections: &GracefulShutdown,
    socket: TcpStream,
    place: OwnedSemaphorePermit,
) {
    // This fails only if the client has gone already.
    let _ = socket.set_nodelay(true);
    let proxy = Arc::clone(proxy);
    let service = service_fn(move |request| {
        let reply = Arc::clone(&proxy).answer(request);
        async { Ok::<_, Infallible>(reply.await) }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .preserve_header_case(true)
        .auto_date_header(false)
        .serve_connection(TokioIo::new(socket), service);
    let connection = connections.watch(connection);
    tokio::spawn(async move {
        // Either the client left, or the relay has reported why it broke off.
        let _ = connection.await;
        drop(place);
    });
}
