#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| headroom_fuzz::check(data, Some(headroom::Format::Json)));
