//! Tells which language a text is in, from what its lines look like.

use phiscope_ir::Language;

/// How many lines that are neither blank nor a comment get a vote.
const SAMPLE: usize = 400;

/// Each line votes for the language that it could hardly be outside of. A text that might be either
/// C or the notation is C.
pub fn recognize(source: &str) -> Language {
    let source = source.trim_start_matches('\u{feff}').trim_start();
    if source.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
        return Language::Bril;
    }
    let mut votes = [Language::C, Language::Tac, Language::Bril, Language::Llvm].map(|it| (0, it));
    let mut is_in_comment = false;
    let code = source.split(['\n', '\r']).map(|line| {
        let line = line.split_once("//").map_or(line, |(code, _)| code);
        let was_in_comment = is_in_comment;
        is_in_comment = line
            .rfind("/*")
            .map_or(is_in_comment && !line.contains("*/"), |at| !line[at..].contains("*/"));
        if was_in_comment {
            ""
        } else {
            line.split_once("/*").map_or(line, |(code, _)| code).trim()
        }
    });
    for (language, weight) in code.filter_map(vote).take(SAMPLE) {
        votes.iter_mut().filter(|vote| vote.1 == language).for_each(|vote| vote.0 += weight);
    }
    if source.starts_with(';') && votes.iter().all(|vote| vote.0 == 0) {
        return Language::Llvm;
    }
    votes.into_iter().rev().max_by_key(|&(count, _)| count).map_or(Language::C, |(_, it)| it)
}

fn vote(line: &str) -> Option<(Language, u32)> {
    let starts = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
    if starts(&["#include", "#if", "#pragma"]) {
        return Some((Language::C, 5));
    } else if starts(&[
        "; ModuleID",
        "; Function Attrs",
        "; *** IR Dump",
        "*** IR Dump",
        "; Preheader",
        "; Loop",
    ]) {
        return Some((Language::Llvm, 5));
    }
    let line = line.split('#').next()?.trim_end();
    // What stands in a string says nothing.
    let bare = line.split('"').step_by(2).collect::<String>();
    let has = |parts: &[&str]| parts.iter().any(|part| bare.contains(part));
    let word = bare.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let has_semicolon = bare.contains(';');
    let is_typed = || bare.split_once('=').is_some_and(|(left, _)| has_bril_type(left));
    Some(match word {
        _ if line.is_empty() || line.starts_with(';') => return None,
        "define" | "declare" if has(&["@"]) => (Language::Llvm, 5),
        _ if starts(&["target triple", "target datalayout", "source_filename ="]) => {
            (Language::Llvm, 5)
        }
        _ if line.starts_with('@') && has(&[" = "]) && !is_typed() => (Language::Llvm, 5),
        _ if line.starts_with('@') || has_semicolon && is_typed() => (Language::Bril, 5),
        _ if line.starts_with('.') && line.ends_with(':') => (Language::Bril, 1),
        _ if line.starts_with(['%', '!']) && has(&[" = "]) => (Language::Llvm, 5),
        "br" | "ret" | "unreachable" | "store" | "call" | "switch"
            if has(&[" label %", " void", " i1 ", " i8 ", " i32 ", " i64 ", " ptr %"])
                || bare == "unreachable" =>
        {
            (Language::Llvm, 5)
        }
        "if" | "for" | "while" | "until"
            if line[word.len()..].starts_with(' ')
                && !line[word.len()..].trim_start().starts_with(['(', '='])
                && !has_semicolon =>
        {
            (Language::Tac, 5)
        }
        "then" | "repeat" | "od" | "fi" if line == word => (Language::Tac, 20),
        "while" | "do" | "else"
            if !has_semicolon
                && !has(&["←", ":="])
                && !line.ends_with(':')
                && !line[word.len()..].starts_with('.') =>
        {
            (Language::C, 1)
        }
        "for" | "case" if !line.ends_with(':') && !line[word.len()..].starts_with('.') => {
            (Language::C, 3)
        }
        _ if has(&["←", "→", ":=", "φ", "ϕ", "Φ"]) || is_edges(&bare) => (Language::Tac, 5),
        "if" if !line[2..].trim_start().starts_with(['(', '.']) => (Language::Tac, 5),
        _ if has_semicolon => (Language::C, 1),
        _ if has(&["=", "goto ", "return"])
            && !has(&["{", "}"])
            && word != "if"
            && !line.ends_with(',') =>
        {
            (Language::Tac, 1)
        }
        _ => return None,
    })
}

/// As in `x: int`.
fn has_bril_type(destination: &str) -> bool {
    let ty = destination.rsplit_once(':').map(|(_, ty)| ty.trim());
    ty.is_some_and(|ty| matches!(ty, "int" | "bool" | "float" | "char") || ty.starts_with("ptr<"))
}

/// As in `A -> B, C`. C would need a semicolon, and have some use for the field.
fn is_edges(line: &str) -> bool {
    line.contains("->")
        && !line.contains(['=', '(', ')', '+', '&', '|', '['])
        && !line.contains("--")
        && !line.contains("return")
}
