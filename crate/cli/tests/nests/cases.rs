//! Each case in `cases.txt` is a comment that says what to do, and a function. What comes of it is
//! in `cases.out`.

use expect_test::expect_file;
use phiscope_transform::nests::Matrix;

use crate::{read, transformed};

#[test]
fn each_is_rewritten_or_refused_with_its_reason() {
    let mut out = String::new();
    for case in include_str!("cases.txt").split("//// ").skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        let matrix = title.split_once(": ").map(|(_, rows)| Matrix::parse(rows).unwrap());
        let outcome = transformed(text, matrix.clone()).inspect(|new| _ = read(new));
        let windows = transformed(&text.replace('\n', "\r\n"), matrix);
        assert_eq!(
            windows.ok(),
            outcome.clone().ok().map(|it| it.replace('\n', "\r\n")),
            "{title}"
        );
        out += &format!(
            "//// {title}\n{}\n\n",
            outcome.unwrap_or_else(|it| format!("REFUSED: {it}")).trim_end()
        );
    }
    expect_file!["cases.out"].assert_eq(&out);
}
