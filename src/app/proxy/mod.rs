//! The local proxy for model APIs.
