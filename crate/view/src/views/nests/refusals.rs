//! Why a matrix is none, or why no C can be written.

use phiscope_ir::Span;
use phiscope_transform::nests::c::{Cause, MAX_STATEMENTS, Refusal};
use phiscope_transform::nests::schedule::Failure;
use phiscope_transform::nests::{MAX_DEPTH, MAX_ENTRY, MatrixFault};

use super::study::{Study, code, one_line};
use crate::dependence::limit;
use crate::listing::shorten;
use crate::page::Prose;
use crate::prose::say;

/// A clause, without capital or full stop.
pub fn matrix_fault(fault: &MatrixFault) -> String {
    match fault {
        MatrixFault::NotANumber(word) if word == "?" => "an entry of the matrix is empty".into(),
        MatrixFault::NotANumber(word) => format!("the matrix has “{}”, which is not a whole number", shorten(word)),
        MatrixFault::NotSquare => "the matrix must be square, with a row for each loop, as in “0 1; 1 0”".into(),
        MatrixFault::TooDeep => format!("a matrix may have up to {MAX_DEPTH} rows"),
        MatrixFault::TooLarge => format!("the matrix may have entries from −{MAX_ENTRY} to {MAX_ENTRY}"),
        MatrixFault::Determinant(0) => {
            "the matrix is not unimodular: its determinant is 0, so several iterations would fall on one point".into()
        }
        MatrixFault::Determinant(other) => {
            format!("the matrix is not unimodular: its determinant is {other}, and must be 1 or −1")
        }
    }
}

pub fn failure(study: &Study, failure: Failure) -> Prose {
    match failure {
        Failure::Limit(why) => {
            say!(study.listing, "The new bounds are unknown: {why}.", why = limit(why))
        }
        Failure::RaggedStart(level) => {
            let template = "The new bounds are unknown: {id} takes long steps from a start that is not affine.";
            say!(study.listing, template, id = study.band.nest.levels[level].id)
        }
    }
}

pub fn refusal(study: &Study, Refusal { cause, span }: Refusal) -> Prose {
    let (listing, f) = (study.listing, &study.listing.function);
    let quote =
        |span: Span| code(shorten(one_line(study.source.slice(span)).trim_end_matches(';')));
    let (template, name) = match cause {
        Cause::NotC => ("Only a source in C can be rewritten.", None),
        Cause::NoHead => (
            "Only a `for` or a `while` that tests its own index can be rewritten, and the loop on line {line} is neither.",
            None,
        ),
        Cause::Macro => (
            "A macro on line {line} makes several statements at once, which cannot be taken apart.",
            None,
        ),
        Cause::Directive => {
            ("The directive on line {line} might not hold for the new loops.", None)
        }
        Cause::Hidden => (
            "The loop on line {line} stands inside another statement, so distribution cannot separate it.",
            None,
        ),
        Cause::InTheWay => ("{text} stands between the loops. Make the nest perfect first.", None),
        Cause::Jump => ("{text} would skip other statements once the loops have changed.", None),
        Cause::Declaration => ("The declaration on line {line} cannot be moved or repeated.", None),
        Cause::BusyHead => ("{text} does more than run the loop’s index.", None),
        Cause::Unrepeatable => {
            ("A loop’s head reads {text}, which a copy of it would not see unchanged.", None)
        }
        Cause::Shadowed(variable) => (
            "Two things in the nest are called {name}. Rename one.",
            Some(listing.variable(variable).text),
        ),
        Cause::IndexChanged(variable) => (
            "{text} assigns {name} outside its loop’s step.",
            Some(listing.variable(variable).text),
        ),
        Cause::Flows(set) => {
            let template = "Line {line} reads the {name} that line {from} assigns. In separate loops it would see only the last value, or none.";
            let [line, from] = [span, f[set].span].map(|it| study.source.line(it.start));
            return say!(listing, template, line, from, name = code(study.name(set)));
        }
        Cause::Outlives(set) => (
            "Line {line} reads {name} after the nest, which could leave another value in it.",
            Some(study.name(set)),
        ),
        Cause::Unnamed => (
            "The new bounds need a value that cannot be computed before the nest. Put each bound in an integer variable first.",
            None,
        ),
        Cause::TooLong => (
            "Only a nest of up to {name} statements is distributed.",
            Some(MAX_STATEMENTS.to_string()),
        ),
        Cause::Overflow => ("The new bounds could overflow a `long`.", None),
    };
    let (line, name) = (
        study.source.line(span.start),
        code(name.unwrap_or_default().trim_end_matches(['′', '″'])),
    );
    say!(listing, template, line, text = quote(span), name)
}
