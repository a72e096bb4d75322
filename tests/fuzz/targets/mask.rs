#![no_main]

use headroom::app::store::mask::{MASK, Masker, mask};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut masked = text.to_vec();
    assert_eq!(mask(&mut masked), masked != text);
    assert!(text.iter().zip(&masked).all(|(&was, &is)| was == is || (is == MASK && was >= b' ')));

    let token = [&b"\n ghp_"[..], &b"q7Zp".repeat(9)].concat();
    let mut streamed = Vec::new();
    let mut masker = Masker::new(|masked: &[u8]| std::io::Write::write_all(&mut streamed, masked));
    text.chunks(7).chain([&token[..]]).for_each(|chunk| masker.push(chunk).unwrap());
    assert!(masker.finish().unwrap() && streamed.ends_with(&[MASK; 36]), "what came before hid a token");
});
