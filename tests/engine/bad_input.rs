//! Broken input never panics and never loses the error line.

use headroom::Options;

use crate::harness::*;

const ERROR: &str = "error: the linker is missing";

#[test]
fn the_error_survives_damage_around_it() {
    let damages: [&[u8]; 7] = [
        b"\xff\xfe caf\xe9\n",
        b"a\0b\0\0\n",
        b"\x1b[",
        b"\x1b]0;title",
        b"\x1b[999A\n",
        &[0; 9_000],
        &[b'x'; 100_000],
    ];
    for damage in damages {
        let input = [
            compiling(200).as_bytes(),
            damage,
            b" ",
            ERROR.as_bytes(),
            b"\n",
            compiling(200).as_bytes(),
            damage,
        ]
        .concat();
        for options in
            [Options::default(), Options { strip_progress: true, dedupe: true, ..Options::default() }]
        {
            assert!(filtered(&input, &options).contains(ERROR), "{:?}", &damage[..2]);
        }
    }
}

#[test]
fn one_huge_line_is_cut_around_its_error_and_names_the_bytes_left_out() {
    let filler = "item=7, ".repeat(200_000);
    let output = filtered(format!("begin {filler}{ERROR} {filler}end"), &log_options());
    assert_has(
        &output,
        &["begin item", ERROR, "end\n", "[… line 1, bytes 301-", &format!("show {ID} --bytes ")],
    );
    assert!(output.len() < 1_200, "{output}");
}

fn noise(bytes: usize) -> Vec<u8> {
    (0..bytes as u64).map(|number| (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 29) as u8).collect()
}

#[test]
fn binary_data_is_one_marker_line() {
    for input in [noise(50_000), noise(900_000), vec![0; 50_000]] {
        assert_eq!(
            summary(&input),
            format!("[headroom: {} bytes of binary data; headroom show {ID}]\n", input.len())
        );
    }
}

#[test]
fn an_error_after_binary_data_is_kept() {
    let text = format!("\n{ERROR} ‘ld’\n{}", compiling(100));
    assert_has(&summary([noise(900_000), text.into()].concat()), &[ERROR]);
}

#[test]
fn empty_input_gives_empty_output_and_blank_input_does_not() {
    for (strip_progress, follow) in [(false, false), (true, false), (false, true)] {
        let options = Options { strip_progress, follow, threshold_bytes: 0, ..Options::default() };
        assert_eq!(filtered("", &options), "");
        for blank in ["\n".repeat(5_000), "\x1b[0m".into(), "\r".into()] {
            assert_ne!(filtered(&blank, &options), "", "{:?}", &blank[..1]);
        }
    }
}
