//! `headroom proxy`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use crate::app::config::{self, Flags, Settings};
use crate::app::failure::Usage;
use crate::app::proxy::{self, BaseUrl, Config, Guard};

/// Shrink the tool results in an agent's requests, on their way to the model
///
/// Point the agent at it, as in ANTHROPIC_BASE_URL=http://127.0.0.1:8788 or
/// OPENAI_BASE_URL=http://127.0.0.1:8788/v1. Only the text of tool results changes. Answers pass as
/// they are.
#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 8788)]
    port: u16,
    /// Forward everything to this server [default: each API's own provider]
    #[arg(long, value_name = "URL")]
    upstream: Option<String>,
    /// Write nothing to disk: no originals for `headroom show`, and no stats
    #[arg(long)]
    stateless: bool,
    /// Give up on an upstream that sends no data for this long
    #[arg(long, value_name = "SECS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    stall_timeout: u64,
    /// Allow a --host other than loopback; whoever reaches it can use the proxy
    #[arg(long)]
    allow_remote: bool,
    /// Also answer to this host name, such as a container's; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    // The Pi extension noheadroom launches us with these two. They ask for what always holds:
    // tokens are saved, and no answer of a model is cached.
    #[arg(long, hide = true, value_parser = ["token"])]
    mode: Option<String>,
    #[arg(long, hide = true)]
    no_cache: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let address = SocketAddr::new(args.host, args.port);
    if !args.host.is_loopback() && !args.allow_remote {
        let advice = "add --allow-remote to let other machines use the proxy, which asks for no password";
        return Err(Usage(format!("{} is not a loopback address; {advice}", args.host)).into());
    }
    // Not parsed by clap, which would repeat a URL that holds a credential.
    let upstream = args.upstream.map(|url| BaseUrl::parse(&url, address)).transpose();
    let upstream = upstream.map_err(|reason| Usage(format!("--upstream: {reason}")))?;
    let mut settings = (!config::is_disabled()).then(|| Settings::load(&Flags::default())).transpose()?;
    if let Some(settings) = settings.as_mut().filter(|_| args.stateless) {
        (settings.stores, settings.records) = (false, false);
    }
    proxy::serve(Config {
        address,
        guard: Guard { allows_remote: args.allow_remote, names: args.allow_host },
        upstream,
        stall_timeout: Duration::from_secs(args.stall_timeout),
        settings,
    })?;
    Ok(ExitCode::SUCCESS)
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    proxy::ip_address(text).ok_or("expected localhost or an IP address")
}
