//! The local proxy for model APIs: it shrinks the tool results in a request and relays the answer.
//!
//! ```text
//! server ─> exchange: guard ─> route ─> coding ─> rewrite ─> upstream ─> relay
//!                                                 ├ results, shapes      └ events
//!                                                 └ printed, cache, counted
//! ```
//!
//! One thread serves all sockets, and rewriting runs beside it. A request is held whole, within
//! the [`budget`]; an answer never is. No message or file holds a header, a path or a query.

mod api;
mod budget;
mod cache;
mod coding;
mod compress;
mod counted;
mod events;
mod exchange;
mod guard;
mod headers;
mod monitor;
mod printed;
mod provider;
mod recalled;
mod relay;
mod reply;
mod results;
mod rewrite;
mod route;
mod server;
mod shapes;
mod upstream;

pub use self::api::Api;
pub use self::exchange::Config;
pub use self::guard::{Guard, ip_address};
pub use self::rewrite::{Rewriter, Rewritten};
pub use self::route::BaseUrl;
pub use self::server::serve;
