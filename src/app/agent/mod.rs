//! Tool results of coding agents.
