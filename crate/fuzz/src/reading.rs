//! What holds of any parse, however faulty the text.

use phiscope_analysis::Dominators;
use phiscope_analysis::verify::violations;
use phiscope_ir::{Function, Language, Reading};
use phiscope_parse::Parsed;

pub fn read(text: &str, language: Language) -> Parsed {
    let mut parsed = phiscope_parse::parse(text, language);
    parsed.diagnostics.extend(parsed.module.functions.iter_mut().flat_map(phiscope_view::check));
    parsed.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    for fault in &parsed.diagnostics {
        assert!(text.get(fault.span.range()).is_some(), "a fault is not in the text: {fault:?}");
    }
    for f in &parsed.module.functions {
        let is_told = f.reading == Reading::Whole || !parsed.diagnostics.is_empty();
        assert!(is_told, "a part is unread, with no message");
        let mentions = f.instructions().flat_map(|it| f.mentions(it).iter().copied());
        let values = f.values.values().map(|value| value.span);
        let blocks = f.blocks.values().map(|block| block.span);
        for span in mentions.chain(values).chain(blocks).chain([f.span]) {
            assert!(text.get(span.range()).is_some(), "a span is not in the text: {span:?}");
        }
        if f.reading != Reading::EdgesMissing {
            verify(f, "the parse");
        }
    }
    parsed
}

pub fn verify(f: &Function, form: &str) {
    assert_eq!(violations(f, &Dominators::new(f)), [], "{form} breaks the rules of SSA form");
}
