//! The figures of `headroom proxy`.

fn main() {}
