#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A choice past the last format leaves it to be recognised.
    let [choice, data @ ..] = data else { return };
    headroom_fuzz::check(data, headroom::Format::ALL.get(usize::from(choice % 16)).copied());
});
