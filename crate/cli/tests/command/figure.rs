//! `phiscope figure`

use super::*;

#[test]
fn a_figure_shows_the_function_and_step_that_were_asked_for() {
    let source = b"void f() {} int g(int n) { while (n > 9) n--; return n; }";
    let figure =
        |options: &str| run(&format!("figure - --function g --view ssa {options} -o -"), source);
    let (first, last) = (figure("--step 1"), figure(""));
    assert_eq!((first.status, last.status), (0, 0));
    assert!(first.output.starts_with("<svg") && first.output.contains("data-loop=\"while.head\""));
    assert!(!first.output.contains(">φ<") && last.output.contains(">φ<"));
    assert_eq!((figure("--step 0").status, figure("--step 999").status), (2, 1));
    check_refusal(
        "figure - -o out.png",
        b"",
        expect![[r#"
        error: cannot write out.png: a figure is SVG or PDF
    "#]],
    );
}

const HOSTILE: &[u8] = br#"define void @"</script>"(i1 %c) {
"<img src=x onerror=alert(1)>":
  br i1 %c, label %"]]>&", label %"]]>&"
"]]>&":
  ret void
}"#;

#[test]
fn a_figure_needs_no_font_or_style_sheet_and_names_stay_text() {
    let svg = run("figure - -o -", HOSTILE).output;
    let document = svg2pdf::usvg::roxmltree::Document::parse(&svg).unwrap();
    for node in document.descendants().filter(|node| node.is_element()) {
        let tag = node.tag_name().name();
        assert!(["svg", "g", "rect", "path", "text", "tspan", "title"].contains(&tag), "{tag}");
        assert!(node.attributes().all(|it| !it.value().contains("var(")));
        if tag == "text" {
            let letters = node.next_sibling_element().unwrap();
            assert_eq!(node.attribute("fill-opacity"), Some("0"));
            assert!(letters.has_tag_name("path") && letters.attribute("class").is_none());
        }
    }
    let texts = Vec::from_iter(document.descendants().filter_map(|node| node.text()));
    assert!(texts.contains(&"<img src=x onerror=alert(1)>") && texts.contains(&"]]>&"));
    assert!(!run("figure - --editable -o -", HOSTILE).output.contains("fill-opacity"));
}

#[test]
fn outlines_turn_with_their_text() {
    let source = b"void f(int A[9][9]) { for (int i = 1; i < 5; i++) for (int j = 0; j < 5; j++) A[i][j] = 0; }";
    let svg = run("figure - --view nests -o -", source).output;
    assert!(svg.contains(r#">i</text><g transform="rotate(-90)"><path"#));
    assert!(!svg.contains(r#"font-weight="650""#));
}

#[test]
fn a_figure_can_be_a_pdf_with_its_fonts() {
    let path = format!("{}/figure.pdf", env!("CARGO_TARGET_TMPDIR"));
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_phiscope"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples/nested-sum.c");
    assert!(
        command.args(["figure", source, "--view", "ssa", "-o", &path]).status().unwrap().success()
    );
    let pdf = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF"));
    for font in ["+Inter-400", "+Inter-700", "+JetBrainsMono-400", "+STIXTwoText-700"] {
        assert!(pdf.contains(font), "{font}");
    }
}

#[test]
fn a_figure_can_be_a_diagram_a_selection_or_a_question() {
    let figure = |options: &str| {
        run(&format!("figure - {options} -o -"), b"void f(int n) { while (n) n--; }")
    };
    let tree = figure("--view dominators --diagram").output;
    assert!(tree.contains("class=\"twig\"") && !tree.contains("data-edge"));
    assert!(figure("--view loops --select loop:while.head").output.contains(" selected\""));
    assert!(figure("--choose mode=predict --choose questions=loop").output.contains("tick-box"));
    assert_eq!((figure("--diagram").status, figure("--select block:x").status), (1, 1));
}
