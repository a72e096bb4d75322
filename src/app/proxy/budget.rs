//! Bounds the bytes that requests hold at once. A request that finds no room waits, unread.
//!
//! Small bodies have room of their own, so they never queue behind a large upload. No request asks a
//! pool for more while it holds a part of that pool, so waiting cannot deadlock.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Incoming};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::coding::MAX_BODY_BYTES;
use super::reply::Refusal;

/// A context of 200,000 tokens takes half of this.
const MAX_SMALL_BYTES: usize = 2_000_000;
const ALL_SMALL_BYTES: usize = 12 * MAX_SMALL_BYTES;
/// A client that has stopped sending holds room that others wait for.
const MAX_SILENCE: Duration = Duration::from_secs(30);

/// Bytes of a pool, which go back to it when this is dropped.
pub type Room = OwnedSemaphorePermit;

pub struct Budget {
    small_bodies: Arc<Semaphore>,
    large_bodies: Arc<Semaphore>,
    /// The decoded bodies that are being rewritten.
    rewrites: Arc<Semaphore>,
    max_silence: Duration,
}

impl Budget {
    pub fn new(stall_timeout: Duration) -> Self {
        let pool = |bytes| Arc::new(Semaphore::new(bytes));
        Self {
            small_bodies: pool(ALL_SMALL_BYTES),
            large_bodies: pool(MAX_BODY_BYTES),
            rewrites: pool(MAX_BODY_BYTES / 2),
            max_silence: stall_timeout.min(MAX_SILENCE),
        }
    }

    /// Waits for room, and reads `body` into it.
    pub async fn read(&self, body: &mut Incoming) -> Result<(Bytes, Room), Refusal> {
        let mut room = self.room_for(body.size_hint().exact().unwrap_or(MAX_SMALL_BYTES as u64)).await?;
        let mut bytes = Vec::with_capacity(room.num_permits());
        let stalled = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request body stalled");
        while let Some(frame) = timeout(self.max_silence, body.frame()).await.map_err(stalled)? {
            let frame =
                frame.map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the request body broke off"))?;
            let chunk = frame.into_data().unwrap_or_default();
            let length = bytes.len() + chunk.len();
            if length > room.num_permits() {
                // It did not announce its length, which could be any.
                room = self.room_for(length.max(MAX_BODY_BYTES) as u64).await?;
                bytes.reserve_exact(MAX_BODY_BYTES - bytes.len());
            }
            bytes.extend_from_slice(&chunk);
        }
        drop(room.split(room.num_permits() - bytes.len()));
        Ok((bytes.into(), room))
    }

    /// Waits for the turn of a rewrite, which makes copies. One of unknown size runs alone.
    pub async fn room_to_rewrite(&self, decoded_bytes: Option<usize>) -> Room {
        take(&self.rewrites, decoded_bytes.unwrap_or(usize::MAX).min(MAX_BODY_BYTES / 2)).await
    }

    async fn room_for(&self, bytes: u64) -> Result<Room, Refusal> {
        match usize::try_from(bytes) {
            Ok(bytes @ ..=MAX_SMALL_BYTES) => Ok(take(&self.small_bodies, bytes).await),
            Ok(bytes @ ..=MAX_BODY_BYTES) => Ok(take(&self.large_bodies, bytes).await),
            _ => Err(Refusal::too_large()),
        }
    }
}

async fn take(pool: &Arc<Semaphore>, bytes: usize) -> Room {
    Arc::clone(pool).acquire_many_owned(bytes as u32).await.expect("a pool is never closed")
}

/// `body`, which keeps `room` until its last byte has been sent.
pub fn holding(body: Bytes, room: Room) -> Bytes {
    struct Holder {
        body: Bytes,
        _room: Room,
    }

    impl AsRef<[u8]> for Holder {
        fn as_ref(&self) -> &[u8] {
            &self.body
        }
    }

    Bytes::from_owner(Holder { body, _room: room })
}
