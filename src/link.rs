//! The build script. It only trims the start-up of a release binary on Linux, which users pay for on
//! every command. Set `HEADROOM_PLAIN_LINK` to link as usual, with a position-independent executable.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=HEADROOM_PLAIN_LINK");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    if setting("TARGET").ends_with("-linux-gnu")
        && setting("PROFILE") == "release"
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
        && env::var_os("HEADROOM_PLAIN_LINK").is_none()
    {
        // At a fixed address, the loader need not relocate the tables of regex, HTML and TLS.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside, libc is the only library to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-Bstatic,-lgcc_eh,--pop-state");
    }
}
