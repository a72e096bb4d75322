//! `headroom proxy`, driven over loopback against a mock upstream.
